"""A user test's results: Fukazawa's Figures 3 and 4, from those who finished."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Self

from django.db.models import QuerySet

from recommender.engine.interests.models import MODELS
from recommender.evaluation.live.comparing import Difference
from recommender.evaluation.live.intervals import mean_of
from recommender.studies.models import Rating, Sitting, UserTest
from spreadsheets import Cell

HEADER = ("person", "finished", "round", "position", "domain", "title", "model", "trained_on", "rating")


@dataclass(frozen=True)
class Results:
    test: UserTest
    # By model, the domain that it was trained on and the one that it picked from: each person's ratings.
    scores: dict[tuple[str, str, str], dict[int, list[int]]]

    @classmethod
    def of(cls, test: UserTest) -> Self:
        scores: dict = defaultdict(lambda: defaultdict(list))
        rated = _rated(test).filter(sitting__round=Sitting.Round.DONE, round=Sitting.Round.RECOMMENDED)
        for person, target, picked_by, score in rated.values_list("sitting", "domain", "picked_by", "score"):
            for model, source in picked_by:
                scores[model, source, target][person].append(score)
        return cls(test, dict(scores))

    def across(self, source: str, target: str) -> dict[int, float]:
        """Figure 3: each person's mean rating."""
        return self._means([(self.test.proposed, source, target)])

    def within(self, model: str, domain: str | None = None) -> dict[int, float]:
        """Figure 4: each person's mean rating, in one domain or in all."""
        return self._means([k for k in self.scores if k[0] == model and k[1] == k[2] == (domain or k[1])])

    def differences(self) -> dict[str, Difference]:
        """Each other model less the proposed one, person by person, over all domains."""
        base, found = self.within(self.test.proposed), {}
        for model in MODELS:
            gaps = [mean - base[person] for person, mean in self.within(model).items() if person in base]
            if model != self.test.proposed and (gap := mean_of(gaps)):
                found[model] = Difference.of(gap, len(MODELS) - 1)
        return found

    def _means(self, keys: list[tuple[str, str, str]]) -> dict[int, float]:
        pooled = defaultdict[int, list[int]](list)
        for key in keys:
            for person, scores in self.scores.get(key, {}).items():
                pooled[person] += scores
        return {person: fmean(scores) for person, scores in pooled.items()}


def rows(test: UserTest) -> Iterator[list[Cell]]:
    """An item has a row for each method that picked it. People are numbered afresh."""
    people: dict[int, int] = {}
    columns = (
        "sitting",
        "sitting__round",
        "picked_by",
        "score",
        "round",
        "position",
        "domain",
        "item__title",
    )
    rated = _rated(test).order_by("sitting", "round", "position").values_list(*columns)
    for sitting, reached, picked_by, score, *item in rated.iterator():
        person = people.setdefault(sitting, len(people) + 1)
        for model, source in picked_by or [(None, None)]:
            yield [person, reached == Sitting.Round.DONE, *item, model, source, score]


def _rated(test: UserTest) -> QuerySet[Rating]:
    return Rating.objects.filter(sitting__test=test, score__isnull=False)
