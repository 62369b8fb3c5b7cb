from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice, pairwise
from zoneinfo import ZoneInfo

import numpy as np
from dateutil.rrule import rrulestr
from hypothesis import given
from hypothesis import strategies as st

from recommender.catalogue.events.dates import NEVER, Agenda, Date, in_order
from recommender.catalogue.events.repeats import AHEAD, BadTimes, Moment, Run, dates_of
from recommender.importers.formats.events.calendars import read_calendar
from recommender.importers.formats.events.tables import read_events
from recommender.importers.formats.records import BadInput
from spreadsheets import TableError
from tests.events.programme import AGENDA, calendar, vevent
from tests.town import NOON

ZONE = "Europe/Helsinki"
spans = st.builds(
    lambda start, length, shape: Date(start, start + length, shape),
    st.integers(0, 99),
    st.integers(1, 30),
    st.integers(0, 2),
)


@given(st.lists(st.lists(spans, max_size=6), min_size=2, max_size=6), st.integers(0, 130))
def test_an_agenda_finds_what_a_scan_of_the_dates_finds(events, minute):
    stored = list(map(in_order, events))
    agenda = Agenda.join([Agenda.of(part, [0] * len(part)) for part in (stored[:1], stored[1:])])

    found = agenda.next_dates(np.full(len(events), minute))

    for dates, kept, (start, _end, _shape) in zip(events, stored, found, strict=True):
        soonest = min((date.start for date in dates if date.end > minute), default=NEVER)
        assert max(start, minute) == max(soonest, minute)
        assert all(one[0] < other[0] and one[1] < other[1] for one, other in pairwise(kept))


RULES = ["DAILY", "WEEKLY;BYDAY=MO,SU;WKST=SU", "MONTHLY;BYDAY=-1SA", "MONTHLY;BYMONTHDAY=31", "YEARLY"]
RULES += ["YEARLY;BYWEEKNO=1;BYDAY=WE", "MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", "YEARLY;BYYEARDAY=60"]


@given(st.sampled_from(RULES), st.integers(1, 3), st.integers(0, 3000), st.sampled_from([-25, 0, 30, 70]))
def test_repeats_are_those_that_dateutil_gives_in_the_real_years(rule, interval, days_ago, years):
    now = NOON + timedelta(365 * years)
    first = datetime.fromisoformat(f"{now - timedelta(days_ago):%F}T19:30")
    rule, local = f"FREQ={rule};INTERVAL={interval}", first.replace(tzinfo=ZoneInfo(ZONE))

    found = dates_of([Run(Moment.of(first), rule=rule, strict=True)], ZONE, now)

    *within, beyond = islice(rrulestr(rule, dtstart=local), len(found) + 1)
    assert [start * 60 for start, *_rest in found] == [start.timestamp() for start in within]
    assert beyond > now + AHEAD


SERIES = calendar(
    vevent(
        "A", ";TZID=Europe/Berlin:20270503T190000", "DURATION:PT1H", "RRULE:FREQ=WEEKLY;COUNT=9;BYDAY=1MO"
    ),
    vevent("A", ";VALUE=DATE:20270511", "RECURRENCE-ID;RANGE=THISANDFUTURE:20270510T170000Z"),
    vevent("B", ":20270503", "DTEND:20270505", "RDATE;VALUE=PERIOD:20270601T100000Z/PT1H", "EXDATE:20270503"),
)
damage = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 4), st.text('09:;,-/="TZ\n ½', max_size=4)), max_size=4
)


@given(st.sampled_from([SERIES, AGENDA]), damage)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(content, edits):
    read = read_calendar if content is SERIES else lambda table: read_events(table, {}, None)
    for share, cut, put in edits:
        at = int(share * len(content))
        content = content[:at] + put + content[at + cut :]

    with suppress(BadInput, TableError):
        for event in read(content.encode()).announced:
            with suppress(BadTimes):
                assert all(start < end for start, end, _shape in dates_of(event.runs, ZONE, NOON))
