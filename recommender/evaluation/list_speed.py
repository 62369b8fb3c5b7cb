"""How the import of lists grows in each format, beside saving row by row, and what it does to taps."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from recommender.catalogue.geography import zone_at
from recommender.evaluation.figures import Figure
from recommender.evaluation.import_speed import baseline
from recommender.evaluation.installation import temporary_installation
from recommender.evaluation.serving import Client, served
from recommender.evaluation.synthetic import Town, country
from recommender.evaluation.synthetic_lists import FORMATS, rows_of, write_list
from recommender.evaluation.taps.visits import page_visit
from recommender.importers.places import import_places

# A city's usual list, the large CSV, and the conversations that give the usual median.
SIZES = (5000, 100_000, 40)
QUICK_SIZES = (20, 300, 1)
# The last is a floor and not an import: no worker would show its places, and it could not be run twice.
BASELINES = {"Place.save": "Place.save", "update_or_create": "update_or_create", "save": "a bare insert"}


def seconds_in_process(path: str) -> float:
    """Without start-up, which would make any growth look linear."""
    zone_at(47, 7)
    started = time.perf_counter()
    import_places([path])
    return time.perf_counter() - started


def _timed(path: Path) -> float:
    code = f"import {__name__}; print({__name__}.seconds_in_process({str(path)!r}))"
    with temporary_installation() as installation:
        return installation.run("shell", "--no-imports", "--command", code).json()


def _taps(client: Client, town: Town, going_on: Callable[[int], bool]) -> list[float]:
    random, times = Random(0), list[float]()
    for visits in count():
        if visits and not going_on(visits):
            break
        times += [
            reply.milliseconds for name, reply in page_visit(client, random, town) if "critique" in name
        ]
    return times


def _beside_taps(folder: Path, large: Path, usual: int, visits: int) -> Iterator[Figure]:
    town = Town(46, 7, 2000, max(usual // 2, 300), "eat")
    with (
        temporary_installation(write_list(folder, "tsv", rows_of([town], folder))) as installation,
        served(installation) as client,
        ThreadPoolExecutor(1) as pool,
    ):
        _taps(client, town, lambda done: done < visits)
        alone = _taps(client, town, lambda done: done < visits)
        importing = pool.submit(installation.import_file, large)
        during = _taps(client, town, lambda _: not importing.done())
        importing.result()
    yield Figure("A critique's usual median", median(alone), "ms")
    yield Figure("Its median during the import", median(during), "ms")
    yield Figure("The slowest during the import", max(during), "ms")
    yield Figure("Median during the import against the usual", median(during) / median(alone), "x", at_most=3)


def measure(quick: bool) -> Iterator[Figure]:
    usual, large, visits = QUICK_SIZES if quick else SIZES
    with TemporaryDirectory(prefix="ontour-bench-") as name:
        folder = Path(name)
        few, many = (rows_of(country(size, usual), folder) for size in (usual, 10 * usual))
        for format in FORMATS[-1:] if quick else FORMATS:
            small, big = (_timed(write_list(folder, format, rows)) / len(rows) for rows in (few, many))
            yield Figure(f"{format}, {len(few):,} rows", small * 1e6, "µs a row")
            yield Figure(
                f"{format}: time a row, {len(many):,} against {len(few):,}", big / small, "x", at_most=1.3
            )
        sample = write_list(folder, "csv", few)
        baselines = {method: baseline(sample, method) for method in BASELINES}
        for method, seconds in baselines.items():
            yield Figure(
                f"Baseline: {BASELINES[method]} for each of {len(few):,} rows", seconds * 1e6, "µs a row"
            )
        path = write_list(folder, "csv", rows_of(country(large), folder))
        with temporary_installation() as installation:
            run = installation.import_file(path)
            each = run.seconds / run.json()["created"]
            yield Figure(f"{large:,} rows of CSV, start-up included", run.seconds, "s")
            yield Figure("Peak memory", run.peak_bytes / 1e6, "MB")
            for method, seconds in baselines.items():
                target = None if method == "save" else 5
                yield Figure(f"Faster than {BASELINES[method]}", seconds / each, "x", at_least=target)
            yield Figure("The same file again", installation.import_file(path).seconds, "s")
        yield from _beside_taps(folder, path, usual, visits)
