"""Recording what a traveller does with the feed's items."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import F

from recommender.content.models import Item
from recommender.interests.models import Signal, Terms
from recommender.travellers.models import relearn

Kind = Signal.Kind
OPPOSITE: dict[str, str] = {Kind.MORE: Kind.LESS, Kind.LESS: Kind.MORE}
# Further up the page than this, an item may never have been looked at.
MOST_PASSED = 5
FLUSH_S = 30
FLUSH_ITEMS = 900


@transaction.atomic
def record(traveller_id: int, item_id: int, kind: str, passed_over: Iterable[int] = ()) -> None:
    """Saying it again changes only its time. `passed_over` are those above an opened item, from the top."""
    signals = [Signal(traveller_id=traveller_id, item_id=item_id, kind=kind)]
    if kind in OPPOSITE:
        Signal.objects.filter(traveller=traveller_id, item=item_id, kind=OPPOSITE[kind]).delete()
    if kind == Kind.OPENED and (above := [one for one in passed_over if one != item_id][-MOST_PASSED:]):
        known = Item.objects.filter(pk__in=above).order_by("pk").values_list("pk", flat=True)
        signals += [Signal(traveller_id=traveller_id, item_id=one, kind=Kind.PASSED) for one in known]
    Signal.objects.bulk_create(
        signals, update_conflicts=True, unique_fields=["traveller", "item", "kind"], update_fields=["at"]
    )
    relearn(traveller_id)


def retract(traveller_id: int, item_id: int, kind: str) -> None:
    if Signal.objects.filter(traveller=traveller_id, item=item_id, kind=kind).delete()[0]:
        relearn(traveller_id)


class Impressions:
    """Counted in memory, so that showing a page writes nothing. A worker that stops loses its last few."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.forget()

    def forget(self) -> None:
        self._seen: set[tuple[int, int]] = set()
        self._since = time.monotonic()

    def add(self, traveller_id: int | None, item_ids: Iterable[int]) -> None:
        """Reloading a page counts nothing twice before the next flush. A visitor may be a crawler."""
        if traveller_id is None:
            return
        with self._lock:
            self._seen.update((traveller_id, item) for item in item_ids)
        if len(self._seen) >= FLUSH_ITEMS or time.monotonic() - self._since >= FLUSH_S:
            self.flush()

    def flush(self) -> None:
        with self._lock:
            times = Counter(item for _traveller, item in self._seen)
            self.forget()
        items = defaultdict(list)
        for item, count in times.items():
            items[count].append(item)
        for count, ids in items.items():
            Terms.objects.filter(pk__in=ids).update(shown=F("shown") + count)


impressions = Impressions()
shown = impressions.add
