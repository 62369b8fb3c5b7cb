"""The `events` benchmark: how imports grow, beside saving row by row, and what a tap on events costs."""

import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import orjson
from django.db.models import Model
from django.utils import timezone

from ontology import reading
from recommender.catalogue.events.sample import EVENTS
from recommender.catalogue.geography import zone_at
from recommender.catalogue.models import Place, derived_fields
from recommender.content.events import show_in_feed
from recommender.evaluation.figures import Figure
from recommender.evaluation.installation import Installation, temporary_installation
from recommender.evaluation.serving import Client, served
from recommender.importers.events import Options, import_events
from recommender.importers.events.loading import read_programme
from recommender.importers.events.preparing import Preparer
from spreadsheets import write_table

# A city's agenda, ten times that, and conversations.
SIZES = (1000, 10_000, 100)
QUICK_SIZES = (20, 200, 2)
LAT, LON = 45.01, 5.01
FORMATS = ("ics", "csv", "xlsx")
# One event in so many repeats weekly for ten weeks.
REPEATING = 5
_HEADINGS = ("id", "title", "start", "end", "rrule", "lat", "lon", "category", "price", "description")


def write_events(path: Path, count: int) -> None:
    """Made-up events within 3 km of one spot, over the next 90 days."""
    random, rows = Random(count), []
    tomorrow = datetime.combine(timezone.now().date() + timedelta(1), datetime.min.time())
    for number in range(count):
        name, topics, *_rest, description = random.choice(EVENTS)
        start = tomorrow + timedelta(random.randrange(90), hours=random.randrange(9, 22))
        times = (f"{moment:%Y%m%dT%H%M%S}" for moment in (start, start + timedelta(hours=2)))
        rule = "" if number % REPEATING else "FREQ=WEEKLY;COUNT=10"
        where = (f"{degrees + random.uniform(-0.025, 0.025):.5f}" for degrees in (LAT, LON))
        price = f"{random.choice((0, 8, 20, 60))} €"
        rows.append(
            [f"e{number}", f"{name} {number}", *times, rule, *where, topics.split()[0], price, description]
        )
    if path.suffix != ".ics":
        with path.open("wb") as file:
            write_table(file, path.suffix[1:], _HEADINGS, rows)
        return
    event = (
        "BEGIN:VEVENT\nUID:{}\nSUMMARY:{}\nDTSTART;TZID=Europe/Paris:{}\nDTEND;TZID=Europe/Paris:{}\nRRULE:{}\n"
        "GEO:{};{}\nCATEGORIES:{}\nX-COST:{}\nDESCRIPTION:{}\nEND:VEVENT\n"
    )
    events = "".join(event.format(*row) for row in rows).replace("RRULE:\n", "")
    path.write_text(f"BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n", "utf-8", newline="\r\n")


def seconds_per_event(path: str, *, row_by_row: bool) -> float:
    """The baseline has the same reader and the same feed items, but saves each event with the ORM."""
    # Loads the time zones, the ontology and its word lists before the clock starts.
    zone_at(LAT, LON), reading.classify("jazz")
    started = time.perf_counter()
    if row_by_row:
        with reading.reader() as reader:
            programme = read_programme(Path(path).read_bytes(), Options())
            events = Preparer(programme, None, reader, timezone.now()).prepare()
        # A plain save, which tells no worker.
        with patch.object(Place, "save", Model.save):
            for event in events:
                source_id = f"event/bench/{event.uid}"
                fields = event.record._asdict() | {"source_id": source_id, "dates": orjson.loads(event.dates)}
                derived = derived_fields(event.record.name, {}, event.record.lat, event.record.lon)
                fields |= zip(("cell", "zone", "key", "search"), derived, strict=True)
                Place.objects.exclude(source_id="").update_or_create(source_id=source_id, defaults=fields)
        show_in_feed()
    else:
        import_events([path], Options())
    return (time.perf_counter() - started) / Place.objects.count()


def _load(installation: Installation, path: Path, *, row_by_row: bool = False) -> float:
    code = (
        f"import {__name__} as bench; print(bench.seconds_per_event({str(path)!r}, row_by_row={row_by_row}))"
    )
    return installation.run("shell", "--no-imports", "--command", code).json()


def measure(quick: bool) -> Iterator[Figure]:
    usual, large, visits = QUICK_SIZES if quick else SIZES
    with TemporaryDirectory(prefix="ontour-bench-") as folder:
        for suffix in FORMATS[: 1 if quick else None]:
            path, each = Path(folder, f"events.{suffix}"), {}
            for size in (large, usual):
                write_events(path, size)
                with temporary_installation() as installation:
                    each[size] = _load(installation, path)
                    yield Figure(f"{suffix}, {size:,} events: time", each[size] * 1e6, "µs an event")
                    if suffix == FORMATS[0]:
                        with served(installation) as client:
                            yield from _taps(client, size, visits)
            yield Figure(
                f"{suffix}: time an event, {large:,} against {usual:,}",
                each[large] / each[usual],
                "x",
                at_most=1.2,
            )
            with temporary_installation() as installation:
                ratio = _load(installation, path, row_by_row=True) / each[usual]
            yield Figure(f"{suffix}, {usual:,} events: faster than update_or_create", ratio, "x")


def _taps(client: Client, size: int, visits: int) -> Iterator[Figure]:
    random, times = Random(1), defaultdict(list)
    for _visit in range(visits):
        lat, lon = (degrees + random.uniform(-0.004, 0.004) for degrees in (LAT, LON))
        reply = client.post_json("cases/", {"kind": "event", "lat": lat, "lon": lon})
        times["first screen"].append(reply.milliseconds)
        for feature, op, value in (
            ("starts_in", "less", None),
            ("distance", "less", None),
            ("topic", "with", "music"),
        ):
            screen = reply.json()
            critique = {
                "place": random.choice(screen["places"])["id"],
                "feature": feature,
                "op": op,
                "value": value,
            }
            reply = client.post_json(
                f"cases/{screen['id']}/critiques/", critique | {"cycle": screen["cycle"]}
            )
            times["critique"].append(reply.milliseconds)
            times["one row"].append(client.post_form("/one-row/", {"cycle": 1}).milliseconds)
    least = median(times.pop("one row"))
    for tap, milliseconds in times.items():
        yield Figure(f"{size:,} events, API: {tap}: median", median(milliseconds), "ms")
        target = 5 if size <= SIZES[0] else None
        yield Figure(
            f"{size:,} events, API: {tap}: against the one-row view",
            median(milliseconds) / least,
            "x",
            at_most=target,
        )
