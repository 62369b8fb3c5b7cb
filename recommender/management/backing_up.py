"""What `backup` and `restore` share."""

import signal
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from rich.console import Console
from rich.progress import track

from ontology.management.base import plain_errors
from recommender.operations.tables import Table


class BackupCommand(BaseCommand):
    """Not a DatabaseCommand: a backup taken before an upgrade must not be what upgrades the database."""

    # The checks load every view.
    requires_system_checks = []
    force_help = ""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--force", action="store_true", help=self.force_help)

    def run_from_argv(self, argv: list[str]) -> None:
        # So that an unfinished file is cleared away.
        signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
        super().run_from_argv(argv)

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with plain_errors(DatabaseError):
                return super().execute(*args, **options)
        except OSError as error:
            raise CommandError(f"{options['file']}: {error.strerror}.") from error

    def progress(self, tables: list[Table]) -> Iterable[Table]:
        console = Console(stderr=True)
        return track(tables, "", console=console, transient=True) if console.is_terminal else tables
