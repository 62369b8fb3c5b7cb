"""Picking the items of a user test. It loads scikit-learn, so only its job imports it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from django.db import transaction
from django.utils import timezone

from recommender.content.models import Item
from recommender.engine.interests import scoring, training
from recommender.engine.interests.models import MODELS
from recommender.engine.interests.vectors import Vectors
from recommender.interests import editions, vectorising
from recommender.interests.editions import Loaded
from recommender.studies.models import Rating, Sitting
from recommender.studies.sitting import ITEMS_A_METHOD, POPULAR_ITEMS

POPULARITY = "popularity"
# Of each domain's live items, the newest so many. The paper's largest domain had 2,860.
POOL = 3000
NEUTRAL = 3
AT_ONCE = 20


@dataclass(frozen=True)
class Pool:
    ids: list[int]
    titles: list[str]
    vectors: Vectors

    @classmethod
    def of(cls, domain: str, edition: Loaded) -> Self:
        items = Item.objects.live(timezone.now()).filter(domain=domain, sample=False)
        titles = dict(items.order_by("-ranked_at", "id").values_list("id", "title")[:POOL])
        ids = list(titles)
        return cls(ids, [title.casefold() for title in titles.values()], editions.vectors_of(edition.id, ids))

    def best(
        self, weights: scoring.Weights, count: int, seed: list[int], told: Collection[str] = ()
    ) -> list[int]:
        """By score alone, with ties drawn by lot. A programme's repeats count as one item."""
        lots, found = np.random.default_rng(seed).random(len(self.ids)), dict[str, int]()
        for row in np.lexsort([lots, -weights.scores(self.vectors)]) if self.ids else ():
            if self.titles[row] not in told and len(found) < count:
                found.setdefault(self.titles[row], self.ids[row])
        return list(found.values())


def pick_for_waiting() -> str:
    vectorising.catch_up()
    edition, pools = editions.current(), dict[str, Pool]()
    waiting = Sitting.objects.filter(waiting=True).select_related("test").order_by("id")[:AT_ONCE]
    for sitting in waiting:
        domains = [domain.pk for domain in sitting.test.domains.all()]
        pools |= {domain: Pool.of(domain, edition) for domain in domains if domain not in pools}
        own = {domain: pools[domain] for domain in domains}
        first = sitting.round == Sitting.Round.POPULAR
        _store(sitting, _popular(sitting, own) if first else _recommended(sitting, own, edition))
    return f"Sittings prepared: {len(waiting)}"


def _popular(sitting: Sitting, pools: dict[str, Pool]) -> dict[str, dict[int, list]]:
    """The same for everyone, for as long as the items and their popularity are."""
    weights = scoring.untrained(POPULARITY)
    return {
        domain: {item: [] for item in pool.best(weights, POPULAR_ITEMS, [sitting.test_id])}
        for domain, pool in pools.items()
    }


def _recommended(sitting: Sitting, pools: dict[str, Pool], edition: Loaded) -> dict[str, dict[int, list]]:
    """Every model within a domain (Figure 4), and the proposed one from each domain to each (Figure 3)."""
    rated = list(sitting.ratings.filter(item__isnull=False, score__isnull=False).select_related("item"))
    told = {rating.item.title.casefold() for rating in rated if rating.item}
    picks: dict[str, dict[int, list]] = {domain: defaultdict(list) for domain in pools}
    for source in pools:
        log = [rating for rating in rated if rating.domain_id == source and rating.score != NEUTRAL]
        for model, weights in _trained(log, edition):
            for target in pools if model == sitting.test.proposed else [source]:
                seed = [sitting.pk, list(MODELS).index(model), list(pools).index(source)]
                for item in pools[target].best(weights, ITEMS_A_METHOD, seed, told):
                    picks[target][item].append([model, source])
    return picks


def _trained(log: list[Rating], edition: Loaded) -> Iterator[tuple[str, scoring.Weights]]:
    vectors = editions.vectors_of(edition.id, [rating.item_id or 0 for rating in log])
    liked = np.array([(rating.score or 0) > NEUTRAL for rating in log], bool)
    labels = training.Labels(np.zeros(len(log), int), np.arange(len(log)), liked, np.ones(len(log)))
    for model in MODELS:
        trained = training.train(model, vectors, labels, edition.space.topic_gain)
        yield model, trained.get(0) or scoring.untrained(model)


@transaction.atomic
def _store(sitting: Sitting, picks: dict[str, dict[int, list]]) -> None:
    """Shuffled within each domain, and the domains too, so that tiring favours none."""
    # Nothing, if another worker has been quicker or the traveller has been erased.
    if not Sitting.objects.filter(pk=sitting.pk, round=sitting.round, waiting=True).update(waiting=False):
        return
    rng = np.random.default_rng([sitting.pk, sitting.round])
    order = [
        (domain, item)
        for domain in rng.permutation(list(picks)).tolist()
        for item in rng.permutation(list(picks[domain])).tolist()
    ]
    Rating.objects.bulk_create(
        Rating(
            sitting=sitting,
            round=sitting.round,
            position=position,
            item_id=item,
            domain_id=domain,
            picked_by=picks[domain][item],
        )
        for position, (domain, item) in enumerate(order)
    )
