"""Making one traveller of two, when a device that is linked has a past of its own."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef

from recommender.accounts.holdings import keys_to
from recommender.accounts.needs import held_by, keep_needs
from recommender.reports.reporting import renew_left_out
from recommender.travellers.models import Traveller, relearn


def merge(joining: Traveller, into: Traveller) -> None:
    """Hand over every row, need and interest. Where there can be only one, `into` keeps its own.

    The caller holds both travellers' locks.
    """
    for key in keys_to(Traveller):
        theirs, ours = (key.model._base_manager.filter(**{key.name: one}) for one in (joining, into))
        for names in _unique_with(key):
            theirs = theirs.exclude(Exists(ours.filter(**{name: OuterRef(name) for name in names})))
        theirs.update(**{key.name: into})
    keep_needs(into, [*held_by(into), *held_by(joining)])
    into.interests = joining.interests | into.interests
    into.save(update_fields=["interests"])
    relearn(into.pk)
    renew_left_out(into)
    joining.delete()


def _unique_with(key: Any) -> Iterator[set[str]]:
    """The other fields of each uniqueness rule that a key is part of."""
    options = key.model._meta
    rules = [*options.unique_together, *(rule.fields for rule in options.total_unique_constraints)]
    for names in [*rules, *[[key.name]] * key.unique]:
        if key.name in names:
            yield set(names) - {key.name}
