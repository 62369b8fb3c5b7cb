"""Ways out of musts that leave too little. None is ever taken without being asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.engine.features import Mask, Op
from recommender.engine.preferences import Preference
from recommender.engine.table import Table


@dataclass(frozen=True, eq=False)
class Opening:
    """The places that giving way on some musts would let in."""

    musts: list[Preference]
    places: Mask


def smallest_drops(table: Table, musts: Sequence[Preference], most: int = 3) -> list[Opening]:
    """The smallest sets of musts whose dropping lets any place in, the one that opens most first.

    Standing needs are in no set, and a place that fails one is never let in.
    """
    allowed = table.matching(must for must in musts if must.standing)
    musts = [must for must in musts if not must.standing]
    if not musts or not allowed.any():
        return []
    fails = np.array([~must.admits(table.judge(must)) for must in musts])
    broken = np.where(allowed, fails.sum(axis=0), len(musts) + 1)
    sets, counts = np.unique(fails[:, broken == broken.min()], axis=1, return_counts=True)
    return [
        Opening(
            [must for must, dropped in zip(musts, sets[:, best], strict=True) if dropped],
            (fails == sets[:, best, None]).all(axis=0) & allowed,
        )
        for best in np.argsort(-counts, kind="stable")[:most]
    ]


def held_back(table: Table, musts: Sequence[Preference]) -> list[Opening]:
    """For each must, the places that it alone keeps out, and only for lack of evidence."""
    openings = [
        Opening(
            [must], table.judge(must).unknown & table.matching(other for other in musts if other is not must)
        )
        for must in musts
        if not must.include_unknown and must.op is not Op.WITHOUT
    ]
    return [opening for opening in openings if opening.places.any()]
