"""Choosing the reader for a file, and naming the file when it cannot be read."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from recommender.importers.formats.osm import read_osm
from recommender.importers.formats.osm_tags import Column
from recommender.importers.formats.records import BadInput, Entry


def checked_path(name: str) -> Path:
    if re.match(r"[a-z][a-z0-9+.-]+://", name, re.IGNORECASE):
        raise BadInput(f"Cannot import {name}: it is a URL. Download the file first.")
    path = Path(name)
    try:
        size = path.stat().st_size
    except OSError as error:
        raise BadInput(f"Cannot import {name}: {str(error.strerror).lower()}.") from error
    if not path.is_file():
        raise BadInput(f"Cannot import {name}: it is {'a directory, ' * path.is_dir()}not a file.")
    if not size:
        raise BadInput(f"Cannot import {name}: it is empty.")
    return path


def read_file(path: Path, columns: Sequence[Column] = ()) -> Iterator[Entry]:
    try:
        yield from read_osm(path, columns)
    except BadInput as error:
        raise BadInput(f"Cannot import {path}: {error}.") from error
    except OSError as error:
        raise BadInput(f"Cannot import {path}: {error.strerror or f'it is damaged ({error})'}.") from error
