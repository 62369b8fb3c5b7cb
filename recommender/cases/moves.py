"""Moves as they are stored, and the state that a case's turns replay to.

A move is a JSON object whose "do" is start, critique, more, relax, refresh, undo, select or quit. It holds
all that replaying needs, the criticised card's values too, so later edits to places never change a case.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from recommender.cases.models import Status
from recommender.engine.assumptions import Assumption
from recommender.engine.casebase import steps_of
from recommender.engine.features import Card
from recommender.engine.preferences import Preference
from recommender.engine.query import Query

Move = dict[str, Any]


def start(query: Query, *, radius_m: int, at: int | None, purpose: Any) -> Move:
    return {
        "do": "start",
        "stated": [preference.stored for preference in query.stated],
        "assumed": [assumption.stored for assumption in query.assumed],
        "needs": [need.stored for need in query.needs],
        "gamma": query.gamma,
        "stated_only": query.stated_only,
        "radius_m": radius_m,
        "at": at,
        "purpose": purpose,
    }


def critique(card: Card, said: Preference, *, picked: bool) -> Move:
    return {"do": "critique", "card": vars(card), "critique": said.stored, "picked": picked}


@dataclass(frozen=True)
class State:
    """Where a conversation stands at one cycle."""

    query: Query
    radius_m: int
    # The epoch minute asked for; None for "now", which moves with the clock.
    at: int | None
    status: Status = Status.OPEN
    k: int = 0
    shown: tuple[int, ...] = ()
    # What undo goes back to.
    before: "State | None" = None
    # Its cards were chosen under other standing needs.
    outdated: bool = False

    @classmethod
    def first(cls, move: Move) -> Self:
        query = Query.first(
            map(Preference.restore, move["stated"]),
            assumed=map(Assumption.restore, move["assumed"]),
            needs=map(Preference.restore, move["needs"]),
            gamma=move["gamma"],
            stated_only=move["stated_only"],
        )
        return cls(query, move["radius_m"], move["at"])

    def after(self, move: Move) -> "State":
        """The state that a move leads to. Its cards are still to be chosen, unless it has `shown`."""
        query, radius_m, at = self.query, self.radius_m, self.at
        match move["do"]:
            case "refresh":
                return self
            case "undo":
                return self.before or self
            case "select":
                return replace(self, status=Status.SELECTED, shown=(move["place"],), before=self)
            case "quit":
                return replace(self, status=Status.QUIT, shown=(), before=self)
            case "critique":
                said = Preference.restore(move["critique"])
                query = query.criticise(self.shown, Card(**move["card"]), said, picked=move["picked"])
            case "more":
                query = query.more(self.shown)
            case "relax":
                query = query.drop(move["drop"]) if move["drop"] else query
                query = query.soften(move["soften"]) if move["soften"] else query
                query = query.include_unknown(move["include_unknown"]) if move["include_unknown"] else query
                radius_m, at = move["radius_m"] or radius_m, move["at"] or at
            case other:
                raise ValueError(f"Unknown move {other!r}")
        return State(query, radius_m, at, k=self.k, before=self)

    @property
    def summary(self) -> dict[str, Any]:
        """The columns of a Case that let it be learnt from without being replayed."""
        steps = list(map(list, steps_of(self.query)))
        return {"criticised": self.query.criticised or None, "steps": steps or None}

    def showing(self, k: int, shown: Iterable[int]) -> "State":
        return State(self.query, self.radius_m, self.at, self.status, k, tuple(shown), self.before)
