"""`ontour evaluate critique`, `replay` and `first-screen`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from recommender.evaluation.critiquing import critique, first_screen, replay
from recommender.evaluation.critiquing.entree import Entree
from recommender.evaluation.critiquing.town import Town
from recommender.evaluation.figures import Figure

DIALOGUES = 2000
PERSISTENCES = (0, 0.5, 1)


def evaluate_critique(folder: Path | None, dialogues: int = DIALOGUES, seed: int = 0) -> Iterator[Figure]:
    for row, setting in critique.settings(Entree.read(folder), seed):
        for ranker in setting.rankers:
            yield _mean(
                row, ranker, setting.screens(ranker, dialogues, seed), "screens, simulated travellers"
            )


def evaluate_replay(folder: Path | None) -> Iterator[Figure]:
    data = Entree.read(folder)
    for name, model in replay.models(data).items():
        found = {length: replay.hits(model, data.test, length) for length in replay.LENGTHS}
        for view in replay.VIEWS:
            for length, hits in found.items():
                if hits[view]:
                    yield _mean(f"n={length}", name, hits[view], f"hit@5, {view}")


def evaluate_first_screen(folder: Path | None, dialogues: int = DIALOGUES, seed: int = 0) -> Iterator[Figure]:
    data = Entree.read(folder)
    for name, hits in _grouped(first_screen.hits(data, seed)).items():
        yield _mean("returning visitors", name, hits, "hit@5, logs")
    for persistence in PERSISTENCES:
        label = f"tastes persist {persistence:.0%}"
        for name, screens in _grouped(Town(data.city, persistence, seed).screens(dialogues)).items():
            yield _mean(label, name, [count == 1 for count in screens], "hit@5, simulated travellers")
            yield _mean(label, name, screens, "screens, simulated travellers")


def _grouped(results: Iterable[tuple[str, float]]) -> dict[str, list[float]]:
    groups = defaultdict(list)
    for name, result in results:
        groups[name].append(result)
    return groups


def _mean(label: str, series: str, samples: Sequence[float], unit: str) -> Figure:
    margin = 1.96 * float(np.std(samples)) / len(samples) ** 0.5
    return Figure(label, float(np.mean(samples)), unit, series=series, margin=margin, samples=len(samples))
