"""A study's report: each measure in each arm, and each arm's difference from the first."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from recommender.evaluation.live.intervals import ENOUGH, Mean, mean_of
from recommender.evaluation.live.outcomes import FEED, FUNNEL, Measure, Record, of_study
from recommender.studies.models import Arm, Study
from spreadsheets import Cell

MEASURES = (*FUNNEL, *FEED)
REPORT_HEADER = (
    *("measure", "arm", "travellers", "mean", "low", "high"),
    *("difference", "difference_low", "difference_high", "verdict"),
)
TRAVELLERS_HEADER = (
    *("traveller", "arm", "ranker", "initialisation", "feed_model", "cases", "choices", "items_shown"),
    *(measure.name for measure in MEASURES),
)


class Difference(NamedTuple):
    value: float
    interval: tuple[float, float] | None
    # "higher", "lower", "none" or "too few".
    verdict: str

    @classmethod
    def of(cls, gap: Mean, comparisons: int) -> "Difference":
        interval = gap.interval(comparisons)
        if interval is None or gap.people < ENOUGH:
            return cls(gap.value, interval, "too few")
        return cls(
            gap.value, interval, "higher" if interval[0] > 0 else "lower" if interval[1] < 0 else "none"
        )


class Result(NamedTuple):
    arm: Arm
    mean: Mean | None
    difference: Difference | None


@dataclass(frozen=True)
class Report:
    people: dict[Arm, int]
    results: dict[Measure, list[Result]]

    @property
    def too_few(self) -> bool:
        return min(self.people.values(), default=0) < ENOUGH

    def rows(self) -> Iterator[list[Cell]]:
        for measure, results in self.results.items():
            for arm, mean, gap in results:
                if mean:
                    own = [mean.people, mean.value, *bounds(measure, mean)]
                    against = [gap.value, *(gap.interval or (None, None)), gap.verdict] if gap else [None] * 4
                    yield [measure.name, arm.name, *own, *against]


def mean_over(records: Iterable[Record], measure: Measure) -> Mean | None:
    """Each traveller counts once, however many searches they made."""
    values = [value for record in records if (value := record.value(measure)) is not None]
    return mean_of(values, share=measure.share)


def bounds(measure: Measure, mean: Mean) -> tuple[float, float] | tuple[None, None]:
    if (interval := mean.interval()) is None:
        return None, None
    return max(interval[0], 0), min(interval[1], 1) if measure.share else interval[1]


def report_on(study: Study) -> Report:
    records = of_study(study)
    groups = {arm: [record for record in records if record.arm == arm.pk] for arm in study.arms.all()}
    comparisons, results = len(MEASURES) * (len(groups) - 1), {}
    for measure in MEASURES:
        means = [mean_over(group, measure) for group in groups.values()]
        gaps = [means[0] and mean and Difference.of(mean.minus(means[0]), comparisons) for mean in means[1:]]
        results[measure] = list(map(Result, groups, means, [None, *gaps]))
    return Report({arm: len(group) for arm, group in groups.items()}, results)


def traveller_rows(study: Study) -> Iterator[list[Cell]]:
    """People are numbered afresh, so that the file links to nothing else."""
    arms = {arm.pk: [arm.name, arm.ranker, arm.initialisation, arm.feed_model] for arm in study.arms.all()}
    for number, record in enumerate(of_study(study), 1):
        counts = [record.counts[name] for name in ("cases", "choices", "items_shown")]
        yield [number, *arms[record.arm or 0], *counts, *map(record.value, MEASURES)]
