"""An event's dates in words."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.dates import MONTHS_3, WEEKDAYS_ABBR
from django.utils.translation import gettext as _

from recommender.catalogue.events.dates import Date, Shape
from recommender.catalogue.habits import Habits
from recommender.catalogue.listings import DAY, minute_of, moment_of

EVENING = time(18)


@dataclass(frozen=True)
class DateWording:
    """For a venue's zone. "Today" is by the real clock, whatever time a search is for."""

    habits: Habits
    zone: str

    @property
    def today(self) -> date:
        return timezone.now().astimezone(ZoneInfo(self.zone)).date()

    def plain_day(self, day: date) -> str:
        text = f"{WEEKDAYS_ABBR[day.weekday()]} {day.day} {MONTHS_3[day.month].title()}"
        return text if -30 < (day - self.today).days < 300 else f"{text} {day.year}"

    def day(self, day: date) -> str:
        ahead = (day - self.today).days
        return _("Today") if ahead == 0 else _("Tomorrow") if ahead == 1 else self.plain_day(day)

    def clock(self, moment: datetime) -> str:
        return _("midnight") if moment.time() == time() else self.habits.clock(moment)

    def _eve(self, minute: float) -> datetime:
        """Midnight goes with the evening before it."""
        moment = moment_of(minute, self.zone)
        return moment - timedelta(minutes=moment.time() == time())

    def moment(self, minute: float, *, lower: bool = False) -> str:
        """Like "Tonight 21:00"."""
        moment, evening = moment_of(minute, self.zone), self._eve(minute)
        tonight = evening.date() == self.today and evening.time() >= EVENING
        day = _("Tonight") if tonight else self.day(evening.date())
        return f"{day.lower() if lower and day.isalpha() else day} {self.clock(moment)}"

    def days(self, when: Date) -> tuple[date, date]:
        return moment_of(when.start, self.zone).date(), moment_of(when.end - 1, self.zone).date()

    def brief(self, when: Date, arrival: int) -> str:
        """For a card, of a date that is not over on arrival."""
        first, last = self.days(when)
        if when.shape == Shape.ALL_DAY:
            if when.start > arrival:
                text = _("%s, all day") if first == last else _("From %s, all day")
                return text % (self.day(first) if first == last else self.plain_day(first))
            if last > moment_of(arrival, self.zone).date():
                return _("All day, till %s") % self.plain_day(last)
            return _("All day") if last == self.today else _("%s, all day") % self.day(last)
        on_now = when.start <= minute_of(timezone.now()) < when.end
        if when.start > arrival or (not on_now and when.end - when.start < DAY):
            return self.moment(when.start)
        if when.shape == Shape.OPEN_ENDED:
            return _("On since %s") % self.clock(moment_of(when.start, self.zone))
        if when.end - arrival >= DAY:
            return _("On till %s") % self.plain_day(last)
        return _("On till %s") % self.clock(moment_of(when.end, self.zone))

    def full(self, when: Date) -> tuple[str, str]:
        """The day and the times, in words that stay true."""
        first, last = self.days(when)
        start, end = (self.clock(moment_of(minute, self.zone)) for minute in (when.start, when.end))
        if when.shape == Shape.ALL_DAY:
            times = _("All day") if first == last else _("All day, till %s") % self.plain_day(last)
        elif when.shape == Shape.OPEN_ENDED:
            times = _("from %s") % start
        elif when.end - when.start < DAY:
            times = f"{start}–{end}"
        else:
            times = _("%(first)s to %(last)s") % {"first": start, "last": f"{self.plain_day(last)} {end}"}
        return self.plain_day(first if when.shape == Shape.ALL_DAY else self._eve(when.start).date()), times
