"""Simulated travellers with plans, in a town made by scattering a catalogue's restaurants at random.

Each is of one of a few types, which shapes both the plan and a favourite restaurant. On each search, with
probability `persistence`, they want something like that favourite and weigh features as they always do;
otherwise they have a whim, with a random restaurant and random weights in their stead.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from recommender.catalogue.geography import walking_minutes
from recommender.catalogue.nearby import EASY_WALK, FALL_OFF
from recommender.engine import casebase
from recommender.engine.features import Card, Rows
from recommender.engine.initialisation import PAPER, Memory, assume
from recommender.engine.plans import Plan, Precedent, similar_choices
from recommender.engine.query import Query
from recommender.engine.table import Table
from recommender.engine.weights import Habit, Population
from recommender.evaluation.critiquing.dialogue import DEFAULT, Manner, Seeker, engine
from recommender.evaluation.critiquing.entree import City
from recommender.evaluation.critiquing.first_screen import OPTIONS

SIDE_M, RADIUS_M = 3000, 1000
TYPES = 8
PAST_TRAVELLERS = 300
# The share of a plan's aspects that are the traveller's own rather than the type's.
ATYPICAL = 0.3
# A wanted place is e times less likely for each 1/TASTE of D from the favourite, and each WALK_M away.
TASTE, WALK_M = 15, 500
MANNER = Manner("weighted", noisy=True)


@dataclass(frozen=True)
class Arm:
    ranker: str = DEFAULT
    # Position; what others chose and criticised; the traveller's own last conversation; the plan.
    context: bool = True
    others: bool = True
    own: bool = True
    plan: bool = True


ARMS = {
    f"{DEFAULT}, full": Arm(),
    f"{DEFAULT}, no plans": Arm(plan=False),
    f"{DEFAULT}, history only": Arm(context=False),
    f"{DEFAULT}, context only": Arm(others=False, own=False, plan=False),
    f"{PAPER}, full": Arm(PAPER),
    f"{PAPER}, no plans": Arm(PAPER, plan=False),
    f"{PAPER}, history only": Arm(PAPER, context=False),
    f"{PAPER}, context only": Arm(PAPER, others=False, own=False, plan=False),
    "random, then similarity": Arm(PAPER, context=False, others=False, own=False, plan=False),
}


@dataclass(frozen=True, eq=False)
class Traveller:
    plan: Plan
    favourite: int
    weights: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Outing:
    """One search: who asks for what, and the (n,) metres to each place."""

    seeker: Seeker
    metres: NDArray[np.float64]

    @property
    def in_reach(self) -> Rows:
        return np.flatnonzero(self.metres <= max(RADIUS_M, self.metres.min()))

    def around(self, town: Table) -> Table:
        """The site's candidates and their appeal."""
        rows = self.in_reach
        return Table(
            town.ids[rows],
            {name: column.take(rows) for name, column in town.columns.items()},
            (1 + walking_minutes(self.metres[rows]) / EASY_WALK) ** -FALL_OFF,
            town.confirmed[rows],
            None if town.chosen is None else town.chosen[rows],
        )


class Town:
    def __init__(self, city: City, persistence: float, seed: int) -> None:
        self.city, self.persistence = city, persistence
        self.rng = rng = np.random.default_rng(seed)
        self.positions = rng.uniform(0, SIDE_M, (len(city), 2))
        self.types = [(self._plan(), int(rng.integers(len(city)))) for _ in range(TYPES)]
        past = [(traveller := self._traveller(), *self._visit(traveller)) for _ in range(PAST_TRAVELLERS)]
        self.precedents = [Precedent(traveller.plan, card.id) for traveller, card, _ in past]
        self.everyone = reduce(Population.plus, (habit for *_, habit in past), Population()).weights
        chosen = casebase.count(casebase.Finished(who, (), card.id) for who, card, _ in past).chosen
        self.remembered = replace(city.table, chosen=np.array([chosen[card.id] for card in city.cards]))

    def screens(self, dialogues: int) -> Iterator[tuple[str, int]]:
        """For each traveller, on their second search, how many screens each arm takes."""
        for _ in range(dialogues):
            traveller = self._traveller()
            last, habit = self._visit(traveller)
            outing, seed = self._outing(traveller), self.rng.integers(2**32)
            similar = {
                ranker: similar_choices(traveller.plan, self.precedents, ranker)
                for ranker in (DEFAULT, PAPER)
            }
            for name, arm in ARMS.items():
                memory = Memory(
                    choices=[(last, None)] * arm.own,
                    similar=[
                        (self.city.cards[p], weight) for p, weight in similar[arm.ranker].items() if arm.plan
                    ],
                    habit=habit if arm.own else Habit(),
                    everyone=self.everyone if arm.others else {},
                )
                table = self.remembered if arm.others else self.city.table
                seeker = replace(outing.seeker, rng=np.random.default_rng(seed))
                guide = engine(
                    arm.ranker, outing.around(table) if arm.context else table, seeker.rng.spawn(1)[0]
                )
                yield (
                    name,
                    seeker.converse(guide, Query.first(assumed=assume(memory, OPTIONS, arm.ranker)))[0],
                )

    def _plan(self) -> Plan:
        """All are for this town and have no bag, so the other aspects tell them apart."""
        day, days, adults, children, budget, age = self.rng.integers(
            [1, 1, 1, 0, 1, 1], [366, 15, 5, 3, 5, 5]
        ).tolist()
        interests = self.rng.choice(list("abcdefghijkl"), 3, replace=False).tolist()
        return Plan(0, 0, day, days, adults, children, budget, age, interests)

    def _traveller(self) -> Traveller:
        plan, favourite = self.types[self.rng.integers(TYPES)]
        own = self._plan()
        atypical = {f.name: getattr(own, f.name) for f in fields(Plan) if self.rng.random() < ATYPICAL}
        return Traveller(
            replace(plan, **atypical),
            self._like(favourite, np.ones(len(self.city))),
            MANNER.weights(self.rng),
        )

    def _like(self, favourite: int, ease: NDArray[np.float64]) -> int:
        odds = ease * np.exp(-TASTE * self.city.distances[favourite])
        return int(self.rng.choice(len(odds), p=odds / odds.sum()))

    def _outing(self, traveller: Traveller) -> Outing:
        city, rng = self.city, self.rng
        favourite, weights = traveller.favourite, traveller.weights
        if rng.random() >= self.persistence:
            favourite, weights = int(rng.integers(len(city))), MANNER.weights(rng)
        metres = np.linalg.norm(self.positions - rng.uniform(0, SIDE_M, 2), axis=1)
        target = self._like(favourite, np.exp(-metres / WALK_M) * (metres <= max(RADIUS_M, metres.min())))
        return Outing(Seeker(MANNER, weights, city, city.cards[target], city.gaps[:, :, target], rng), metres)

    def _visit(self, traveller: Traveller) -> tuple[Card, Habit]:
        """A first search, which starts from no memory: what was chosen, and what was criticised."""
        outing = self._outing(traveller)
        guide = engine(DEFAULT, outing.around(self.city.table), self.rng)
        _, query = outing.seeker.converse(guide, Query.first())
        return outing.seeker.target, Habit().after(query.criticised, alpha=OPTIONS.alpha, beta=OPTIONS.beta)
