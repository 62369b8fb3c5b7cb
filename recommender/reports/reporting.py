"""A traveller's side of a report. It changes nothing for anyone else."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from recommender.catalogue.builtin import PRICE_BANDS
from recommender.catalogue.models import Place
from recommender.prepared import Prepared
from recommender.reports.models import Report, Review, Subject
from recommender.travellers.models import Traveller

MOST_A_DAY = 50
# Saying the same again sooner than this does not bring a reviewed report back.
SETTLED = timedelta(days=30)

_closed = Prepared(
    lambda token_hash: (
        Report.objects.filter(traveller__token_hash=token_hash, subject=Subject.CLOSED.value)
        .order_by("place")
        .values_list("place")
    ),
    str,
)


def reported_closed(token_hash: str) -> list[int]:
    """The places that a traveller is no longer shown, whatever an operator has decided."""
    return [place for (place,) in _closed(token_hash)]


@transaction.atomic
def report(traveller: Traveller, place_id: int, subject: str, price: int | None = None) -> Report:
    """A traveller has one report for each place and subject; a new price replaces their last."""
    if (price not in PRICE_BANDS) if subject == Subject.PRICE else (price is not None):
        raise ValidationError({"price": _("Give a band from 1 to 4 with a price report, and only then.")})
    if not (0 < place_id < 2**63 and Place.objects.venues().filter(pk=place_id).exists()):
        raise ValidationError({"place": _("There is no such place.")})
    _lock(traveller)
    now, before = timezone.now(), traveller.reports.filter(place=place_id, subject=subject).first()
    if before and before.price == price and now - before.made_at < SETTLED:
        return before
    if not before and traveller.reports.filter(made_at__gt=now - timedelta(days=1)).count() >= MOST_A_DAY:
        raise ValidationError({"place": _("You can make %s reports a day. Try tomorrow.") % MOST_A_DAY})
    said = {"price": price, "review": Review.WAITING, "made_at": now}
    made = traveller.reports.update_or_create(place_id=place_id, subject=subject, defaults=said)[0]
    renew_left_out(traveller)
    return made


@transaction.atomic
def withdraw(traveller: Traveller, report_id: int) -> bool:
    """False if they have no such report. What an operator has accepted stays."""
    _lock(traveller)
    found = traveller.reports.filter(pk=report_id).delete()[0]
    renew_left_out(traveller)
    return bool(found)


def renew_left_out(traveller: Traveller) -> None:
    """Bring the searches that are under way into line."""
    traveller.cases.filter(closed=False).update(left_out=reported_closed(traveller.token_hash))


def _lock(traveller: Traveller) -> None:
    # Two tabs would otherwise each write a list that lacks the other's place.
    list(Traveller.objects.select_for_update(no_key=True).filter(pk=traveller.pk).values_list("pk"))
