"""Settings for the length of an import."""

import gc
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from threading import Event

from django.db import connection


def _pragma(statement: str) -> tuple[int, ...]:
    with connection.cursor() as cursor:
        return cursor.execute(f"PRAGMA {statement}").fetchone()


@contextmanager
def _sqlite_setting(name: str, value: int) -> Iterator[None]:
    (before,) = _pragma(name)
    _pragma(f"{name}={value}")
    try:
        yield
    finally:
        _pragma(f"{name}={before}")


def _checkpoint_until(finished: Event) -> None:
    try:
        while not finished.wait(0.02):
            _pragma("wal_checkpoint(PASSIVE)")
    finally:
        connection.close()


@contextmanager
def _sqlite_in_bulk() -> Iterator[None]:
    """Cache the indexes, which every batch touches all over, and wait for the disk in another thread."""
    finished = Event()
    with (
        _sqlite_setting("cache_size", -128_000),
        _sqlite_setting("wal_autocheckpoint", 50_000),
        ThreadPoolExecutor(1) as pool,
    ):
        # Should the thread fail, SQLite's own checkpoints still bound the log.
        pool.submit(_checkpoint_until, finished)
        try:
            yield
        finally:
            finished.set()


@contextmanager
def bulk_work() -> Iterator[None]:
    thresholds = gc.get_threshold()
    # Records hold no cycles, and at the usual threshold looking for some takes a fifth of the time.
    gc.set_threshold(500_000)
    try:
        with _sqlite_in_bulk() if connection.vendor == "sqlite" else nullcontext():
            yield
    finally:
        gc.set_threshold(*thresholds)
