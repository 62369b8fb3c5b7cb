"""Holding what was read until every file has proved sound."""

import sqlite3
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import orjson

from recommender.catalogue.geography import cell_of
from recommender.importers.formats.records import Record, Signpost

Row = TypeVar("Row", Record, Signpost)


class Stage(Generic[Row]):
    """Rows in a temporary database, so that memory does not grow with the files."""

    def __init__(self, row_type: type[Row]) -> None:
        self._type: type[Row] = row_type
        self._waiting: list[tuple[str, int, int, str]] = []
        self._database = sqlite3.connect("")
        self._database.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA cache_size=-64000;"
            "CREATE TABLE staged (id TEXT PRIMARY KEY, cell INTEGER, cut INTEGER, body TEXT)"
        )
        self.added = 0

    def add(self, row: Row, *, cut: bool = False) -> None:
        """Of rows with one id the last counts, unless its outline is cut and an earlier one's is whole."""
        self.added += 1
        # sqlite3 binds int and str directly, but looks for an adapter for every bool and bytes.
        body = orjson.dumps(row[1:]).decode()
        self._waiting.append((row.source_id, cell_of(row.lat, row.lon), int(cut), body))
        if len(self._waiting) >= 1000:
            self._flush()

    def _flush(self) -> None:
        if not self._waiting:
            return
        self._database.executemany(
            "INSERT INTO staged VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET cell = excluded.cell, cut = excluded.cut, body = excluded.body WHERE excluded.cut <= cut",
            self._waiting,
        )
        self._waiting.clear()

    def _ask(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        self._flush()
        return self._database.execute(sql, parameters)

    def rename(self, prefix: str, new_prefix: str) -> None:
        """Change how ids begin."""
        self._ask(
            "UPDATE OR REPLACE staged SET id = ? || substr(id, ?) WHERE id >= ? AND id < ?",
            *(new_prefix, len(prefix) + 1, prefix, prefix[:-1] + chr(ord(prefix[-1]) + 1)),
        )

    def __len__(self) -> int:
        return self._ask("SELECT count(*) FROM staged").fetchone()[0]

    def __contains__(self, source_id: str) -> bool:
        return bool(self._ask("SELECT 1 FROM staged WHERE id = ?", source_id).fetchone())

    def get(self, source_id: str) -> Row | None:
        found = self._ask("SELECT body FROM staged WHERE id = ?", source_id).fetchone()
        return found and self._type(source_id, *orjson.loads(found[0]))

    def batches(self, size: int) -> Iterator[list[Row]]:
        """In the order of cells, so that each batch makes workers reload few of them."""
        rows = self._ask("SELECT id, body FROM staged ORDER BY cell, rowid")
        while batch := rows.fetchmany(size):
            yield [self._type(source_id, *orjson.loads(body)) for source_id, body in batch]

    def close(self) -> None:
        self._database.close()
