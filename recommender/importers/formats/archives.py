"""Files packed with gzip or bzip2."""

import bz2
import gzip
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from recommender.importers.formats.records import BadInput
from spreadsheets.limits import MAX_EXPANSION

_UNPACKERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open}
# Small files of like rows pack far better than real ones.
_ALWAYS_ALLOWED = 16 * 1024**2


class _Bounded(io.RawIOBase):
    def __init__(self, stream: io.BufferedIOBase, limit: int) -> None:
        self._stream, self._limit = stream, limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto(buffer)
        if self._stream.tell() > self._limit:
            raise BadInput(f"it unpacks to more than {MAX_EXPANSION} times its size. Unpack it first")
        return count


@contextmanager
def unpacked(path: Path) -> Iterator[io.BufferedReader]:
    """The file's content. That of an archive cannot seek."""
    with path.open("rb") as file:
        if not (unpacker := _UNPACKERS.get(file.peek(3)[:3])):
            yield file
            return
        with unpacker(file) as stream:
            yield io.BufferedReader(
                _Bounded(stream, max(_ALWAYS_ALLOWED, MAX_EXPANSION * path.stat().st_size))
            )
