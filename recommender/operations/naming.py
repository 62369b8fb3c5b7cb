"""Names for requests and errors that give nothing of a traveller away."""

import os
import sqlite3
from http import HTTPMethod
from typing import Any

from django.conf import settings
from django.db import OperationalError

METHODS = frozenset(HTTPMethod)
# By SQLite's name for the error, or PostgreSQL's SQLSTATE.
DATABASE_CAUSES = {
    code: cause
    for cause, codes in {
        "the database's disk is full": ("SQLITE_FULL", "53100"),
        "the database cannot read or write its disk": ("SQLITE_IOERR", "SQLITE_CANTOPEN", "58030"),
        "the database is read-only": ("SQLITE_READONLY", "25006"),
        "the database is locked": ("SQLITE_BUSY", "55P03"),
        "the database is damaged": ("SQLITE_CORRUPT", "SQLITE_NOTADB", "XX001"),
        "the database has been stopped": ("57P01", "57P02", "57P03"),
        "the database cannot be reached": ("08000", "08003", "08006"),
    }.items()
    for code in codes
}


def route_of(request: Any) -> str:
    if request.resolver_match:
        return request.resolver_match.view_name
    return "static" if request.path.startswith(settings.STATIC_URL) else "unmatched"


def method_of(request: Any) -> str:
    return request.method if request.method in METHODS else "other"


def database_cause(error: BaseException) -> str | None:
    """Why the database failed, where the fault is not in the query. `error` is one of Django's."""
    driver = error.__cause__
    if isinstance(driver, sqlite3.Error):
        return DATABASE_CAUSES.get("_".join(getattr(driver, "sqlite_errorname", "").split("_")[:2]))
    if state := getattr(driver, "sqlstate", None):
        return DATABASE_CAUSES.get(state)
    return "the database cannot be reached" if isinstance(error, OperationalError) else None


def cause_of(error: BaseException) -> str:
    """The error's class, and words for it that do not come from its message."""
    cause = database_cause(error)
    if isinstance(error, OSError) and isinstance(error.errno, int):
        cause = os.strerror(error.errno)
    return ": ".join(filter(None, [type(error).__name__, cause]))
