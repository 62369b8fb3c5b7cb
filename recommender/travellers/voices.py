"""Tokens cost nothing, so of the travellers who came from one address only a few count for each thing."""

import sqlite3

MOST_VOICES = 3


class Voices:
    """Use with `closing`. The counts go to a nameless SQLite file once they outgrow its cache."""

    def __init__(self) -> None:
        self._spool = sqlite3.connect("")
        self._spool.execute(
            "CREATE TABLE heard (origin, thing, n, PRIMARY KEY (origin, thing)) WITHOUT ROWID"
        )

    def hears(self, origin: int | None, thing: int) -> bool:
        """Whether one more traveller counts for a place or an item. Ask once for each traveller."""
        if origin is None:
            return True
        sql = (
            "INSERT INTO heard VALUES (?, ?, 1)"
            " ON CONFLICT (origin, thing) DO UPDATE SET n = n + 1 WHERE n < ?"
        )
        return bool(self._spool.execute(sql, (origin, thing, MOST_VOICES)).rowcount)

    def close(self) -> None:
        self._spool.close()
