"""Bringing a change of standing needs to the searches that are under way."""

from recommender.cases.models import Turn
from recommender.catalogue.schema import current_version, load_schema
from recommender.engine.initialisation import needs_for
from recommender.travellers.models import Traveller


def renew_needs(traveller: Traveller) -> None:
    """The start is rewritten, because Back and undo would lead past a move that was appended."""
    specs = load_schema(current_version().schema).specs
    starts = Turn.objects.filter(case__traveller=traveller, case__closed=False, cycle=1)
    for case, kind, move in starts.values_list("case", "case__kind", "move"):
        needs = [need.stored for need in needs_for(specs[kind].values(), traveller.needs)]
        if needs != move["needs"]:
            move |= {"needs": needs, "needs_changed_after": Turn.objects.filter(case=case).count()}
            starts.filter(case=case).update(move=move)
