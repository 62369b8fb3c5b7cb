"""Asking for an area to be loaded, within what a shared service can bear."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from recommender.areas.grid import Square
from recommender.areas.models import Area, AreaAsk, OverpassDay, Step, Trouble
from recommender.catalogue.builtin import EVERY_KIND
from recommender.catalogue.cells import stock_around
from recommender.catalogue.listings import Spot
from recommender.catalogue.schema import Version, current_version
from recommender.jobs import queue
from recommender.travellers.models import Traveller

JOB = "load_areas"
DAILY_SHARE = 3
# If Overpass asks for a longer pause, nobody is kept waiting for it.
LONGEST_WAIT = timedelta(minutes=5)
# A spot has places if the map cells this close to it hold any.
BARE_M = 500


class NotAsked(Exception):
    """Why Overpass will not be asked."""


class OverLimit(NotAsked):
    """Asking again later may work."""


def is_bare(spot: Spot, version: Version, kind: str = "") -> bool:
    """Whether there are no places here yet of this kind, or of any, that the map could give."""
    kinds = {kind}.intersection(EVERY_KIND) if kind else set(EVERY_KIND)
    return bool(kinds) and not spot.sample and kinds.isdisjoint(stock_around(spot, BARE_M, version))


def area_at(spot: Spot) -> Area | None:
    return Area.objects.filter(pk=Square.at(spot.lat, spot.lon).number).first()


def on_offer(spot: Spot | None, version: Version, kind: str = "") -> bool:
    if not settings.ONTOUR_OVERPASS_URL:
        return False
    return spot is None or (is_bare(spot, version, kind) and not ((area := area_at(spot)) and area.fresh))


def today() -> OverpassDay:
    """Today's count, locked until the transaction ends."""
    return OverpassDay.objects.select_for_update().get_or_create(day=timezone.now().date())[0]


def pause() -> timedelta:
    """How much longer Overpass is to be left alone."""
    now = timezone.now()
    return max(OverpassDay.objects.aggregate(last=Max("quiet_until"))["last"] or now, now) - now


def ask_as(traveller: Traveller, spot: Spot, kind: str = "") -> Area | None:
    """The area around a traveller, on its way unless it is stored. None where there are places already."""
    with transaction.atomic():
        day = today().day
        if (area := area_at(spot)) and area.fresh:
            return area
        if not (area and area.under_way):
            if not is_bare(spot, current_version(), kind):
                return None
            AreaAsk.objects.filter(day__lt=day).delete()
            if settings.ONTOUR_RATE_LIMITS and traveller.area_asks.count() >= DAILY_SHARE:
                raise OverLimit(_("You have asked for %s areas today. Try again tomorrow.") % DAILY_SHARE)
            AreaAsk.objects.create(traveller=traveller, day=day)
        area = ask(Square.at(spot.lat, spot.lon))
        queue.enqueue(JOB)
    return area


@transaction.atomic
def ask(square: Square, *, force_retire: bool = False) -> Area:
    """Put an area in line, however lately it was loaded. The caller sees to it that the job runs."""
    if not settings.ONTOUR_OVERPASS_URL:
        raise NotAsked(Trouble.OFF.label)
    sent = today().requests
    area = Area.objects.filter(pk=square.number).first()
    if area and area.under_way:
        return area
    if sent + Area.objects.filter(step=Step.WAITING).count() >= settings.ONTOUR_OVERPASS_PER_DAY:
        raise OverLimit(Trouble.CAPPED.label)
    if (wait := pause()) > LONGEST_WAIT:
        minutes = wait // timedelta(minutes=1) + 1
        raise OverLimit(_("OpenStreetMap’s server has asked for a rest. Try again in %s minutes.") % minutes)
    asked = {"step": Step.WAITING, "asked_at": timezone.now(), "tries": 0, "force_retire": force_retire}
    return Area.objects.update_or_create(pk=square.number, defaults=asked | {"trouble": "", "detail": ""})[0]
