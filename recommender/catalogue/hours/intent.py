"""Mend values whose syntax is valid but says something that the mapper did not mean.

Where the meaning is plain the rules are rewritten; where two readings remain, the hours on which they
differ become unknown.
"""

from .rules import (
    ADD,
    CLOSED,
    EVERY_DAY,
    FALLBACK,
    MAX_RULES,
    OPEN,
    OVERRIDE,
    UNKNOWN,
    WEEKEND,
    Days,
    NotUnderstood,
    Rule,
)


def mend(rules: list[Rule]) -> tuple[Rule, ...]:
    if all(rule.state == CLOSED for rule in rules):
        # "Mo off" says nothing of the other days.
        for_good = any(rule.unconditional and not rule.spans for rule in rules)
        return tuple(rules) if for_good else (Rule(state=UNKNOWN), *rules)
    if len(rules) > 1:
        rules = _settle_repeated_days(_carry_seasons(_join_stray_times(rules)))
        rules = _keep_exceptions(_replace_on_special_days(rules))
    return tuple(rules)


def _has_hours(rule: Rule) -> bool:
    return rule.state == OPEN and bool(rule.spans) and rule.joint != FALLBACK


def _shared_minutes(one: Rule, other: Rule) -> int:
    return sum(max(0, min(a.end, b.end) - max(a.start, b.start)) for a in one.spans for b in other.spans)


def _minutes(rule: Rule) -> int:
    return sum(span.end - span.start for span in rule.spans)


def _restates(earlier: Rule, rule: Rule) -> bool:
    """Whether two rules share so many hours that one is a version of the other, not an addition."""
    return _shared_minutes(earlier, rule) > min(_minutes(earlier), _minutes(rule)) / 2


def _weekdays(rule: Rule) -> int:
    return EVERY_DAY if rule.unconditional else rule.days.mask


def _fixed(rule: Rule) -> bool:
    return all(span.end > span.start and not span.follows_sun for span in rule.spans)


def _join_stray_times(rules: list[Rule]) -> list[Rule]:
    """In "Mo-Sa 12:00-15:00; 19:00-23:00" the evening belongs to Mo-Sa and replaces nothing."""
    joined = rules[:1]
    for rule in rules[1:]:
        last = joined[-1]
        if _has_hours(last) and _only_names_days(rule) and _may_qualify(rule, last):
            raise NotUnderstood
        if not (rule.unconditional and _has_hours(rule)):
            joined.append(rule)
        elif _only_names_days(last):
            joined[-1] = last._replace(spans=rule.spans)
        elif not any(map(_has_hours, joined)) or (rule.joint == ADD and last.unconditional):
            joined.append(rule)
        elif rule.comment or not _has_hours(last):
            raise NotUnderstood
        elif rule.joint == OVERRIDE and _shared_minutes(last, rule):
            # "Mo-Fr 10:00-18:00; 10:00-15:00" has lost the days of its second rule.
            raise NotUnderstood
        else:
            joined[-1] = last._replace(spans=last.spans + rule.spans)
    return joined


def _only_names_days(rule: Rule) -> bool:
    return rule.state == OPEN and not (rule.spans or rule.comment or rule.unconditional)


def _may_qualify(rule: Rule, last: Rule) -> bool:
    """Whether a rule may be an afterthought that limits the one before: "10:00-18:00; Mo-Fr"."""
    if rule.dates:
        return not last.dates and any("-" in dates for dates in rule.dates)
    return last.unconditional and bool(rule.days.mask)


def _carry_seasons(rules: list[Rule]) -> list[Rule]:
    """In "May-Sep: Mo-Fr 10:00-18:00; Sa 10:00-14:00" the season may be a heading for Saturday too."""
    season = rules[0].dates
    if not (season and rules[0].days.mask and _has_hours(rules[0])):
        return rules
    out_of_season, in_season = [], []
    for rule in rules:
        if _has_hours(rule) and not rule.dates:
            out_of_season.append(rule._replace(joint=ADD, state=UNKNOWN))
            rule = rule._replace(dates=season)
        elif _has_hours(rule):
            season = rule.dates
        in_season.append(rule)
    return out_of_season + in_season


def _settle_repeated_days(rules: list[Rule]) -> list[Rule]:
    """Mappers mix up ";", which replaces the hours of a day, and ",", which adds to them."""
    settled: list[Rule] = []
    named = 0
    for rule in rules:
        mask = rule.days.mask
        repeats, named = named & mask, named | _weekdays(rule)
        if not (repeats and _has_hours(rule) and _fixed(rule)) or rule.days.both:
            settled.append(rule)
            continue
        before, after = [], []
        for earlier in settled:
            shared = _weekdays(earlier) & mask
            same_dates = (earlier.dates, earlier.weeks) == (rule.dates, rule.weeks)
            if not (shared and same_dates and _has_hours(earlier) and _fixed(earlier)) or earlier.days.both:
                continue
            doubt = earlier._replace(joint=ADD, days=Days(shared), state=UNKNOWN, comment="")
            overlap = _shared_minutes(earlier, rule)
            if rule.joint == ADD:
                # "Mo-Su 11:00-23:00, Su 12:00-20:00" would add nothing, so it probably replaces.
                if _restates(earlier, rule) and overlap < _minutes(earlier):
                    before.append(doubt)
            elif not overlap and shared == earlier.days.mask:
                # "Mo-Fr 12:00-14:00; Mo-Sa 19:00-22:00" would leave nothing of its first rule.
                after.append(doubt._replace(state=OPEN))
            elif not overlap and shared.bit_count() > 1 and earlier.spans[-1].end <= rule.spans[0].start:
                # "Mo-Fr 12:00-14:00; Th-Sa 19:00-22:00" probably keeps Thursday's lunch.
                after.append(doubt)
        settled += [*before, rule, *after]
        if len(settled) > MAX_RULES:
            raise NotUnderstood
    return settled


def _replace_on_special_days(rules: list[Rule]) -> list[Rule]:
    """In "Mo-Su 08:00-20:00, Dec 24 08:00-14:00" the comma is meant to replace."""
    replaced = []
    for n, rule in enumerate(rules):
        if rule.joint == ADD and not rule.weekly and _has_hours(rule):
            earlier = [other for other in rules[:n] if _has_hours(other)]
            usual = [other for other in earlier if other.weekly]
            if any(_restates(other, rule) for other in usual) and not any(
                _same_occasion(other, rule) for other in earlier
            ):
                rule = rule._replace(joint=OVERRIDE)
        replaced.append(rule)
    return replaced


def _same_occasion(one: Rule, other: Rule) -> bool:
    days = one.days.mask & other.days.mask or set(one.days.holidays) & set(other.days.holidays)
    return (one.dates, one.weeks) == (other.dates, other.weeks) and bool(days or one.days == other.days)


def _keep_exceptions(rules: list[Rule]) -> list[Rule]:
    """In "PH off; Mo-Fr 09:00-17:00" the exception comes first, and would be overridden."""
    last = max((n for n, rule in enumerate(rules) if rule.weekly and _has_hours(rule)), default=0)
    repeated = []
    for n, rule in enumerate(rules[:last]):
        if rule.weekly and rule.state != CLOSED:
            continue
        later = rules[n + 1 : last + 1]
        if any(not other.weekly and other.state != CLOSED for other in later):
            continue
        covers = [_weekdays(other) for other in later if other.weekly and _has_hours(other)]
        if exception := _overridden_part(rule, covers):
            repeated.append(exception._replace(joint=OVERRIDE))
    return rules[: last + 1] + repeated + rules[last + 1 :]


def _overridden_part(rule: Rule, covers: list[int]) -> Rule | None:
    days, closed = rule.days, rule.state == CLOSED
    if rule.joint == FALLBACK or (closed and rule.spans):
        return None
    if closed and (rule.dates or rule.weeks or days.nth):
        return rule
    if closed and days.mask and any(days.mask & cover == days.mask != cover for cover in covers):
        return rule
    like_weekend = not days.mask & ~WEEKEND and any(cover & ~WEEKEND for cover in covers)
    if days.holidays and (closed or (rule.state == OPEN and (like_weekend or not days.mask))):
        return rule if days.both else rule._replace(days=Days(holidays=days.holidays))
    return None
