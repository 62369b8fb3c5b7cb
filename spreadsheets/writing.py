"""Tables that open safely in a spreadsheet: text stays text, and numbers stay numbers."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain
from typing import BinaryIO

from spreadsheets.escaping import escape
from spreadsheets.limits import MAX_CELL, MAX_SHEET_ROWS, TableError

Cell = str | int | float | bool | date | None
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
CHUNK = 64 * 1024


def _plain(cell: Cell) -> str | int | float:
    if cell is None or (isinstance(cell, float) and not math.isfinite(cell)):
        return ""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, date):
        # As text, because a spreadsheet's dates have no time zone.
        return cell.isoformat()
    return cell if isinstance(cell, int | float) else str(cell)


def csv_chunks(
    header: Sequence[str], rows: Iterable[Sequence[Cell]], separator: str = ","
) -> Iterator[bytes]:
    """UTF-8 with the byte-order mark that Excel needs, in pieces for a streaming response."""
    buffer = io.StringIO()
    buffer.write("\ufeff")
    # Quoting all text keeps it in one cell where the spreadsheet splits on another separator.
    writer = csv.writer(buffer, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([header], rows):
        writer.writerow(escape(cell) if isinstance(cell, str) else cell for cell in map(_plain, row))
        if buffer.tell() > CHUNK:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _write_workbook(file: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, 18)
        for number, row in enumerate(chain([header], rows)):
            if number >= MAX_SHEET_ROWS:
                raise TableError(f"A sheet holds at most {MAX_SHEET_ROWS:,} rows. Use CSV.")
            style = None if number else bold
            for column, cell in enumerate(map(_plain, row)):
                if not isinstance(cell, str):
                    sheet.write_number(number, column, cell)
                elif len(cell) > MAX_CELL:
                    raise TableError(f"Row {number + 1}: a cell holds at most {MAX_CELL:,} characters.")
                elif cell.startswith("<r>") and cell.endswith("</r>"):
                    # XlsxWriter would take this for its own markup, and copy it into the sheet's XML.
                    sheet.write_rich_string(number, column, cell[:1], cell[1:2], cell[2:])
                elif cell:
                    sheet.write_string(number, column, cell, style)


def write_table(file: BinaryIO, format: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write in one of CONTENT_TYPES' formats, holding few rows in memory."""
    if format == "xlsx":
        _write_workbook(file, header, rows)
    else:
        file.writelines(csv_chunks(header, rows, {"csv": ",", "tsv": "\t"}[format]))
