"""Split a respelled value into rules. Every character must find a place, or nothing is understood."""

import re
from functools import lru_cache

from .clock import TIMES, Times, read_times, shows_24_hour_clock
from .rules import ADD, ANY_DAY, CLOSED, FALLBACK, OPEN, OVERRIDE, UNKNOWN, NotUnderstood, Rule
from .selectors import DATES, DAYS, WEEKS, read_dates, read_days, read_weeks
from .spelling import COMMENT

_GAP = "[ :]*+"
_STATE = "off|open|unknown"
_RULE = re.compile(
    rf"(?:(?P<lead>{_STATE}){_GAP}(?=[A-Z\d]))?"
    rf"(?:(?P<dates>{DATES}){_GAP})?(?:(?P<weeks>{WEEKS}){_GAP})?"
    rf"(?:(?P<days>{DAYS})(?:-(?=\d|off))?{_GAP})?"
    rf"(?:open (?=\d))?(?:(?P<times>{TIMES}){_GAP})?"
    rf"(?:(?P<state>{_STATE}){_GAP})?(?P<comment>{COMMENT})?"
    r"(?P<joint>[ ,./|]*+)"
)
_STATES = {"off": CLOSED, "unknown": UNKNOWN, "open": OPEN}


def parse(text: str, comments: list[str]) -> list[Rule]:
    surely_24_hours = shows_24_hour_clock(text)
    rules = [rule for part in text.split(";") for rule in _parse_part(part.strip(" ,."), surely_24_hours)]
    if not rules:
        raise NotUnderstood
    if comments:
        unplaced = iter(comments)
        rules = [rule._replace(comment=next(unplaced)) if rule.comment else rule for rule in rules]
    return rules


# Different places share most of their rules, so this saves both time and memory.
@lru_cache(maxsize=4096)
def _parse_part(text: str, surely_24_hours: bool) -> tuple[Rule, ...]:
    rules: list[Rule] = []
    position, joint = 0, OVERRIDE
    while position < len(text):
        found = _RULE.match(text, position)
        if not found or found.start("joint") == position or (found["lead"] and found["state"]):
            raise NotUnderstood
        if found["lead"] == "off" and found["days"] and found["times"]:
            raise NotUnderstood  # "closed Mo, Tu-Su 10:00-18:00"
        if position and text[position - 1] == " " and joint == ADD:
            _check_complete(found)
        position = found.end()
        times = read_times(found["times"], surely_24_hours) if found["times"] else Times()
        stated = found["lead"] or found["state"]
        rule = Rule(
            joint,
            read_dates(found["dates"]) if found["dates"] else (),
            read_weeks(found["weeks"]) if found["weeks"] else "",
            read_days(found["days"]) if found["days"] else ANY_DAY,
            times.sure,
            _STATES[stated] if stated else UNKNOWN if found["comment"] else OPEN,
            found["comment"] or "",
        )
        joint = FALLBACK if "||" in found["joint"] else ADD
        if position < len(text) and joint == ADD:
            _check_boundary(found)
        rules.append(rule)
        if times.doubtful:
            rules.append(rule._replace(joint=ADD, spans=times.doubtful, state=UNKNOWN, comment=""))
    return tuple(rules)


def _check_complete(found: re.Match[str]) -> None:
    if not (found["times"] or found["state"] or found["lead"] or found["comment"]):
        raise NotUnderstood


def _check_boundary(found: re.Match[str]) -> None:
    """Refuse to start a new rule where the words that follow may belong to this one."""
    _check_complete(found)
    unmarked = not found["joint"].strip()
    # In "10:00-18:00 Mo-Fr" the days come last, and in "Mo-Fr 10:00-18:00 closed Su" the state comes first.
    selected = found["dates"] or found["weeks"] or found["days"]
    if unmarked and (not selected or found["comment"] or (found["times"] and found["state"])):
        raise NotUnderstood
