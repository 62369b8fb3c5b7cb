"""A table as people save it, read as rows of text under their column names."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import BinaryIO, NamedTuple

from spreadsheets.decoding import encoding_of
from spreadsheets.delimited import Delimited
from spreadsheets.limits import HEADER_ROWS, MAX_BYTES, MAX_CELL, MAX_COLUMNS, NoHeader, TableError

RawRows = Iterator[tuple[int, list[str]]]
Naming = Callable[[str], str | None]
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Row(NamedTuple):
    line: int
    # Every column is here; an empty cell is "".
    cells: dict[str, str]


@dataclass
class Table:
    # The caller's name for each column that it knows, and the column_key of the others.
    columns: list[str]
    # The headings, as written, of those others.
    unknown: list[str]
    # Read as it is iterated, so keep the file open, and expect TableError here too.
    rows: Iterator[Row]
    # What the user should be told: a guessed encoding, sheets that were not read.
    notes: list[str]


@dataclass
class Grid:
    """A table before its columns are named."""

    headings: list[str]
    header_line: int
    # Each row that is not empty, with its line. It may be shorter or longer than the header.
    rows: RawRows
    notes: list[str]


def column_key(heading: str) -> str:
    """A heading without letter case or punctuation: “ Judged-By: ” gives judged_by."""
    folded = unicodedata.normalize("NFKC", heading).casefold().replace("\ufeff", "")
    return re.sub(r"[\s_-]+", "_", folded).strip("_:*")


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _header(rows: RawRows, naming: Naming) -> tuple[int, int]:
    """How many known columns the likeliest header has, and its line. Of equals, the first is the header."""
    best, problem = (0, 0), None
    try:
        for line, cells in islice(rows, HEADER_ROWS):
            known = {naming(column_key(cell)) for cell in cells[:MAX_COLUMNS] if cell} - {None}
            best = max(best, (len(known), line), key=lambda found: found[0])
    except TableError as error:
        problem = error
    if problem and not best[0]:
        raise problem
    return best


def _filled(raw: RawRows, header: list[str], max_cell: int) -> RawRows:
    for line, cells in raw:
        if not _trimmed(cells) or (cells == header and len(header) > 1):
            continue
        if max(map(len, cells)) > max_cell:
            raise TableError(f"Line {line}: a cell is longer than {max_cell:,} characters.")
        yield line, cells


def too_many_cells(cells: int, columns: int) -> str:
    return (
        f"has {cells} cells, but the header has {columns}. "
        "Name every column, and put text that holds the separator in quotation marks"
    )


def _rows(raw: RawRows, columns: list[str]) -> Iterator[Row]:
    for line, cells in raw:
        if len(cells) > len(columns):
            raise TableError(f"Line {line} {too_many_cells(len(cells), len(columns))}.")
        yield Row(line, dict(zip(columns, cells + [""] * (len(columns) - len(cells)), strict=True)))


def _readings(file: BinaryIO, size: int) -> list[tuple[Callable[[], RawRows], list[str]]]:
    """The ways in which the file might hold the table, one for each sheet or separator, with their notes."""
    start = file.read(4)
    file.seek(0)
    if start == OLD_EXCEL:
        raise TableError("This is an old or password-protected Excel file. Save it as XLSX or CSV.")
    if start == ZIP:
        # openpyxl is slow to import, and most processes never need it.
        from spreadsheets.workbooks import open_sheets, sheet_rows

        sheets = open_sheets(file, size)
        note = ["Only the sheet “{}” was read."] * (len(sheets) > 1)
        return [(partial(sheet_rows, sheet), [text.format(sheet.title) for text in note]) for sheet in sheets]
    text = Delimited(file, encoding_of(file))
    guessed = (
        f"The file is not UTF-8 and was read as {text.encoding}. If letters look wrong, save it as CSV UTF-8."
    )
    notes = [] if text.encoding.startswith("utf") else [guessed]
    return [(partial(text.rows, separator), notes) for separator in text.separators()]


def read_grid(
    source: bytes | BinaryIO,
    naming: Naming,
    expected: str,
    max_bytes: int = MAX_BYTES,
    max_cell: int = MAX_CELL,
) -> Grid:
    """For callers that choose among the columns themselves; see `read_table`."""
    file = io.BytesIO(source) if isinstance(source, bytes) else source
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    if not size:
        raise TableError("The file is empty.")
    if size > max_bytes:
        raise TableError(f"The file is larger than {max_bytes:,} bytes.")

    candidates, problems = [], []
    for rows, notes in (readings := _readings(file, size)):
        try:
            candidates.append((*_header(rows(), naming), rows, notes))
        except TableError as error:
            problems.append(error)
    if problems and len(problems) == len(readings):
        raise problems[0]
    if not any(count for count, *_rest in candidates):
        raise NoHeader(f"No header was found in the first {HEADER_ROWS} rows. Expected columns: {expected}.")
    _count, header_line, rows, notes = max(candidates, key=lambda found: found[0])

    raw = rows()
    header = _trimmed(next(cells for line, cells in raw if line == header_line))
    if len(header) > MAX_COLUMNS:
        raise TableError(f"The table has more than {MAX_COLUMNS:,} columns.")
    return Grid(header, header_line, _filled(raw, header, max_cell), list(notes))


def read_table(
    source: bytes | BinaryIO,
    known: Mapping[str, str] | Naming,
    *,
    expected: str = "",
    max_bytes: int = MAX_BYTES,
) -> Table:
    """Read CSV, TSV or XLSX, told apart by content, from bytes or a seekable file.

    known: from the column_key of each heading that the caller understands to its name for that column. The
    header is the row with the most of these, which also settles the separator or the sheet.
    expected: how to describe those headings if there are none.
    """
    naming: Naming = known.get if isinstance(known, Mapping) else known
    if isinstance(known, Mapping):
        expected = expected or ", ".join(dict.fromkeys(known.values()))
    grid = read_grid(source, naming, expected, max_bytes)
    header, header_line = grid.headings, grid.header_line
    columns: list[str] = []
    unknown = []
    for number, heading in enumerate(header, 1):
        key = column_key(heading)
        name = naming(key) if key else None
        if name and name in columns:
            first = header[columns.index(name)]
            raise TableError(f"Line {header_line}: “{first}” and “{heading}” are the same column. Keep one.")
        if not name and heading:
            unknown.append(heading)
        columns.append(name or (key if key and key not in columns else f"column_{number}"))
    return Table(columns, unknown, _rows(grid.rows, columns), grid.notes)
