"""Sitting the user test: two rounds of ratings, each of items that a worker picks."""

from django.db import transaction
from django.db.models import QuerySet

from recommender.studies.models import Rating, Sitting

POPULAR_ITEMS, ITEMS_A_METHOD = 20, 5
# With fewer in a domain, the methods would have little to choose from.
FEWEST_ITEMS = 2 * POPULAR_ITEMS


def someone_waits() -> bool:
    return Sitting.objects.filter(waiting=True).exists()


def asked(sitting: Sitting) -> QuerySet[Rating]:
    """This round's items in order, without any that have since been hidden or deleted."""
    return sitting.ratings.filter(round=sitting.round, item__hidden=False).order_by("position")


@transaction.atomic
def rate(sitting: Sitting, *, round: int, position: int, score: int) -> None:
    """A rating can be changed until its round is over. After that, a late copy of a tap does nothing."""
    if round == sitting.round:
        asked(sitting).filter(position=position).update(score=score)
        move_on(sitting)


def move_on(sitting: Sitting) -> None:
    """To the next round, if nothing is left of this one."""
    if sitting.waiting or sitting.round == Sitting.Round.DONE or asked(sitting).filter(score=None).exists():
        return
    following = sitting.round + 1
    # Of two last taps, only one finds the round as it was.
    unmoved = Sitting.objects.filter(pk=sitting.pk, round=sitting.round)
    unmoved.update(round=following, waiting=following != Sitting.Round.DONE)
    sitting.refresh_from_db()
