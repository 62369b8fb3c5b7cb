"""Noticing that the database has ended a kept connection, before a request fails on it."""

import selectors

from django.db import connection


def drop_ended_connection() -> None:
    """PostgreSQL sends nothing to an idle connection but its end, so this check needs no round trip."""
    if connection.vendor == "postgresql" and connection.connection and not connection.connection.closed:
        with selectors.DefaultSelector() as selector:
            selector.register(connection.connection, selectors.EVENT_READ)
            if selector.select(0):
                connection.close()
