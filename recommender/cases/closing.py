"""Closing the conversations that were left, and blurring where they took place."""

import math
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from recommender.cases.history import IDLE, Played, replay
from recommender.cases.models import Case, Status, Turn
from recommender.cases.moves import State
from recommender.catalogue import geography
from recommender.catalogue.models import Place
from recommender.engine.features import DISTANCE, Op

# A move that was let in just before the half hour may still be on its way to the database.
GRACE = timedelta(seconds=30)
GRID_DEGREES = 0.001
BATCH = 200


def close_idle_cases() -> str:
    cutoff = timezone.now() - IDLE - GRACE
    recent = Turn.objects.filter(case=OuterRef("pk"), created_at__gt=cutoff)
    idle = Case.objects.filter(~Exists(recent), closed=False, created_at__lte=cutoff).order_by("id")
    count = 0
    while cases := list(idle[:BATCH]):
        _close(cases)
        count += len(cases)
    return f"Cases closed: {count}"


def blurred(lat: float, lon: float) -> tuple[float, float]:
    """The nearest point of a grid whose lines are 111 m apart."""
    lat = round(round(lat / GRID_DEGREES) * GRID_DEGREES, 6)
    step = GRID_DEGREES / max(math.cos(math.radians(lat)), GRID_DEGREES)
    return lat, min(max(round(round(lon / step) * step, 6), -180), 180)


def _close(cases: list[Case]) -> None:
    positions = {case.pk: blurred(case.lat, case.lon) for case in cases}
    played = list(Turn.objects.filter(case__in=cases).order_by("case", "cycle"))
    turns = [turn for turn in played if turn.move["do"] == "critique"]
    places = Place.objects.only("lat", "lon").in_bulk({turn.move["card"]["id"] for turn in turns})
    for turn in turns:
        # Measured again from the blurred position: even rounded, a few true distances give the true one away.
        place = places[turn.move["card"]["id"]]
        distance = int(geography.distances_m(*positions[turn.case_id], place.lat, place.lon))
        for holder, key in _distances(turn.move):
            holder[key] = distance
    summaries = {pk: _last_state(some).summary for pk, some in groupby(played, attrgetter("case_id"))}
    with transaction.atomic():
        Turn.objects.bulk_update(turns, ["move"], batch_size=BATCH)
        for pk, (lat, lon) in positions.items():
            Case.objects.filter(pk=pk).update(
                lat=lat, lon=lon, label="", closed=True, **summaries.get(pk, {})
            )
        Case.objects.filter(pk__in=positions, status=Status.OPEN).update(status=Status.QUIT)


def _last_state(turns: Iterable[Turn]) -> State:
    return replay([Played._make(attrgetter(*Played._fields)(turn)) for turn in turns])[-1]


def _distances(move: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """Where a critique holds the distance to its card."""
    said = move["critique"]
    for card in (move["card"], *([said["value"]] if said["op"] == Op.LIKE else [])):
        if DISTANCE in card["values"]:
            yield card["values"], DISTANCE
    if said["feature"] == DISTANCE and said["op"] in (Op.LESS, Op.MORE):
        yield said, "value"
