"""The folder that holds an installation's database."""

import errno
import os
import secrets
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def first_key(folder: Path) -> str:
    """Make the folder, private, and give the key for a database that has none: the folder's, or a new one."""
    path = folder / "secret_key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        return (path.read_text().strip() if path.exists() else "") or secrets.token_urlsafe(50)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use the data folder {folder}: {error.strerror}. Set ONTOUR_DATA_DIR to a writable one."
        ) from error


def keep_private(database: Path) -> None:
    """Make an SQLite file, new or not, its owner's alone. SQLite copies the mode to the files it adds."""
    try:
        if not database.exists():
            database.touch(mode=0o600)
        for suffix in ("", "-wal", "-shm"):
            path = database.with_name(database.name + suffix)
            # The last process to close the database removes the other two, at any moment.
            with suppress(FileNotFoundError):
                if path.stat().st_mode & 0o077:
                    path.chmod(0o600)
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use the database file {database}: {error.strerror}.") from error
