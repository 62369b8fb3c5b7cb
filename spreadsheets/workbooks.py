"""The rows of XLSX workbooks. openpyxl streams them, so a far-off cell costs no memory."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from typing import Any, BinaryIO
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from spreadsheets.limits import MAX_EXPANSION, MAX_SHEET_ROWS, MAX_UNPACKED_BYTES, TableError


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except TableError:
        raise
    # A damaged workbook raises whatever its zip, XML or number parser does.
    except Exception as error:
        raise TableError(f"The file is not a readable XLSX workbook: {str(error)[:200]}") from error


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float):
        # The fifteen digits that a spreadsheet shows.
        return f"{value:.15g}"
    return unescape(str(value)).replace("\0", "").strip()


def open_sheets(file: BinaryIO, size: int) -> list[Any]:
    """The visible sheets."""
    with _plain_errors(), warnings.catch_warnings(action="ignore"):
        limit = min(MAX_UNPACKED_BYTES, max(size * MAX_EXPANSION, 1024**2))
        if sum(member.file_size for member in ZipFile(file).infolist()) > limit:
            raise TableError(f"The workbook unpacks to more than {limit:,} bytes. Save it as CSV.")
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def sheet_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    # Some programs state a sheet's size wrongly.
    sheet.reset_dimensions()
    with _plain_errors():
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > MAX_SHEET_ROWS:
                raise TableError(f"The sheet has more than {MAX_SHEET_ROWS:,} rows.")
            yield number, [_text(value) for value in values]
