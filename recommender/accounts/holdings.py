"""Which rows are a traveller's: whatever hangs from Traveller by a chain of cascading keys."""

from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from typing import Any

from django.db import models
from django.db.models import Q, QuerySet

from recommender.travellers.models import Traveller


@dataclass(frozen=True)
class Holding:
    model: type[models.Model]
    # Lookups from the model to its traveller. There are several only where each may be null.
    paths: tuple[str, ...]

    def rows(self, traveller_id: int) -> QuerySet[Any]:
        rows = self.model._base_manager
        if len(self.paths) == 1:
            return rows.filter(**{self.paths[0]: traveller_id})
        return rows.filter(reduce(or_, (Q(pk__in=rows.filter(**{p: traveller_id})) for p in self.paths)))


def keys_to(model: type[models.Model]) -> list[Any]:
    """The foreign keys that point at a model, those with no reverse name too."""
    return [
        relation.field
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ManyToOneRel)
    ]


@cache
def holdings() -> list[Holding]:
    """Every table of travellers' rows, those nearest to Traveller first."""
    routes: dict[type[models.Model], list[list[Any]]] = {}
    chains = [[key] for key in keys_to(Traveller)]
    for chain in chains:
        key = chain[0]
        if key.remote_field.on_delete is models.CASCADE and key not in chain[1:]:
            routes.setdefault(key.model, []).append(chain)
            chains.extend([further, *chain] for further in keys_to(key.model))
    found = []
    for model, ways in routes.items():
        certain = [way for way in ways if not any(key.null for key in way)]
        found.append(Holding(model, tuple("__".join(key.name for key in way) for way in certain[:1] or ways)))
    return found
