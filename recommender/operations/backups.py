"""Backing up an installation while it is served, and restoring it on either database."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.commands import migrate
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from django.utils.translation import gettext as _

from ontology.management.base import migration_lock
from recommender.operations import archive, tables
from recommender.operations.archive import Manifest
from recommender.operations.models import Installation
from recommender.operations.tables import Table

# All that the data folder holds, beside the database, that cannot be made again.
TRANSLATION = re.compile(r"locale/[\w@-]+/LC_MESSAGES/\w+\.[pm]o")
# Given the tables, and gives them back one by one.
Progress = Callable[[list[Table]], Iterable[Table]]


def back_up(path: Path, *, replace: bool, progress: Progress = iter) -> int:
    """Gives the number of rows."""
    if connection.vendor == "sqlite":
        live = Path(connection.settings_dict["NAME"]).resolve()
        if str(path.resolve()) in (f"{live}{suffix}" for suffix in ("", "-wal", "-shm")):
            raise CommandError(_("%s is the database itself. Choose another name.") % path)
    database, count = tables.database(), 0
    with tables.snapshot():
        manifest = Manifest(
            version=version("ontour"),
            migrations=sorted(map(list, MigrationRecorder(connection).applied_migrations())),
            made_at=f"{timezone.now():%Y-%m-%d %H:%M:%S} UTC",
            tables=[database.describe(name) for name in _data_tables()],
            files={name: (settings.DATA_DIR / name).read_bytes() for name in _translations()},
        )
        with archive.writing(path, manifest, replace=replace) as write:
            for table in progress(manifest.tables):
                with closing(database.read(table)) as rows:
                    for row in rows:
                        write(row)
                        count += 1
                write(None)
    return count


def _data_tables() -> list[str]:
    return [name for name in tables.names() if name != MigrationRecorder.Migration._meta.db_table]


def _translations() -> Iterator[str]:
    found = (
        path.relative_to(settings.DATA_DIR).as_posix() for path in settings.DATA_DIR.glob("locale/*/*/*")
    )
    return filter(TRANSLATION.fullmatch, found)


def restore(path: Path, *, replace: bool, progress: Progress = iter) -> Manifest:
    """In one transaction: the tables as they were then, their rows, and the migrations since."""
    database = tables.database()
    with archive.reading(path) as (manifest, read), closing(connection), migration_lock():
        _check(path, manifest)
        if tables.names() and not replace:
            raise CommandError(
                _("The database already holds an installation. Add --force to replace all of it with %s.")
                % path
            )
        database.keep_others_out()
        # SQLite cannot change tables while it checks foreign keys, nor stop checking in a transaction.
        connection.disable_constraint_checking()
        with transaction.atomic():
            database.drop_all()
            _migrate_to(manifest)
            if not set(_data_tables()) <= {table.name for table in manifest.tables}:
                raise archive.damaged(path)
            with tables.loading():
                for table in progress(manifest.tables):
                    _load(table, read)
            connection.check_constraints()
            _upgrade(manifest)
            Installation.objects.update(restored_at=timezone.now(), worker_seen_at=None)
            _write_files(manifest)
    return manifest


def _check(path: Path, manifest: Manifest) -> None:
    on_disk = MigrationExecutor(connection).loader.disk_migrations
    known = {*on_disk, *(replaced for one in on_disk.values() for replaced in one.replaces)}
    if not set(map(tuple, manifest.migrations)) <= known:
        raise archive.newer(path)
    if not all(map(TRANSLATION.fullmatch, manifest.files)):
        raise archive.damaged(path)


def _migrate_to(manifest: Manifest) -> None:
    executor, applied = MigrationExecutor(connection), set(map(tuple, manifest.migrations))
    latest = executor.loader.graph.leaf_nodes()
    plan = [
        (one, backwards)
        for one, backwards in executor.migration_plan(latest)
        if applied.issuperset(one.replaces or [(one.app_label, one.name)])
    ]
    executor.migrate(latest, plan)


def _upgrade(manifest: Manifest) -> None:
    call_command(migrate.Command(), verbosity=0)
    # SQLite changes a table by copying it, and the copy forgets the ids of deleted rows.
    remaining = tables.names()
    for table in manifest.tables:
        if table.name in remaining:
            tables.database().continue_ids(table)


def _load(table: Table, read: Callable[[], Any]) -> None:
    try:
        tables.database().write(table, iter(read, None))
        tables.database().continue_ids(table)
    except (DataError, IntegrityError) as error:
        raise CommandError(
            _("This database cannot hold a row of %(table)s, so nothing was changed: %(cause)s")
            % {"table": table.name, "cause": error}
        ) from error


def _write_files(manifest: Manifest) -> None:
    shutil.rmtree(settings.DATA_DIR / "cache", ignore_errors=True)
    for name, content in manifest.files.items():
        (settings.DATA_DIR / name).parent.mkdir(parents=True, exist_ok=True)
        (settings.DATA_DIR / name).write_bytes(content)
