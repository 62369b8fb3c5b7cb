"""Times as travellers and programs give them."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from recommender.catalogue.listings import Spot, minute_of

YEARS = range(2000, 2101)
MINUTES = range(*(minute_of(datetime(year, 1, 1, tzinfo=UTC)) for year in (YEARS.start, YEARS.stop)))


def parse_time(text: str) -> datetime:
    """An ISO 8601 day and time, with or without an offset."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        moment = None
    # A day alone would be read as midnight, when nearly everything is closed.
    if moment is None or len(text.strip()) <= len("2027-05-13"):
        raise ValidationError(_("Give a day and a time, like 2027-05-13T19:35."))
    if moment.year not in YEARS:
        raise ValidationError(
            _("Give a year from %(first)s to %(last)s.") % {"first": YEARS[0], "last": YEARS[-1]}
        )
    return moment


def minute_at(moment: datetime, spot: Spot) -> int:
    """The epoch minute of a time; one with no offset is local time at the spot."""
    return minute_of(moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(spot.zone)))
