"""Bars with whiskers, as the percentages that a template draws in SVG."""

from collections.abc import Sequence
from statistics import pstdev, stdev
from typing import Any, NamedTuple

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from recommender.evaluation.live.comparing import Difference, bounds
from recommender.evaluation.live.intervals import Mean, mean_of
from recommender.evaluation.live.outcomes import Measure
from recommender.studies.models import SCORES

VERDICTS = {
    "higher": gettext_lazy("Higher"),
    "lower": gettext_lazy("Lower"),
    "none": gettext_lazy("No difference found"),
    "too few": gettext_lazy("Too few to tell"),
}


class Bar(NamedTuple):
    label: Any
    people: int = 0
    value: str = "–"
    spread: str = ""
    # From 0 to 100.
    length: float = 0
    whisker: tuple[float, ...] = ()


class Gap(NamedTuple):
    label: Any
    value: str
    spread: str
    verdict: Any
    found: bool


def measured(measure: Measure, means: Sequence[tuple[Any, Mean | None]]) -> list[Bar]:
    """On one scale, with 95% intervals."""
    ends = [bounds(measure, mean)[1] or mean.value for _label, mean in means if mean]
    scale = 100 / (1 if measure.per == "cases" else max(ends, default=0) or 1)
    factor, unit = (100, "%") if measure.share else (1, "")
    bars = []
    for label, mean in means:
        if mean is None:
            bars.append(Bar(label))
            continue
        edges = [edge for edge in bounds(measure, mean) if edge is not None]
        value, spread = _number(factor * mean.value) + unit, _range([factor * edge for edge in edges])
        bars.append(
            Bar(label, mean.people, value, spread, scale * mean.value, tuple(scale * e for e in edges))
        )
    return bars


def rated(label: Any, by_person: dict[int, float]) -> Bar:
    """On the scale of 1 to 5. As in the paper, the whisker is one standard deviation each way."""
    values = list(by_person.values())
    if (mean := mean_of(values)) is None:
        return Bar(label)
    deviation = (stdev if len(values) > 1 else pstdev)(values)
    low, length, high = (
        min(max(100 * (mean.value + side * deviation - min(SCORES)) / (len(SCORES) - 1), 0), 100)
        for side in (-1, 0, 1)
    )
    whisker, spread = ((low, high), f"± {_number(deviation, 2)}") if len(values) > 1 else ((), "")
    return Bar(label, mean.people, _number(mean.value, 2), spread, length, whisker)


def gap(label: Any, difference: Difference, *, share: bool = False, digits: int = 1) -> Gap:
    factor = 100 if share else 1
    value = "+" * (difference.value > 0) + _number(factor * difference.value, digits)
    spread = _range([factor * edge for edge in difference.interval or ()], digits)
    found = difference.verdict in ("higher", "lower")
    return Gap(label, _("%s points") % value if share else value, spread, VERDICTS[difference.verdict], found)


def _number(value: float, digits: int = 1) -> str:
    return number_format(f"{value:z.{digits}f}", digits).replace("-", "−")


def _range(edges: Sequence[float], digits: int = 1) -> str:
    if not edges:
        return ""
    return _("%(low)s to %(high)s") % {"low": _number(edges[0], digits), "high": _number(edges[1], digits)}
