"""The interests that travellers set themselves. They act on the next page, and no training undoes them."""

from collections.abc import Collection, Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from recommender.interests import editions
from recommender.interests.levels import HIGHEST, KEEN, LOWEST, PICKED
from recommender.interests.taste import inherited
from recommender.plans.interests import Interests
from recommender.travellers.models import Traveller


def check(levels: Mapping[str, int | None]) -> None:
    known = [segment.slug for segment in Interests().live]
    if not set(levels) <= set(known):
        raise ValidationError(
            {"interests": _("There is no such interest. There are: %s.") % ", ".join(known)}
        )
    if any(level is not None and not LOWEST <= level <= HIGHEST for level in levels.values()):
        message = _("A level is from %(lowest)s to %(highest)s.") % {"lowest": LOWEST, "highest": HIGHEST}
        raise ValidationError({"interests": message})


@transaction.atomic
def set_levels(traveller: Traveller, levels: Mapping[str, int | None]) -> None:
    """None leaves an interest to be learned. The others stay, as another tab may have set them."""
    check(levels)
    wanted = {**_stated(traveller), **levels}
    traveller.interests = {slug: level for slug, level in wanted.items() if level is not None}
    traveller.save(update_fields=["interests"])


@transaction.atomic
def pick(traveller: Traveller, slugs: Collection[str]) -> None:
    """Make these the picked ones. Those that stay picked keep their level, and so do those set low."""
    before = picked(_stated(traveller))
    set_levels(traveller, dict.fromkeys(before - set(slugs)) | dict.fromkeys(set(slugs) - before, PICKED))


def picked(stated: Mapping[str, int]) -> set[str]:
    return {slug for slug, level in stated.items() if level >= KEEN}


def _stated(traveller: Traveller) -> dict[str, int]:
    traveller.refresh_from_db(from_queryset=Traveller.objects.select_for_update(no_key=True))
    return inherited(traveller.interests, editions.current())
