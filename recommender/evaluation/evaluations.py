"""The evaluations of `ontour evaluate`. None touches the operator's database."""

from collections.abc import Callable, Iterable
from pathlib import Path

from recommender.evaluation.figures import Figure
from recommender.evaluation.reading import purposes, topics

# Each is given the folder of --data, or None, and raises RunFailed if it cannot use it.
EVALUATIONS: dict[str, Callable[[Path | None], Iterable[Figure]]] = {
    "purposes": purposes.evaluate,
    "topics": topics.evaluate,
}
