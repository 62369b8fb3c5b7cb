"""Means with intervals, where each value is one person's."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

RISK = 0.05
# Below the first there is no interval, and below the second no verdict.
FEWEST, ENOUGH = 5, 30


class Mean(NamedTuple):
    value: float
    people: int
    # The variance of `value`, and its degrees of freedom.
    variance: float
    freedom: float

    def interval(self, comparisons: int = 1) -> tuple[float, float] | None:
        """Student's, at 95% for so many intervals together (Bonferroni)."""
        if self.people < FEWEST:
            return None
        half = _student(1 - RISK / 2 / comparisons, self.freedom) * sqrt(self.variance)
        return self.value - half, self.value + half

    def minus(self, other: "Mean") -> "Mean":
        """For two separate groups of people (Welch)."""
        variance = self.variance + other.variance
        parts = sum(mean.variance**2 / mean.freedom for mean in (self, other))
        freedom = variance**2 / parts if parts else self.freedom + other.freedom
        return Mean(self.value - other.value, min(self.people, other.people), variance, freedom)


def mean_of(values: Sequence[float], *, share: bool = False) -> Mean | None:
    if not len(values):
        return None
    # Without two made-up people at each end, a share that nobody has varied from would look certain.
    spread = [*values, 0, 0, 1, 1] if share else values
    variance = float(np.var(spread, ddof=1)) / len(spread) if len(spread) > 1 else 0
    return Mean(float(np.mean(values)), len(values), variance, max(len(values) - 1, 1))


def _student(probability: float, freedom: float) -> float:
    """The t quantile by Fisher's expansion, which spares a web worker the loading of SciPy."""
    z = NormalDist().inv_cdf(probability)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
