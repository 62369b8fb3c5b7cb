"""A table that no code here knows of, with a field of every type, on whichever database the tests use."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import pytest
from django.db import connection, models
from django.test.utils import isolate_apps

from recommender.operations import tables

# A field, a value, and that value in a backup.
FIELDS = {
    "blob": (models.BinaryField, b"\0\xff\\\n", b"\0\xff\\\n"),
    "text": (models.TextField, "Syö\t\\N\n", "Syö\t\\N\n"),
    "real": (models.FloatField, 0.1 + 0.2, 0.30000000000000004),
    "flag": (models.BooleanField, True, 1),
    "whole": (models.DateTimeField, datetime(2027, 5, 13, 9, tzinfo=UTC), "2027-05-13 09:00:00"),
    "exact": (models.DateTimeField, datetime(2027, 5, 13, 9, 0, 0, 50, UTC), "2027-05-13 09:00:00.000050"),
    "day": (models.DateField, date(2027, 5, 13), "2027-05-13"),
    "clock": (models.TimeField, time(19, 30), "19:30:00"),
    "length": (models.DurationField, timedelta(days=1, microseconds=1), 86_400_000_001),
    "uuid": (models.UUIDField, UUID(int=255), "000000000000000000000000000000ff"),
    "json": (models.JSONField, ["ö", 1.5], '["\\u00f6", 1.5]'),
}


@pytest.fixture
def novelty(transactional_db):
    with isolate_apps("recommender"):
        fields = {name: field(null=True) for name, (field, _value, _stored) in FIELDS.items()}
        fields["money"] = models.DecimalField(null=True, max_digits=5, decimal_places=2)
        model = type("Novelty", (models.Model,), {"__module__": "recommender.models", **fields})
        with connection.schema_editor() as editor:
            editor.create_model(model)
        yield model
        with connection.schema_editor() as editor:
            editor.delete_model(model)


def test_new_table_is_found_and_its_values_go_out_alike_from_either_database_and_come_back(novelty):
    values = {name: value for name, (_field, value, _stored) in FIELDS.items()} | {"money": Decimal("1.10")}
    novelty.objects.bulk_create([novelty(**values), novelty()])
    database = tables.database()
    table = database.describe("recommender_novelty")

    full, blank = rows = list(database.read(table))
    novelty.objects.all().delete()
    database.write(table, rows)

    assert table.name in tables.names()
    assert list(full[1:-1]) == [stored for _field, _value, stored in FIELDS.values()]
    assert list(blank) == [2, *[None] * 12]
    assert novelty.objects.get(**values).pk == 1
