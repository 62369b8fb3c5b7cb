"""The `training` benchmark: the batched SVM beside a loop, and the whole nightly job at two sizes."""

from collections.abc import Iterator

from recommender.evaluation.figures import Figure
from recommender.evaluation.installation import Installation, temporary_installation

# Items, travellers for the solvers, and travellers for the two nights.
SIZES = (20_000, 10_000, (25_000, 100_000))
QUICK_SIZES = (230, 50, (50, 200))


def measure(quick: bool) -> Iterator[Figure]:
    items, solved, (few, many) = QUICK_SIZES if quick else SIZES
    with temporary_installation() as installation:
        _call(installation, f"add_items({items})")
        _call(installation, f"add_travellers({few})")
        small = installation.run("retrain")
        batched, loop, gap = map(float, _call(installation, f"compare_solvers({solved})").split())
        yield Figure(f"{solved:,} travellers with 20 labels: batched", batched, "s")
        yield Figure(f"{solved:,} travellers with 20 labels: a LinearSVC loop", loop, "s")
        yield Figure("Batched, faster than the loop", loop / batched, "x", at_least=10)
        yield Figure("Largest difference between their weights, in thousandths", 1000 * gap, "", at_most=2)
        _call(installation, f"add_travellers({many})")
        large = installation.run("retrain")
    for count, run in ((few, small), (many, large)):
        yield Figure(f"Nightly job, {count:,} travellers and {items:,} items", run.seconds, "s")
        yield Figure(f"Its peak memory at {count:,} travellers", run.peak_bytes / 1e6, "MB", at_most=1000)
    growth = (large.seconds / many) / (small.seconds / few)
    yield Figure(f"Time for each traveller, {many:,} against {few:,}", growth, "x", at_most=1.2)


def _call(installation: Installation, call: str) -> str:
    script = f"from recommender.evaluation import learners; learners.{call}"
    return installation.run("shell", "--verbosity", "0", "-c", script).output
