from collections.abc import Iterable, Sequence
from tempfile import TemporaryFile
from typing import Any

from django.http import FileResponse

from spreadsheets import CONTENT_TYPES, Cell, write_table


def csv_file(name: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Any:
    # Written to disk first, so that a slow download holds no cursor open.
    file = TemporaryFile()  # noqa: SIM115 - the response closes it
    write_table(file, "csv", header, rows)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{name}.csv", content_type=CONTENT_TYPES["csv"])
