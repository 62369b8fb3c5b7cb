from typing import Any

from django.core.management.commands import migrate

from ontology.management.base import migration_lock, plain_errors


class Command(migrate.Command):
    """Django's own, taking its turn with the commands that migrate as they start."""

    def execute(self, *args: Any, **options: Any) -> Any:
        with plain_errors(), migration_lock():
            return super().execute(*args, **options)
