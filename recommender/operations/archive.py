"""The backup file: gzip around SIGNATURE and a stream of MessagePack values.

The values are the format's number and a Manifest; then, for each table that it lists, the rows and a nil.
"""

import gzip
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from io import BufferedWriter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgpack
from django.core.management import CommandError
from django.utils.translation import gettext as _

from recommender.operations.tables import Table

SIGNATURE = b"ontour backup\n"
FORMAT = 1
BLOCK = 1 << 20
# Neither database holds a larger value.
LARGEST_VALUE = 1 << 30


@dataclass(frozen=True)
class Manifest:
    version: str
    made_at: str
    # As [app, name].
    migrations: list[list[str]]
    tables: list[Table]
    # By path within the data folder.
    files: dict[str, bytes]


@contextmanager
def writing(path: Path, manifest: Manifest, *, replace: bool) -> Iterator[Callable[[Any], Any]]:
    """Gives a function that adds a value. The file appears when it is whole and on the disk."""
    _refuse_existing(path, replace)
    with TemporaryDirectory(prefix=".ontour-unfinished-", dir=path.parent) as folder:
        draft = Path(folder, "backup")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with BufferedWriter(gzip.GzipFile("", "wb", 1, file), BLOCK) as stream:
                pack = msgpack.Packer().pack
                stream.write(SIGNATURE + pack(FORMAT) + pack(asdict(manifest)))
                yield lambda value: stream.write(pack(value))
            file.flush()
            os.fsync(file)
        _refuse_existing(path, replace)
        draft.replace(path)
    parent = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(parent)
    finally:
        os.close(parent)


def _refuse_existing(path: Path, replace: bool) -> None:
    if path.exists() and not path.is_file():
        raise CommandError(_("%s is not a file. Name the file to write.") % path)
    if path.exists() and not replace:
        raise CommandError(_("%s exists. Choose another name, or add --force to replace it.") % path)


@contextmanager
def reading(path: Path) -> Iterator[tuple[Manifest, Callable[[], Any]]]:
    """Check the whole file, and give its manifest and a function that reads the next value."""
    with path.open("rb") as file:
        if file.read(2) != b"\x1f\x8b":
            raise _foreign(path)
        file.seek(0)
        try:
            with gzip.open(file) as stream:
                if stream.read(len(SIGNATURE)) != SIGNATURE:
                    raise _foreign(path)
                # The checksum is at the end.
                while stream.read(BLOCK):
                    pass
                stream.seek(len(SIGNATURE))
                values = msgpack.Unpacker(
                    stream, read_size=BLOCK, max_buffer_size=LARGEST_VALUE, max_array_len=100_000
                )
                if values.unpack() != FORMAT:
                    raise newer(path)
                yield _manifest(path, values.unpack()), values.unpack
        except (gzip.BadGzipFile, EOFError, zlib.error, msgpack.UnpackException) as error:
            raise damaged(path) from error


def _manifest(path: Path, fields: Any) -> Manifest:
    try:
        return Manifest(**fields | {"tables": [Table(**table) for table in fields["tables"]]})
    except (TypeError, KeyError) as error:
        raise damaged(path) from error


def _foreign(path: Path) -> CommandError:
    return CommandError(_("%s is not a backup made by `ontour backup`, or its start is damaged.") % path)


def damaged(path: Path) -> CommandError:
    return CommandError(_("%s is damaged or cut short. Nothing was changed.") % path)


def newer(path: Path) -> CommandError:
    return CommandError(_("%s was made by a newer ontour. Upgrade, and restore it then.") % path)
