"""Between nights: vectors for new items, and new models for travellers who have just done something."""

from collections import defaultdict

from recommender.interests import editions, fitting, vectorising
from recommender.travellers.models import Traveller

AT_ONCE = 500


def learn() -> str:
    """Each model is fitted from all of its labels, so doing this twice counts nothing twice."""
    # Read before the labels and the editions: whatever changes later leaves a traveller due again.
    due = dict(Traveller.objects.filter(unlearnt__gt=0).order_by("?").values_list("id", "unlearnt")[:AT_ONCE])
    among = ("in", list(due))
    lessons = fitting.Lessons.read(among)
    kept_up = editions.kept_up()
    items = vectorising.catch_up(kept_up)
    for edition in kept_up if due else ():
        fitting.store(fitting.fit(edition, lessons, list(due), present=True), among, replace=True)
    by_count = defaultdict(list)
    for traveller, count in due.items():
        by_count[count].append(traveller)
    for count, travellers in by_count.items():
        Traveller.objects.filter(pk__in=travellers, unlearnt=count).update(unlearnt=0)
    return f"Travellers refitted: {len(due)}; item vectors: {items}"
