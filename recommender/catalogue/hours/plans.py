"""Apply rules to one day.

A day's plan holds the periods that start on it, however far they run into the night. So a rule for
Saturday replaces Saturday's periods and leaves Friday night alone.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise

from .rules import CLOSED, DAY, FALLBACK, OPEN, OVERRIDE, Rule, Span

# In order of strength. SHUT is a stated closure; ENDLESS is open, with no closing time stated.
NOTHING, SHUT, MAYBE, ENDLESS, SURE = range(5)

# (start, end, mark), sorted and disjoint.
Plan = tuple[tuple[int, int, int], ...]

OPEN_END_TRUSTED = 4 * 60
WHOLLY_UNKNOWN: Plan = ((0, DAY, MAYBE),)


@lru_cache(maxsize=8192)
def plan_of(rules: tuple[Rule, ...]) -> Plan:
    """The plan of a day to which all these rules apply. Their spans must be clock times."""
    plan: Plan = ()
    day_off = False
    for rule in rules:
        if rule.joint == FALLBACK:
            if not day_off and rule.state != CLOSED:
                plan = combine(plan, _periods(rule), lambda old, new: old or new)
        elif rule.state == CLOSED and not rule.spans:
            plan, day_off = (), True
        elif rule.state == OPEN and not rule.spans:
            # "PH open" and "Tu-Su" name days on which the door opens, not days on which it never shuts.
            plan, day_off = plan or WHOLLY_UNKNOWN, False
        elif rule.joint == OVERRIDE and rule.state != CLOSED:
            plan, day_off = _periods(rule), False
        else:
            plan = combine(plan, _periods(rule), lambda old, new: new or old)
    return plan


def combine(one: Plan, other: Plan, pick: Callable[[int, int], int]) -> Plan:
    """Lay two plans over each other; `pick` chooses between their marks wherever either has one."""
    edges = sorted({edge for start, end, _ in one + other for edge in (start, end)})
    periods: list[tuple[int, int, int]] = []
    for (start, end), old, new in zip(
        pairwise(edges), _marks(one, edges), _marks(other, edges), strict=False
    ):
        if mark := pick(old, new):
            if periods and periods[-1][1:] == (start, mark):
                start = periods.pop()[0]
            periods.append((start, end, mark))
    return tuple(periods)


def agreed(one: int, other: int) -> int:
    """What can be said when either of two marks may be the true one."""
    return max(min(one, other), MAYBE) if max(one, other) >= MAYBE else min(one, other)


def _marks(plan: Plan, edges: list[int]) -> Iterable[int]:
    n = 0
    for edge in edges:
        while n < len(plan) and plan[n][1] <= edge:
            n += 1
        yield plan[n][2] if n < len(plan) and plan[n][0] <= edge else NOTHING


def _periods(rule: Rule) -> Plan:
    if not rule.spans:
        return WHOLLY_UNKNOWN
    plan: Plan = ()
    for span in rule.spans:
        periods = _span_periods(span, (SHUT, MAYBE, SURE)[rule.state])
        apart = not (plan and periods) or plan[-1][1] < periods[0][0]
        plan = plan + periods if apart else combine(plan, periods, max)
    return plan


def _span_periods(span: Span, mark: int) -> Plan:
    start, end = span.start, span.end
    if not span.open_end:
        return ((start, end, mark),) if start < end else ()
    # A place with no closing time may be open until midnight; an evening place, until the morning.
    latest = DAY if end < 17 * 60 else min(end + (10 if end < 22 * 60 else 8) * 60, 2 * DAY)
    if start == end:
        end, mark = start + OPEN_END_TRUSTED, min(mark, ENDLESS)
    periods = (start, end, mark), (end, latest, min(mark, MAYBE))
    return tuple(period for period in periods if period[0] < period[1])
