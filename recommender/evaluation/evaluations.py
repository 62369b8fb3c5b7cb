"""The evaluations of `ontour evaluate`. None touches the operator's database."""

from collections.abc import Callable, Iterable

from recommender.evaluation.critiquing import reports
from recommender.evaluation.figures import Figure
from recommender.evaluation.reading import purposes, topics

# Each is given the folder of --data, or None, and raises RunFailed if it cannot use it.
EVALUATIONS: dict[str, Callable[..., Iterable[Figure]]] = {
    "critique": reports.evaluate_critique,
    "replay": reports.evaluate_replay,
    "first-screen": reports.evaluate_first_screen,
    "purposes": purposes.evaluate,
    "topics": topics.evaluate,
}
# These also take `dialogues` and `seed`.
SIMULATIONS = ("critique", "first-screen")
# These compare series, which can be plotted.
COMPARISONS = (*SIMULATIONS, "replay")
