"""Reading the files that evaluations run on."""

import csv
import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from recommender.evaluation.installation import RunFailed


def find_files(folder: Path, subfolder: str, pattern: str) -> list[Path]:
    """The files that match in a folder or, if it has one, in its subfolder. There is at least one."""
    within = folder / subfolder if (folder / subfolder).is_dir() else folder
    if not (found := sorted(within.glob(pattern))):
        raise RunFailed(f"There is no {pattern} in {within}.")
    return found


def read_rows(path: Path, *columns: str) -> list[dict[str, str]]:
    return list(each_row(path, *columns))


def each_row(path: Path, *columns: str) -> Iterator[dict[str, str]]:
    """The rows of a UTF-8 CSV file, gzipped or not, which must have these columns and a row."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file, restval="")
            if not (first := next(rows, None)) or not first.keys() >= set(columns):
                wanted = f" with the columns {', '.join(columns)}" if columns else ""
                raise RunFailed(f"{path} needs rows{wanted}.")
            yield first
            yield from rows
    except (OSError, EOFError, UnicodeDecodeError, csv.Error, zlib.error) as error:
        raise RunFailed(f"{path} cannot be read: {error}") from error
