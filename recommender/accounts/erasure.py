"""Deleting a traveller, with every row that hangs from them."""

from contextlib import suppress

from django.db import IntegrityError, connection, transaction

from recommender.travellers.models import Traveller

# Writers wait while a checkpoint waits for readers, so it gives up soon.
CHECKPOINT_WAIT_MS = 500
RETRIES = 3


def erase(traveller_id: int) -> None:
    # On PostgreSQL another tab can start a case after the rows to delete have been gathered.
    for _attempt in range(RETRIES):
        with suppress(IntegrityError):
            return _delete(traveller_id)
    return _delete(traveller_id)


@transaction.atomic
def _delete(traveller_id: int) -> None:
    # A tap locks its case and then its traveller's key. The other order would deadlock with it.
    for traveller in Traveller.objects.select_for_update(no_key=True).filter(pk=traveller_id):
        list(traveller.cases.select_for_update().values_list("pk"))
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
