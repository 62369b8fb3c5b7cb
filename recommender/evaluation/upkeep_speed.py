"""The export beside Django's serialiser, and the coverage page beside counting every place for each view."""

import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from django.contrib.auth.models import User
from django.db.models import Count, Q
from django.test import Client

from recommender.areas import regions
from recommender.catalogue.models import Kind, Place
from recommender.evaluation.figures import Figure
from recommender.evaluation.installation import Run, temporary_installation
from recommender.evaluation.synthetic import country, write_towns

SIZES = (100_000, 1_000_000)
QUICK_SIZES = (100, 1000)
VIEWS = 5


def _seconds(work: Callable[[], object], times: int = 1) -> float:
    taken = []
    for _time in range(times):
        started = time.perf_counter()
        work()
        taken.append(time.perf_counter() - started)
    return median(taken)


def _count_everything() -> None:
    """One pass over the table for the totals by kind, with not even a division into areas."""
    counts = {
        f"{kind.slug}_{number}": Count("id", filter=Q(kinds__icontains=f'"{kind.slug}"') & fact)
        for kind in Kind.objects.all()
        for number, fact in enumerate([Q(), *regions.FACTS])
    }
    Place.objects.listed().aggregate(**counts)


def coverage_seconds() -> str:
    """Run inside the throw-away installation."""
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("bench"))

    def view() -> None:
        if (status := client.get("/admin/upkeep/coverage/").status_code) != 200:
            raise RuntimeError(f"The coverage page answered {status}.")

    figures = {"count": _seconds(regions.recount), "page": _seconds(view, VIEWS)}
    Place.objects.earliest("id").save()
    return json.dumps(figures | {"edited": _seconds(view), "baseline": _seconds(_count_everything)})


def measure(quick: bool) -> Iterator[Figure]:
    small, large = QUICK_SIZES if quick else SIZES
    exports: dict[tuple[str, int], Run] = {}
    coverage = {}
    with TemporaryDirectory(prefix="ontour-bench-") as folder:
        for size in (small, large):
            write_towns(path := Path(folder, "towns.osm.pbf"), country(size))
            with temporary_installation(path) as installation:
                for ending in ("geojson", "csv"):
                    exports[ending, size] = installation.run(
                        "export_places", Path(folder, f"places.{ending}")
                    )
                if size == small:
                    dumped = installation.run(
                        "dumpdata", "recommender.Place", "-o", Path(folder, "dump.json")
                    )
                code = f"import {__name__}; print({__name__}.coverage_seconds())"
                coverage[size] = installation.run("shell", "--no-imports", "--command", code).json()
    for ending in ("geojson", "csv"):
        few, many = exports[ending, small], exports[ending, large]
        name, sizes = f"Export as {ending}", f"{large:,} against {small:,}"
        yield Figure(f"{name}: {large:,} places, start-up included", many.seconds, "s")
        yield Figure(f"{name}: faster than dumpdata at {small:,}", dumped.seconds / few.seconds, "x")
        each = many.seconds / large / (few.seconds / small)
        yield Figure(f"{name}: time a place, {sizes}", each, "x", at_most=1.2)
        yield Figure(f"{name}: peak memory, {sizes}", many.peak_bytes / few.peak_bytes, "x", at_most=1.2)
    took, name = coverage[large], f"Coverage of {large:,} places"
    yield Figure(f"{name}: the first count, by a worker", took["count"], "s")
    yield Figure(f"{name}: the page", took["page"] * 1000, "ms")
    yield Figure(f"{name}: the page after an edit", took["edited"] * 1000, "ms")
    yield Figure(f"{name}: faster than one counting query", took["baseline"] / took["page"], "x", at_least=10)
    yield Figure(
        f"{name}: the page, against {small:,}", took["page"] / coverage[small]["page"], "x", at_most=3
    )
