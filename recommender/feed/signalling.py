"""A traveller's more, less, save and open, from the page and from the API."""

from collections.abc import Sequence

from django.db.models import QuerySet

from recommender.content.models import Item
from recommender.interests import signals
from recommender.interests.models import Signal
from recommender.prepared import Prepared

Kind = Signal.Kind
SIGNALS = [Kind.MORE.value, Kind.LESS.value, Kind.OPENED.value, Kind.SAVED.value]

_item = Prepared(lambda pk: Item.objects.filter(pk=pk, hidden=False).values_list("id"), int)


def give(traveller_id: int, item_id: int, signal: str, passed_over: Sequence[int] = ()) -> None:
    """An item that has just expired still takes a signal: it may be on the traveller's screen."""
    if not _item(item_id):
        raise Item.DoesNotExist
    signals.record(traveller_id, item_id, signal, passed_over)


def undo(traveller_id: int, item_id: int, signal: str) -> None:
    if _item(item_id):
        signals.retract(traveller_id, item_id, signal)


def saved_by(traveller_id: int) -> QuerySet[Signal, int]:
    """Item ids, the latest first."""
    own = Signal.objects.filter(traveller=traveller_id, kind=Kind.SAVED, item__hidden=False)
    return own.order_by("-at", "-id").values_list("item", flat=True)
