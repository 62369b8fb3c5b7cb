"""A fictional town, for trying the guide before any real places are loaded."""

import math
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from django.db import transaction
from django.utils import timezone

from recommender.catalogue import geography, names, sample_words
from recommender.catalogue.builtin import EVENT
from recommender.catalogue.events.repeats import dates_of
from recommender.catalogue.events.sample import described
from recommender.catalogue.models import Landmark, LandmarkKey, Place, Revision, derived_fields, publish
from recommender.catalogue.sample_words import Trade

NAME = "Velmora"
# In the South Atlantic, over a thousand kilometres from any shore, where the clock shows UTC.
LAT, LON = -30.01, -3.01
RADIUS_M = 1450
SOURCE = "sample"
# Of each kind, so that a visitor at any hour gets more than one screen.
OPEN_ALL_HOURS = 8


def exists() -> bool:
    return Place.objects.filter(cell__gte=geography.SAMPLE_GRID).exists()


@transaction.atomic
def build() -> None:
    """Make the town, the same every time, unless it is there."""
    # A second worker waits at this lock, and then finds the town built.
    Revision.objects.select_for_update().get()
    if not exists():
        _build_places()
    if not Place.objects.events().filter(source=SOURCE, cell__gte=geography.SAMPLE_GRID).exists():
        publish({event.cell for event in Place.objects.bulk_create(_events(Random(2)))})


def _build_places() -> None:
    places = Place.objects.bulk_create(_places(Random(1)))
    landmarks = Landmark.objects.bulk_create(_landmarks())
    LandmarkKey.objects.bulk_create(
        LandmarkKey(landmark=landmark, key=key)
        for landmark in landmarks
        for key in names.word_keys([landmark.name])
    )
    publish({place.cell for place in places})


def _position(east: float, north: float) -> tuple[float, float]:
    lat = LAT + north / geography.METRES_PER_DEGREE
    lon = LON + east / geography.METRES_PER_DEGREE / math.cos(math.radians(LAT))
    return round(lat, 6), round(lon, 6)


def _landmarks() -> Iterator[Landmark]:
    for type_, offsets in (
        (Landmark.Type.TOWN, {NAME: (0, 0)}),
        (Landmark.Type.DISTRICT, sample_words.DISTRICTS),
        (Landmark.Type.STATION, sample_words.STATIONS),
        (Landmark.Type.STREET, sample_words.STREETS),
    ):
        for name, offset in offsets.items():
            lat, lon = _position(*offset)
            yield Landmark(
                name=name, type=type_, lat=lat, lon=lon, cell=geography.cell_of(lat, lon, sample=True)
            )


def _places(random: Random) -> list[Place]:
    places = [
        _place(random, trade, name, other_names)
        for trade in sample_words.TRADES
        for name, other_names in _names(random, trade)
    ]
    random.shuffle(places)
    seen: Counter[str] = Counter()
    for number, place in enumerate(places, 1):
        place.source_id = f"{SOURCE}/{number}"
        seen[place.kinds[0]] += 1
        if seen[place.kinds[0]] <= OPEN_ALL_HOURS:
            place.hours = "24/7"
        if number % 4 == 0:
            # 555-0100 to 555-0199 are set aside for fiction.
            place.phone = f"+1 202 555-01{number // 4:02}"
    return places


def _events(random: Random) -> Iterator[Place]:
    now = timezone.now()
    for number, (name, features, run) in enumerate(described(now.date()), 1):
        street, offset = random.choice(list(sample_words.STREETS.items()))
        lat, lon = _position(*(metres + random.uniform(-80, 80) for metres in offset))
        event = Place(name=name, lat=lat, lon=lon, kinds=[EVENT], features=features, source=SOURCE)
        event.cell, event.zone, event.key, event.search = derived_fields(name, {}, lat, lon, sample=True)
        event.source_id, event.address = f"{EVENT}/{SOURCE}/{number}", f"{street} {random.randint(1, 90)}"
        event.dates, event.footprint = dates_of([run], event.zone, now), {"runs": [run]}
        yield event


def _names(random: Random, trade: Trade) -> list[tuple[str, dict[str, str]]]:
    epithets = random.sample(sample_words.EPITHETS, trade.places)
    found: list[tuple[str, dict[str, str]]] = [
        (random.choice(trade.names).format(epithet), {}) for epithet in epithets
    ]
    if trade.cuisine in sample_words.SIGNS:
        sign, language, english = sample_words.SIGNS[trade.cuisine]
        found[0] = sign, {language: sign, "en": english}
    return found


def _place(random: Random, trade: Trade, name: str, other_names: dict[str, str]) -> Place:
    # An even spread of distances crowds the middle, as towns do.
    metres, angle = random.uniform(60, RADIUS_M), random.uniform(0, math.tau)
    offset = metres * math.cos(angle), metres * math.sin(angle)
    street = min(sample_words.STREETS, key=lambda street: math.dist(sample_words.STREETS[street], offset))
    lat, lon = _position(*offset)
    features, lacks = _features(random, trade)
    place = Place(
        name=name,
        names=other_names,
        lat=lat,
        lon=lon,
        kinds=trade.kinds.split(),
        features=features,
        lacks=lacks,
        hours=random.choice(trade.hours) if random.random() < 0.9 else "",
        address=f"{street} {random.randint(1, 90)}",
        prominence=random.choice((1, 1, 1, 1.5, 2)),
        source=SOURCE,
    )
    place.cell, place.zone, place.key, place.search = derived_fields(name, other_names, lat, lon, sample=True)
    return place


def _features(random: Random, trade: Trade) -> tuple[dict[str, Any], dict[str, list[str]]]:
    """What a place has, and what it is known to lack. The rest is unknown, as much is in a real town."""
    kind, price = trade.kinds.split()[0], random.choice(trade.prices)
    has, lacks = {}, {}
    has["amenities"], lacks["amenities"] = _split(random, sample_words.AMENITIES[kind], 0.45)
    if kind == "see" and price == 1:
        has["amenities"].add("free_entry")
    if trade.cuisine:
        has["diet"], lacks["diet"] = _split(random, sample_words.DIETS, 0.25)
        if "vegan" in has["diet"] or random.random() < 0.3:
            has["diet"].add("vegetarian")
            lacks["diet"].discard("vegetarian")
    features = {
        "category": [trade.category],
        "cuisine": sorted(trade.cuisine.split()),
        "price": price if random.random() < 0.9 else None,
        "wheelchair": random.choice(("yes", "yes", "yes", "limited", "no", None)),
        "stars": price + random.randint(0, 1) if trade.category == "hotel" else None,
        "description": trade.description if random.random() < 0.7 else None,
    } | {name: sorted(words) for name, words in has.items()}
    return (
        {name: value for name, value in features.items() if value},
        {name: sorted(words) for name, words in lacks.items() if words},
    )


def _split(random: Random, words: tuple[str, ...], share: float) -> tuple[set[str], set[str]]:
    """About `share` of the words as present, and a few others as absent."""
    draws = {word: random.random() for word in words}
    return {word for word in words if draws[word] < share}, {word for word in words if draws[word] > 0.88}
