"""The rows of CSV and TSV files."""

import csv
import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from spreadsheets.escaping import unescape
from spreadsheets.limits import MAX_LINE, TableError

SEPARATORS = ",;\t|"
DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)

csv.field_size_limit(MAX_LINE)


class Delimited:
    def __init__(self, file: BinaryIO, encoding: str) -> None:
        self.file, self.encoding = file, encoding

    def _lines(self) -> Iterator[str]:
        self.file.seek(0)
        text = io.TextIOWrapper(self.file, self.encoding, newline="")
        try:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
                if len(line) > MAX_LINE:
                    raise TableError(f"Line {number} is longer than {MAX_LINE:,} characters.")
                if "\0" in line:
                    raise TableError(f"Line {number} holds a NUL character, so this is not a text file.")
                # Some programs end the file with Ctrl-Z.
                yield line.rstrip("\x1a")
        except UnicodeError:
            raise TableError(f"Not all of the file is {self.encoding} text. Save it as CSV UTF-8.") from None
        finally:
            # The wrapper would close the caller's file.
            if not self.file.closed:
                text.detach()

    def separators(self) -> str:
        """The one that the file declares, or else all that it might use."""
        declared = DECLARED.fullmatch(next(self._lines(), ""))
        return declared[1] if declared else SEPARATORS

    def rows(self, separator: str) -> Iterator[tuple[int, list[str]]]:
        """Each row, with the line on which it starts."""
        ended = False

        def lines() -> Iterator[str]:
            nonlocal ended
            for number, text in enumerate(self._lines()):
                # A table copied from Markdown may still have its fence.
                yield "" if text.rstrip() == "```" or (number == 0 and DECLARED.fullmatch(text)) else text
            ended = True

        reader, line = csv.reader(lines(), delimiter=separator, skipinitialspace=True), 1
        try:
            for cells in reader:
                # The reader asks for more only while it is inside quotes.
                if ended:
                    raise TableError(f"Line {line}: a quotation mark is never closed.")
                yield line, [unescape(cell) if "'" in cell else cell for cell in map(str.strip, cells)]
                line = reader.line_num + 1
        except csv.Error:
            raise TableError(
                f"Line {line}: a cell is longer than {MAX_LINE:,} characters, or a quotation is not closed."
            ) from None
