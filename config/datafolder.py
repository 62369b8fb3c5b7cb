"""The folder that holds an installation's database and secret key."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def secret_key(folder: Path) -> str:
    """Read the installation's key, making the folder and the key, both private, on first use."""
    path = folder / "secret_key"
    try:
        if not path.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Linked into place whole, so that processes starting together all read the same key.
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                path.hardlink_to(draft.name)
        return path.read_text().strip()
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
