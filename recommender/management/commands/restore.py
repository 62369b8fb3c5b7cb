from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from recommender.management.backing_up import BackupCommand
from recommender.operations.backups import restore
from recommender.operations.tables import InUse


class Command(BackupCommand):
    help = "Put a backup into an empty data folder or database, SQLite or PostgreSQL: all of it, or nothing."
    force_help = "replace the installation that is there"

    def handle(self, *args: Any, file: Path, force: bool, **options: Any) -> None:
        try:
            manifest = restore(file, replace=force, progress=self.progress)
        except InUse as error:
            raise CommandError(
                _("The database is in use. Stop `ontour serve` and `ontour worker`, then restore.")
            ) from error
        self.stdout.write(_("Restored the backup of %s.") % manifest.made_at)
