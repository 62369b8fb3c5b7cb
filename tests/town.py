"""Made-up places, laid out in metres from one spot in Helsinki."""

from datetime import UTC, datetime

from recommender.catalogue.geography import METRES_PER_DEGREE
from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Place

HERE = Spot(60.169, 24.9426)
NOON = datetime(2027, 5, 13, 9, 0, tzinfo=UTC)


def add_place(
    name, metres=100, *, spot=HERE, hours="24/7", kinds=("eat",), lacks=None, fields=None, **features
):
    """A place that lies so many metres north of a spot."""
    return Place.objects.create(
        name=name,
        lat=spot.lat + metres / METRES_PER_DEGREE,
        lon=spot.lon,
        hours=hours,
        kinds=list(kinds),
        features=features,
        lacks=lacks or {},
        **fields or {},
    )


def add_street():
    """Twelve open restaurants, 100 m apart."""
    cuisines = ["pizza", "sushi", "thai", "burger"]
    return [
        add_place(
            f"Place {number}",
            100 * number,
            hours=f"10:00-{17 + number % 6}:00",
            cuisine=[cuisines[number % 4]],
            price=4 - number % 3,
            diet=["vegan"] if number in (7, 11) else [],
            amenities=["terrace"] if number % 5 == 0 else [],
        )
        for number in range(1, 13)
    ]
