"""The rows that an import left out, as a table to be corrected and imported again."""

from typing import BinaryIO

from recommender.importers.formats.records import BadRow
from spreadsheets import write_table


class RejectedRows:
    def __init__(self) -> None:
        self.rows: list[BadRow] = []

    def add(self, row: BadRow) -> None:
        if row.problem.skipped:
            self.rows.append(row)

    def write(self, file: BinaryIO) -> None:
        """As CSV, with the columns of every file. Cells beyond a row's header get columns of their own."""
        named = [
            {
                (row.headings[index] if index < len(row.headings) else "") or f"column {index + 1}": cell
                for index, cell in enumerate(row.cells)
            }
            for row in self.rows
        ]
        headings = list(dict.fromkeys(heading for cells in named for heading in cells))
        lines = (
            [row.problem.file, row.problem.line, row.problem.cause, *map(cells.get, headings)]
            for row, cells in zip(self.rows, named, strict=True)
        )
        write_table(file, "csv", ["rejected from", "rejected line", "reason", *headings], lines)
