"""Writing prepared events, a batch to a transaction."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any

import orjson

from recommender.catalogue.models import Place, publish
from recommender.importers import rows
from recommender.importers.changes import with_edits
from recommender.importers.events.preparing import Prepared
from recommender.importers.formats.records import Record

BATCH = 900
DATES = "dates"
_CELL = rows.COLUMNS.index("cell")


def _stored(source_ids: Sequence[str]) -> dict[str, tuple[rows.Stored, list[list[int]]]]:
    # The index on source_id leaves out blanks, and is used only by a query that does too.
    places = Place.objects.exclude(source_id="").filter(source_id__in=source_ids)
    found = {}
    for place, cell, retired, edited, dates, *values in places.values_list(
        "id", "cell", "retired", "edited", DATES, *Record._fields
    ):
        record = Record._make(values)
        found[record.source_id] = rows.Stored(place, record, cell, retired, edited), dates
    return found


def write(events: Sequence[Prepared], cells: set[int], *, dry_run: bool) -> Counter[str]:
    """Counts the outcomes, and adds the cells that changed to `cells`."""
    outcomes: Counter[str] = Counter()
    new, changed, touched = [], [], set[int]()
    row: list[Any]
    with nullcontext() if dry_run else rows.catalogue_lock():
        held = _stored([event.record.source_id for event in events])
        for event in events:
            record = event.record
            if record.source_id not in held:
                new.append(row := [*rows.row_of(record), event.dates])
                touched.add(row[_CELL])
                outcomes["created"] += 1
                continue
            stored, old_dates = held[record.source_id]
            old = stored.record
            # Overlapping sources would otherwise take the event from each other at every import.
            source = (record.source or old.source) if stored.retired else (old.source or record.source)
            record = with_edits(record._replace(source=source), stored)
            dates = old_dates if DATES in stored.edited else orjson.loads(event.dates)
            same = record == old and not stored.retired
            # The same rule gives more dates as time passes, which is no change to the event.
            outcomes["unchanged" if same and (dates == old_dates or record.footprint) else "updated"] += 1
            if not same or dates != old_dates:
                changed.append(row := [*rows.row_of(record), orjson.dumps(dates).decode(), stored.id])
                touched.update((stored.cell, row[_CELL]))
        if touched and not dry_run:
            rows.insert(Place, (*rows.COLUMNS, DATES), new)
            rows.update_places(changed, (*rows.COLUMNS, DATES))
            publish(touched)
            cells |= touched
    return outcomes


def retire(ids: Iterable[int], cells: set[int]) -> None:
    for chunk in rows.chunks(ids):
        with rows.catalogue_lock():
            places = Place.objects.filter(id__in=chunk)
            touched = set(places.values_list("cell", flat=True))
            places.update(retired=True)
            publish(touched)
            cells |= touched
