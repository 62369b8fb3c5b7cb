"""The parts of an opening-hours value, and their strict spelling."""

from typing import NamedTuple

CLOSED, UNKNOWN, OPEN = 0, 1, 2

DAY = 24 * 60
NOON = DAY // 2
WEEKDAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
EVERY_DAY = 0b1111111
WEEKEND = 0b1100000

MAX_RULES = 120

OVERRIDE, ADD, FALLBACK = "; ", ", ", " || "


class NotUnderstood(ValueError):
    """The text has no reading, or more than one."""


class Span(NamedTuple):
    """Minutes from local midnight, or from a sun event where one is named. `end` may pass 24:00."""

    start: int
    end: int
    open_end: bool = False
    start_event: str = ""
    end_event: str = ""

    @property
    def follows_sun(self) -> bool:
        return bool(self.start_event or self.end_event)

    def __str__(self) -> str:
        # The syntax has no start at 24:00.
        start = _moment(self.start if self.start_event else min(self.start, DAY - 1), self.start_event)
        if self.open_end and (self.start, self.start_event) == (self.end, self.end_event):
            return f"{start}+"
        wraps = not self.follows_sun and self.end > DAY and self.end - DAY < min(self.start, DAY - 1)
        return f"{start}-{_moment(self.end - DAY * wraps, self.end_event)}{'+' * self.open_end}"


class Days(NamedTuple):
    """Days of the week and holidays. With nothing set, every day."""

    mask: int = 0  # Monday is bit 0
    nth: tuple[str, ...] = ()  # "Su[1]"
    holidays: tuple[tuple[str, int], ...] = ()  # ("PH", -1) is the eve of a public holiday
    both: bool = False  # "SH Mo-Fr": a holiday that is also one of the weekdays

    def __str__(self) -> str:
        holidays = ",".join(f"{kind} {shift:+} days" if shift else kind for kind, shift in self.holidays)
        weekdays = ",".join([*_runs(self.mask), *self.nth])
        if self.both:
            return f"{holidays} {weekdays}"
        return ",".join(filter(None, [weekdays, holidays]))


ANY_DAY = Days()


class Rule(NamedTuple):
    joint: str = OVERRIDE
    dates: tuple[str, ...] = ()  # "Apr-Oct", "Dec 24", "2027": any one of them
    weeks: str = ""
    days: Days = ANY_DAY
    spans: tuple[Span, ...] = ()
    state: int = OPEN
    comment: str = ""

    @property
    def weekly(self) -> bool:
        """Whether the day of the week alone decides if the rule applies."""
        return not (self.dates or self.weeks or self.days.nth or self.days.holidays)

    @property
    def unconditional(self) -> bool:
        return self.weekly and not self.days.mask

    def __str__(self) -> str:
        parts = [",".join(self.dates), self.weeks, str(self.days), ",".join(map(str, self.spans))]
        if self.state != OPEN or self.comment or not self.spans:
            parts.append(("off", "unknown", "open")[self.state])
        if self.comment:
            parts.append(f'"{self.comment}"')
        return " ".join(filter(None, parts))


def spell(rules: tuple[Rule, ...]) -> str:
    return str(rules[0]) + "".join(f"{rule.joint}{rule}" for rule in rules[1:])


def _moment(minutes: int, event: str) -> str:
    clock = f"{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"
    if not event:
        return clock
    return f"({event}{'-' if minutes < 0 else '+'}{clock})" if minutes else event


def _runs(mask: int) -> list[str]:
    firsts = [day for day in range(7) if (mask & ~(mask << 1)) >> day & 1]
    lasts = [day for day in range(7) if (mask & ~(mask >> 1)) >> day & 1]
    return [
        WEEKDAYS[first] if first == last else f"{WEEKDAYS[first]}-{WEEKDAYS[last]}"
        for first, last in zip(firsts, lasts, strict=True)
    ]
