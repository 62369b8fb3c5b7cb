"""Read ranges of clock times, in the many ways they are written."""

import re
from functools import lru_cache
from typing import NamedTuple

from .patterns import list_of
from .rules import DAY, NOON, NotUnderstood, Span

_EVENT = "(?:sunrise|sunset|dawn|dusk)"
_CLOCK = r"(?:\d\d?[:.]\d\d|\d{1,4})(?!\d)(?: [ap]m)?"
_MOMENT = rf"(?:{_CLOCK}|{_EVENT}|\( ?{_EVENT} ?[-+] ?\d\d:\d\d ?\))"
_RANGE = re.compile(
    rf"({_MOMENT})(?:(?:-:?|(?<=:\d\d)[/:](?=\d\d:\d\d))({_MOMENT})( ?\+(?! ?\d))?|( ?\+|-(?=[,;]|$)))"
)
TIMES = list_of(_RANGE, r"[,/ ]| ?\+ ?")

_PARTS = re.compile(r"(\d\d?)[:.]?(\d\d)?(?: ([ap])m)?")
_SUN_PARTS = re.compile(rf"({_EVENT})(?: ?([-+]) ?(\d\d):(\d\d))?")


class Times(NamedTuple):
    sure: tuple[Span, ...] = ()
    doubtful: tuple[Span, ...] = ()  # open under one reading of the text and closed under another


class _Moment(NamedTuple):
    minutes: int
    event: str = ""
    half: str = ""  # "a" or "p"
    bare: bool = False  # "5", unlike "05" or "5:00"
    unpadded: bool = False  # "5" or "5:00", unlike "05:00"


def shows_24_hour_clock(text: str) -> bool:
    return bool(re.search(r"(?<![\d:.])(?:1[3-9]|2\d)(?!\d)|-0[0-2]", text))


@lru_cache(maxsize=4096)
def read_times(text: str, surely_24_hours: bool) -> Times:
    """Read a match of TIMES."""
    sure: list[Span] = []
    doubtful: list[Span] = []
    for first, last, plus, _ in _RANGE.findall(text):
        start = _moment(first)
        end = _moment(last) if last else start
        if start.event or end.event:
            sure.append(Span(_on_dial(start), _on_dial(end), bool(plus or not last), start.event, end.event))
            continue
        if not last:
            opens = _opening(_on_dial(start))
            sure.append(Span(opens, opens, open_end=True))
            continue
        opens, closes = _opening(_start_on_dial(start, end)), _on_dial(end)
        if (opens, closes) == (0, DAY - 1):
            closes = DAY
        if closes <= opens:
            closes += DAY
        if closes <= opens:
            raise NotUnderstood
        if start.half == "a" and opens < 60 and end.half == "p" and closes > NOON + opens:
            # "12am-11pm" is more often meant from noon than from midnight.
            doubtful.append(Span(opens, NOON + opens))
            opens += NOON
        elif not end.half and _may_end_after_noon(opens, closes, end, surely_24_hours):
            doubtful.append(Span(closes - NOON, closes))
            closes -= NOON
        elif not (end.half or surely_24_hours) and _may_start_after_noon(opens, start, sure):
            raise NotUnderstood
        sure.append(Span(opens, closes, bool(plus)))
    return Times(tuple(sure), tuple(doubtful))


def _may_end_after_noon(opens: int, closes: int, end: _Moment, surely_24_hours: bool) -> bool:
    """Whether "9-5" or "12:00-10:00" may be a day's hours on a 12-hour dial, and no night's."""
    if not (6 * 60 <= opens < 13 * 60 and DAY + 60 <= closes <= DAY + NOON):
        return False
    if end.minutes >= 8 * 60:
        return True
    odd_for_a_night = end.minutes >= 4 * 60 and (end.unpadded or closes - opens >= 20 * 60)
    return not surely_24_hours and (end.bare or odd_for_a_night)


def _may_start_after_noon(opens: int, start: _Moment, earlier: list[Span]) -> bool:
    """Whether "5-10", or the second range of "9:00-12:00,2:00-6:00", may mean the afternoon."""
    out_of_order = bool(earlier) and opens < earlier[-1].start
    odd_for_a_morning = (start.bare and opens < 6 * 60) or (start.unpadded and opens < 4 * 60)
    return 60 <= opens < 8 * 60 and (out_of_order or odd_for_a_morning)


def _moment(text: str) -> _Moment:
    if sun := _SUN_PARTS.search(text):
        event, sign, hours, minutes = sun.groups("0")
        return _Moment((int(hours) * 60 + int(minutes)) * (-1 if sign == "-" else 1), event)
    parts = _PARTS.fullmatch(text)
    if not parts:
        raise NotUnderstood
    hours, minutes, half = parts.groups("")
    total = int(hours) * 60 + int(minutes or 0)
    if int(minutes or 0) > 59 or total > 2 * DAY or (half == "a" and int(hours) > 12):
        raise NotUnderstood
    return _Moment(total, half=half, bare=len(text) == 1, unpadded=len(hours) == 1)


def _on_dial(moment: _Moment) -> int:
    if not moment.half or moment.minutes >= 13 * 60:
        return moment.minutes
    return moment.minutes % NOON + NOON * (moment.half == "p")


def _start_on_dial(start: _Moment, end: _Moment) -> int:
    if end.half and not start.half and 60 <= start.minutes < 13 * 60:
        # "5-10pm" starts at 17:00, "11-3pm" at 11:00 and "6-1am" at 18:00: the shorter reading.
        morning = start.minutes % NOON
        return min(morning, morning + NOON, key=lambda opens: (_on_dial(end) - opens - 1) % DAY)
    return _on_dial(start)


def _opening(minutes: int) -> int:
    if minutes > DAY:
        raise NotUnderstood
    return minutes
