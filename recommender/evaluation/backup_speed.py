"""How backing up and restoring grow, beside Django's dumpdata and loaddata. Start-up is always included."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from recommender.evaluation import past_cases
from recommender.evaluation.figures import Figure
from recommender.evaluation.installation import Installation, Run, temporary_installation
from recommender.evaluation.synthetic import country, write_towns

# Places. There is a traveller, with a plan and ten cases, for every ten.
SIZES = (30_000, 300_000)
QUICK_SIZES = (100, 1000)


def measure(quick: bool) -> Iterator[Figure]:
    each: dict[str, list[float]] = {"backup": [], "restore": []}
    small, large = QUICK_SIZES if quick else SIZES
    for size in (small, large):
        with TemporaryDirectory(prefix="ontour-bench-") as name:
            folder = Path(name)
            write_towns(folder / "towns.osm.pbf", country(size))
            with temporary_installation(folder / "towns.osm.pbf") as full:
                full.run("shell", "-c", f"from {past_cases.__name__} import fill; fill({size // 10})")
                runs = {"backup": full.run("backup", folder / "backup")}
                runs["restore"] = Installation(folder).run("restore", folder / "backup")
                baselines = _baselines(full, folder / "dump.jsonl") if size == small else {}
            rows = int(re.findall(r"[\d,]+", runs["backup"].output)[0].replace(",", ""))
            yield Figure(f"{rows:,} rows: the file", (folder / "backup").stat().st_size / 1e6, "MB")
        for command, run in runs.items():
            each[command].append(run.seconds / rows)
            yield Figure(f"{rows:,} rows: {command}", run.seconds, "s")
            yield Figure(f"{rows:,} rows: {command}, peak memory", run.peak_bytes / 1e6, "MB", at_most=300)
        for (baseline, slow), (command, run) in zip(baselines.items(), runs.items(), strict=False):
            yield Figure(f"Baseline: {baseline}", slow.seconds, "s")
            yield Figure(f"{command}: faster than {baseline}", slow.seconds / run.seconds, "x", at_least=2)
    for command, (few, many) in each.items():
        yield Figure(f"{command}: time a row, at ten times the places", many / few, "x", at_most=1.2)


def _baselines(full: Installation, path: Path) -> dict[str, Run]:
    """They are spared the ontology, compression, and making the tables."""
    dump = full.run("dumpdata", "recommender", "--format", "jsonl", "--output", path)
    with temporary_installation() as empty:
        return {"dumpdata": dump, "loaddata": empty.run("loaddata", path)}
