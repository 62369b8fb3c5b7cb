"""The live items as a worker holds them: most on a shelf that it maps from disk, and the latest in memory."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain, compress, islice
from math import nan
from pathlib import Path
from threading import Lock
from zlib import crc32

import numpy as np
from django.conf import settings
from django.utils import timezone

from recommender.content.models import Item
from recommender.engine.interests.vectors import Integers, Vectors
from recommender.feed.shelves import CHUNK, FACTS, Part, Shelf
from recommender.interests.editions import Loaded
from recommender.operations.identity import era

# When more items than this have changed, the shelf on disk is written again.
MOST_RECENT = 5000
_BARE = Shelf.of([])


def code_of(name: str) -> int:
    return crc32(name.encode())


@dataclass(frozen=True, eq=False)
class Stock:
    edition: Loaded
    main: Shelf = _BARE
    recent: Shelf = _BARE
    # The items that have changed since `main` was written. Its rows for them no longer count.
    changed: Integers = field(default_factory=lambda: _BARE.ids)

    @property
    def shelves(self) -> tuple[Shelf, Shelf]:
        return self.main, self.recent

    def vectors_of(self, ids: list[int]) -> Vectors:
        """In no set order, and without the items that are not held."""
        return Vectors.stack([shelf.vectors.take(shelf.rows_of(ids)) for shelf in self.shelves if len(shelf)])


_held: Stock | None = None
_lock = Lock()


def stock_of(edition: Loaded) -> Stock:
    global _held
    with _lock:
        held = _held
        if held is None or held.edition.stamp != edition.stamp:
            held = _from_disk(edition)
        _held = _caught_up(held, edition)
        return _held


def _folder(edition: Loaded, revision: int | str) -> Path:
    return settings.DATA_DIR / "cache" / "feed" / f"{era()}{edition.stamp.hex}-{revision}"


def _from_disk(edition: Loaded) -> Stock:
    """What any process on this machine wrote last, or else an empty stock from before every revision."""
    pattern = _folder(edition, "*")
    for folder in pattern.parent.glob(pattern.name):
        # It may be removed or damaged at any time: the database has it all.
        with suppress(OSError, ValueError, EOFError):
            if (revision := int(folder.name.partition("-")[2])) > edition.revision:
                continue
            return Stock(replace(edition, revision=revision), Shelf.mapped(folder))
        shutil.rmtree(folder, ignore_errors=True)
    return Stock(replace(edition, revision=-1))


def _caught_up(held: Stock, edition: Loaded) -> Stock:
    now, since = timezone.now(), held.edition.revision
    if since >= edition.revision:
        return held
    ids = np.fromiter(
        Item.objects.filter(revision__gt=since).values_list("id", flat=True).iterator(), np.int64
    )
    changed = np.union1d(held.changed, ids)
    if len(changed) > MOST_RECENT and (written := _from_disk(edition)).edition.revision > since:
        return _caught_up(written, edition)
    parts = chain(_still_live(held.recent, ids, now), _read(edition, since, ids, now))
    if len(changed) <= MOST_RECENT:
        return Stock(edition, held.main, Shelf.of(parts), changed)
    folder, shelf = (
        _folder(edition, edition.revision),
        Shelf.of(chain(_still_live(held.main, changed, now), parts)),
    )
    # With a full disk, or a folder that another process has just cleared away, the arrays stay in memory.
    with suppress(OSError):
        older = set(folder.parent.glob("*")) - {folder}
        shelf.save(folder)
        shelf = Shelf.mapped(folder)
        for other in older:
            shutil.rmtree(other, ignore_errors=True)
    return Stock(edition, shelf)


def _still_live(shelf: Shelf, changed: Integers, now: datetime) -> Iterator[Part]:
    over = shelf.facts["expires"] <= _minutes(now)
    over[shelf.rows_of(changed)] = True
    return shelf.parts(np.flatnonzero(~over))


def _minutes(moment: datetime | None) -> float:
    return moment.timestamp() / 60 if moment else nan


def _read(edition: Loaded, since: int, ids: Integers, now: datetime) -> Iterator[Part]:
    """An item with no vector yet, or that has changed since `ids` were read, comes with a later revision."""
    rows = (
        Item.objects.live(now)
        .filter(revision__gt=since, vectors__edition=edition.id)
        .values_list(
            *("vectors__vector", "id", "sample", "domain", "outlet"),
            *("ranked_at", "starts_at", "expires_at", "place__lat", "place__lon"),
        )
        .iterator(CHUNK)
    )
    while some := list(islice(rows, CHUNK)):
        some = list(compress(some, np.isin([row[1] for row in some], ids)))
        facts = [
            (pk, sample, code_of(domain), code_of(outlet or str(pk)), *map(_minutes, times), lat, lon)
            for _vector, pk, sample, domain, outlet, *times, lat, lon in some
        ]
        yield np.array(facts, FACTS), Vectors.from_bytes([row[0] for row in some])
