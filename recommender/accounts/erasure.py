"""Deleting a traveller, with every row that hangs from them."""

from contextlib import suppress

from django.db import IntegrityError, connection, transaction

from recommender.travellers.models import Traveller

# Writers wait while a checkpoint waits for readers, so it gives up soon.
CHECKPOINT_WAIT_MS = 500


def erase(traveller_id: int) -> None:
    # On PostgreSQL a tap in another tab can add a turn to a case that is being deleted.
    with suppress(IntegrityError):
        return _delete(traveller_id)
    return _delete(traveller_id)


@transaction.atomic
def _delete(traveller_id: int) -> None:
    for traveller in Traveller.objects.select_for_update().filter(pk=traveller_id):
        traveller.delete()
    if connection.vendor == "sqlite":
        transaction.on_commit(_empty_log, robust=True)


def _empty_log() -> None:
    """`secure_delete` zeroes the rows, but SQLite's write-ahead log still holds the pages as they were."""
    with connection.cursor() as cursor:
        [(usual,)] = cursor.execute("PRAGMA busy_timeout").fetchall()
        cursor.execute(f"PRAGMA busy_timeout={CHECKPOINT_WAIT_MS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
