"""Each new connection tells its process the installation's secret key, and whether it has been restored."""

import logging
import os
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.management.utils import get_random_secret_key
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection
from django.db.backends.signals import connection_created

from recommender.operations.models import Installation

# EX_TEMPFAIL: starting again will help.
RESTART = 75

logger = logging.getLogger(__name__)


def install(**_signal: Any) -> None:
    # After migrating backwards, or only another app, there is nothing to fill.
    if Installation._meta.db_table in connection.introspection.table_names():
        # A key that the operator keeps in the environment stays out of the database.
        key = get_random_secret_key() if settings.ONTOUR_SECRET_KEY else settings.SECRET_KEY
        Installation.objects.get_or_create(pk=1, defaults={"secret_key": key})
        adopt_key(connection)


def _stored(connection: Any, column: str) -> list[Any]:
    # The table is missing until the first migration.
    with suppress(DatabaseError):
        if connection.alias == DEFAULT_DB_ALIAS:
            return list(Installation.objects.values_list(column, flat=True))
    return []


def adopt_key(connection: Any, **_signal: Any) -> None:
    if not settings.ONTOUR_SECRET_KEY:
        for key in _stored(connection, "secret_key"):
            settings.SECRET_KEY = key


def era() -> str:
    """Differs between installations, and after each restore: for naming caches that outlive a process."""
    installation = Installation.objects.get()
    return f"{installation.restored_at or installation.created_at:%Y%m%d%H%M%S%f}"


def exit_once_restored() -> None:
    """For processes that cache: after a restore, ids and revision numbers come again with other meanings.

    `restore` refuses while another connection is open, so looking as each one opens is enough.
    """
    seen: set[datetime | None] = set()

    def look(connection: Any, **_signal: Any) -> None:
        if not (stored := _stored(connection, "restored_at")):
            # A restore may be filling the database now, so the next request must look again.
            connection.close_at = 0
        seen.update(stored)
        if len(seen) > 1:
            logger.error("The database has been restored, so this process ends and must start afresh.")
            os._exit(RESTART)

    connection_created.connect(look, weak=False)
