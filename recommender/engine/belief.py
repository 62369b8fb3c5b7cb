"""For each place, the probability that it is the one wanted, given all that was said."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recommender.engine.columns import Distances, Numbers
from recommender.engine.features import DISTANCE, Op, Rows, Verdict
from recommender.engine.hints import hinted
from recommender.engine.preferences import Preference
from recommender.engine.query import Query, Round
from recommender.engine.table import Table

# How often a pick or a critique is taken to be meant, rather than a slip.
MEANT = 0.85
# Where cards give a walking time, one is as often opened for being near as for what it is.
MEANT_ON_FOOT = 0.5
# A place that was on screen and passed over may have been overlooked.
PASSED_OVER = 0.07
# What is left of a place that fails a wish: one given in passing, and one stated at the start.
FAILS_WISH = 0.03
FAILS_STATED = 0.01
# How often a blank hides a value, rather than meaning that there is none.
UNRECORDED = np.float32(0.5)
# How fast the chance falls with distance from a place that the traveller wants more like.
LIKENESS = 6
# Nobody weighs a card against more others than this, however many a program asks to be shown.
MOST_RIVALS = 9
# No feature is taken to matter less than this, where the usual weight is 1.
LEAST_WEIGHT = 0.3
# Keeps long conversations clear of float32 underflow.
FLOOR = np.float32(1e-20)


@dataclass(frozen=True, eq=False)
class Hypotheses:
    """H ways in which a traveller might compare places: (H, traits) weights, and (H,) sharpness and prior."""

    weights: Distances
    sharpness: Distances
    prior: Distances


@lru_cache(maxsize=256)
def hypotheses(emphasis: tuple[float, ...]) -> Hypotheses:
    """The query's weights at four degrees of sharpness and, with half the prior, 24 drawn around them."""
    centre = np.array(emphasis) / sum(emphasis)
    # A fixed seed: every worker has to replay a conversation to the same screen.
    drawn = np.random.default_rng(0).dirichlet(0.5 * len(centre) * centre, 24)
    return Hypotheses(
        weights=np.vstack([centre] * 4 + [drawn]).astype(np.float32),
        sharpness=np.array([10, 50, 100, 200] + [50] * 24, dtype=np.float32),
        prior=np.array([0.1, 0.1, 0.2, 0.1] + [0.5 / 24] * 24, dtype=np.float32),
    )


@dataclass(frozen=True, eq=False)
class Belief:
    """P(hypothesis h, place t) is proportional to joint[h, t] * common[t].

    `joint` is (H, n), or (H, 1) until a card has been picked; `common` is (n,).
    """

    table: Table
    hypotheses: Hypotheses
    joint: Distances
    common: NDArray[np.float64]
    # (n,) the part of it that is this traveller's alone: where they are, their history and what they stated.
    circumstances: NDArray[np.float64]

    @classmethod
    def first(cls, table: Table, query: Query) -> Self:
        emphasis = query.emphasis(table.features)
        # Rounded, so that travellers with much the same weights share their hypotheses.
        centre = tuple(round(max(emphasis[c.feature.name], LEAST_WEIGHT), 1) for c in table.traits)
        ways = hypotheses(centre or (1,))
        common = hinted(table, query.assumed) if query.assumed else table.appeal
        for preference in query.stated:
            common = common * _plain_likelihood(table, preference, FAILS_STATED)
        return cls(table, ways, ways.prior[:, None], common * table.popularity, common)

    def after(self, past: Round) -> Self:
        table, joint, common = self.table, self.joint, self.common.copy()
        shown = table.rows_of(past.shown)
        picked = shown[table.ids[shown] == past.card.id] if past.card and past.picked else shown[:0]
        common[shown] *= PASSED_OVER
        critique = past.critique
        if len(picked):
            # Insisting on something that the card has is no complaint against it.
            approved = critique and table.judge(critique).met[picked[0]]
            common[picked] *= 1 / PASSED_OVER if approved else PASSED_OVER
        if len(picked) and table.traits:
            distances = table.between(np.concatenate([picked, shown[shown != picked][:MOST_RIVALS]]))
            likelihood = self._pick_likelihood(distances)
            names = [column.feature.name for column in table.traits]
            if critique and critique.feature in names:
                trait = names.index(critique.feature)
                likelihood *= self._critique_likelihood(distances[:, 0], picked, trait, critique)
                critique = None
            likelihood *= joint
            likelihood *= 1 / likelihood.max()
            joint = np.maximum(likelihood, FLOOR, out=likelihood)
        if critique:
            common *= _plain_likelihood(table, critique, FAILS_WISH)
        common = np.maximum(common / common.max(initial=1e-300), 1e-200)
        return type(self)(table, self.hypotheses, joint, common, self.circumstances)

    @cached_property
    def chances(self) -> NDArray[np.float64]:
        """(n,), up to a factor."""
        return self.joint.sum(axis=0) * self.common

    def weights(self, rows: Rows) -> Distances:
        """(traits,): the expected weights, if the place wanted is drawn from `rows`."""
        joint = self.joint[:, rows] if self.joint.shape[1] > 1 else self.joint
        return (joint / joint.sum(axis=0)).mean(axis=1) @ self.hypotheses.weights

    def _pick_likelihood(self, distances: Distances) -> Distances:
        """(H, n): MEANT * softmax over cards(-sharpness * D(card, t)), plus the chance of a random pick.

        distances: (traits, cards, n), the picked card first.
        """
        meant = MEANT_ON_FOOT if DISTANCE in self.table.columns else MEANT
        traits, cards, places = distances.shape
        ways = self.hypotheses
        leads = distances[:, :1] - distances[:, 1:]
        rivals = (ways.sharpness[:, None] * ways.weights) @ leads.reshape(traits, -1)
        # Infinite odds against a pick are a likelihood of zero, which is right.
        with np.errstate(over="ignore"):
            odds = np.exp(rivals, out=rivals).reshape(len(rivals), cards - 1, places).sum(axis=1)
        return np.float32(meant) / (odds + 1) + np.float32((1 - meant) / cards)

    def _critique_likelihood(
        self, gaps: Distances, card: Rows, trait: int, critique: Preference
    ) -> Distances:
        """(H, n): travellers mostly criticise the feature in which the card is furthest from what they want.

        gaps: (traits, n) distances from the card. With m of them not zero, v ways to word the critique and
        V critiques in all: MEANT * [t meets it] * (0.7 * w_f d_f / sum(w d) + 0.3 / m) / v + noise / V.
        """
        column, weights = self.table.traits[trait], self.hypotheses.weights
        verdict = self.table.judge(critique)
        if isinstance(column, Numbers):
            meets, possible = verdict.met.astype(np.float32), 2
        else:
            wordings = column.differences(card)
            meets = np.divide(critique.admits(verdict), np.maximum(wordings, 1), dtype=np.float32)
            possible = len(column.has.vocabulary)
        # Nobody criticises a number that the card does not give.
        gaps = gaps.copy()
        for row, other in enumerate(self.table.traits):
            if isinstance(other, Numbers) and other.blank[card[0]]:
                gaps[row] = 0
        share = weights[:, trait, None] * (0.7 * gaps[trait])
        share /= weights @ gaps + np.float32(1e-9)
        share += np.float32(0.3) / np.maximum((gaps > 0).sum(axis=0, dtype=np.float32), 1)
        hidden = UNRECORDED * verdict.unknown
        share *= MEANT * meets * (1 - hidden)
        if verdict.unknown.any():
            maybe = share @ verdict.met.astype(np.float32) / _peers(verdict, column.feature.volunteered)
            share += maybe[:, None] * hidden
        return share + np.float32((1 - MEANT) / (len(gaps) * possible))


def _plain_likelihood(table: Table, preference: Preference, failing: float) -> NDArray[np.float64]:
    """(n,): for a preference that says nothing about how the traveller compares places."""
    verdict = table.judge(preference)
    column = table.columns.get(preference.feature or "")
    maybe = np.count_nonzero(verdict.met) / _peers(verdict, bool(column and column.feature.volunteered))
    likelihood = failing + verdict.met + maybe * verdict.unknown
    if preference.op is Op.LIKE:
        likelihood *= np.exp(-LIKENESS * table.distance_to(preference.value.values))
    return likelihood


def _peers(verdict: Verdict, volunteered: bool) -> int:
    """Unknown is "maybe": such a place gets the mean likelihood over this many others.

    Volunteered facts are mostly recorded when true, so there the places that say nothing count too.
    """
    return max(len(verdict.met) - (0 if volunteered else int(np.count_nonzero(verdict.unknown))), 1)
