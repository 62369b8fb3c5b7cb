"""The import's baselines: the same reader and cleaning, then the ORM one place at a time.

They merge nothing, store no landmarks and tell no worker, all of which the real import is timed for.
"""

import time
from pathlib import Path
from unittest.mock import patch

from django.db.models import Model

from recommender.catalogue.models import Place, derived_fields
from recommender.importers.formats.files import read_file
from recommender.importers.formats.records import Record


def seconds_per_place(path: str, method: str) -> float:
    """Load a file into an empty catalogue by `update_or_create`, or by `save` alone."""
    # Lets the look-up use the partial index on source_id; a table scan would flatter the real import.
    places = Place.objects.exclude(source_id="")
    # Loads the time zone data before the clock starts.
    derived_fields("", {}, 0, 0)
    started, count = time.perf_counter(), 0
    with patch.object(Place, "save", Model.save):
        for record in read_file(Path(path)):
            if isinstance(record, Record):
                derived = derived_fields(record.name, record.names, record.lat, record.lon)
                fields = record._asdict() | dict(zip(("cell", "zone", "key", "search"), derived, strict=True))
                if method == "save":
                    Place(**fields).save()
                else:
                    places.update_or_create(source_id=record.source_id, defaults=fields)
                count += 1
    return (time.perf_counter() - started) / count
