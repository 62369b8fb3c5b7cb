"""The sample town's events. Each repeats without end, so some are always coming up."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

from recommender.catalogue.builtin import FREE, TOPIC
from recommender.catalogue.events.repeats import Moment, Run

# Name, topics, weekdays, start (None for all day), minutes, price band (1 is free), description.
EVENTS = [
    (
        "Harbour Jazz Hour",
        "music jazz",
        "MO,WE,FR,SA",
        time(21),
        120,
        2,
        "A piano trio plays jazz standards.",
    ),
    ("Lantern Walk", "excursion history", "", time(19, 30), 90, 1, "A guided walking tour of the old lanes."),
    ("Morning Fish Market", "food shopping", "TU,TH,SA", time(7), 300, 1, "Stalls sell the night's catch."),
    (
        "Maps of Nowhere",
        "culture exhibition",
        "TU,WE,TH,FR,SA,SU",
        None,
        0,
        2,
        "An exhibition of old charts.",
    ),
    ("Open-Air Cinema", "film", "TH,FR,SA,SU", time(21, 30), 120, 2, "A classic film on the sea wall."),
    ("The Tide Opera", "music culture", "FR,SU", time(19), 180, 4, "An opera in three acts, with orchestra."),
    ("Puppet Matinee", "family theatre", "WE,SA,SU", time(15), 45, 1, "A puppet show for young children."),
    ("Dumpling Workshop", "food workshop", "MO,TH", time(17), 150, 3, "A cooking class, with dinner after."),
    ("Seawall Run", "sport", "TU,SU", time(8, 30), 60, 1, "A five-kilometre run at an easy pace."),
    ("Night Sky Watch", "science nature", "MO,TU,SA", time(22, 30), 90, 2, "Telescopes on the planets."),
    ("Sea Stories Aloud", "book", "MO,WE", time(18), 60, 1, "Readings of novels and poetry."),
    ("Lunchtime Quartet", "music classical", "", time(12, 30), 45, 3, "A short concert of chamber music."),
]


def described(today: date) -> Iterator[tuple[str, dict[str, Any], Run]]:
    """Each event's name, features and run, from a week ago on."""
    first = today - timedelta(7)
    for name, topics, weekdays, start, minutes, price, description in EVENTS:
        features = {TOPIC: topics.split(), "price": price, "description": description}
        rule = f"FREQ=WEEKLY;BYDAY={weekdays}" if weekdays else "FREQ=DAILY"
        begins = datetime.combine(first, start) if start else first
        run = Run(Moment.of(begins), Moment.of(begins + timedelta(minutes=minutes)), rule, strict=True)
        yield name, features | ({"amenities": [FREE]} if price == 1 else {}), run
