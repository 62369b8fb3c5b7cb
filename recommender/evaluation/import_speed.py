"""How an import's time and memory grow, beside saving row by row."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from recommender.evaluation import row_by_row
from recommender.evaluation.figures import Figure
from recommender.evaluation.installation import temporary_installation
from recommender.evaluation.synthetic import country, write_towns

# The baselines' sample, then the two sizes that are compared.
SIZES = (10_000, 100_000, 1_000_000)
QUICK_SIZES = (100, 200, 2000)


def baseline(path: Path, method: str) -> float:
    module = row_by_row.__name__
    code = f"import {module}; print({module}.seconds_per_place({str(path)!r}, {method!r}))"
    with temporary_installation() as installation:
        return installation.run("shell", "--no-imports", "--command", code).json()


def measure(quick: bool) -> Iterator[Figure]:
    sample, small, large = QUICK_SIZES if quick else SIZES
    with TemporaryDirectory(prefix="ontour-bench-") as folder:
        path = Path(folder, "towns.osm.pbf")
        write_towns(path, country(sample))
        baselines = {method: baseline(path, method) for method in ("update_or_create", "save")}
        for method, seconds in baselines.items():
            yield Figure(f"Baseline: {method} for each of {sample:,} places", seconds * 1e6, "µs a place")
        each = {}
        for size in (small, large):
            write_towns(path, country(size))
            with temporary_installation() as installation:
                run = installation.import_file(path)
                each[size] = run.seconds / run.json()["created"]
                yield Figure(f"{size:,} places: import, start-up included", run.seconds, "s")
                yield Figure(f"{size:,} places: time", each[size] * 1e6, "µs a place")
                yield Figure(f"{size:,} places: peak memory", run.peak_bytes / 1e6, "MB", at_most=1000)
                yield Figure(
                    f"{size:,} places: faster than update_or_create",
                    baselines["update_or_create"] / each[size],
                    "x",
                    at_least=10,
                )
                yield Figure(f"{size:,} places: faster than save alone", baselines["save"] / each[size], "x")
                if size == small:
                    yield Figure(
                        f"{size:,} places: the same file again", installation.import_file(path).seconds, "s"
                    )
        yield Figure(
            f"Time a place, {large:,} against {small:,}", each[large] / each[small], "x", at_most=1.2
        )
