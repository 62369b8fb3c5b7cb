"""A traveller's weights and interests, as a web worker reads them."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from uuid import UUID

from django.utils import timezone

from recommender.catalogue.listings import minute_of
from recommender.engine.interests import scoring
from recommender.interests import context, editions, levels
from recommender.interests.assignment import feed_model_of
from recommender.interests.editions import Loaded
from recommender.interests.levels import Learnt
from recommender.interests.models import Weights
from recommender.plans.current import by_relevance, trips_of
from recommender.plans.interests import Interests
from recommender.prepared import Prepared
from recommender.studies.assignment import arm_of
from recommender.travellers.models import Traveller, relearn

PLANNED = 8


@dataclass(frozen=True)
class Taste:
    """Interests are by segment's slug. `weights` hold all three sorts, and suit `edition`'s vectors alone."""

    edition: Loaded
    model: str
    weights: scoring.Weights
    # Later signals are not in the weights yet. None if no signal is.
    fitted_at: datetime | None = None
    learnt: dict[str, Learnt] = field(default_factory=dict)
    stated: dict[str, int] = field(default_factory=dict)
    # Those of the trip under way or next, where nothing is learnt or stated about them.
    planned: list[str] = field(default_factory=list)

    @property
    def levels(self) -> dict[str, int]:
        learnt = {slug: one.level for slug, one in self.learnt.items()}
        return dict.fromkeys(self.planned, PLANNED) | learnt | self.stated


_weights = Prepared(
    lambda traveller, edition: Weights.objects.filter(traveller=traveller, edition=edition).values_list(),
    int,
    int,
)


def taste_of(traveller: Traveller | None) -> Taste:
    edition = editions.current()
    model = feed_model_of(arm_of(traveller.pk, edition.study) if traveller else None)
    weights, fitted_at, learnt = scoring.untrained(model), None, {}
    if traveller is None:
        return Taste(edition, model, weights)
    now = timezone.now()
    for row in _weights.instances(traveller.pk, edition.id):
        if row.model == model:
            weights, fitted_at = scoring.Weights.from_bytes(row.vector), row.fitted_at
            learnt = levels.restore(row.interests)
        out_of_context = row.hour is not None and not context.similar_hours(row.hour, now.hour)
        if (row.model != model or out_of_context) and not traveller.unlearnt:
            relearn(traveller.pk)
    stated = inherited(traveller.interests, edition)
    planned = [
        slug
        for slug in inherited(dict.fromkeys(_planned(traveller.pk, now), PLANNED), edition)
        if slug not in learnt and slug not in stated
    ]
    if wanted := dict.fromkeys(planned, PLANNED) | stated:
        strengths = scoring.strengths(edition.space, weights)
        amounts = {
            s: levels.strength_of(level) - strengths[s] for s, level in wanted.items() if s in strengths
        }
        weights = scoring.leaning(model, edition.space, weights, amounts) if amounts else weights
    return Taste(edition, model, weights, fitted_at, learnt, stated, planned)


def inherited(levels: dict[str, int], edition: Loaded) -> dict[str, int]:
    """With each segment that experts have merged replaced by its heir, and those retired left out."""
    heirs = _heirs(edition.stamp) if levels else {}
    passed_on = {heir: level for slug, level in levels.items() for heir in heirs.get(slug, ())}
    return passed_on | {slug: level for slug, level in levels.items() if slug not in heirs}


@lru_cache(maxsize=1)
def _heirs(_edition: UUID) -> dict[str, list[str]]:
    return Interests().heirs()


def _planned(traveller_id: int, now: datetime) -> list[str]:
    minute = minute_of(now)
    coming = [trip for trip in trips_of(traveller_id) if trip.interests and trip.date_at(minute) <= trip.ends]
    return by_relevance(coming, minute)[0].interests if coming else []
