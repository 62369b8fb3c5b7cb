from datetime import UTC, date, datetime, time
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spreadsheets.dates import AmbiguousDate, DateError, order_of, read_moment, read_time


@pytest.mark.parametrize(
    "text",
    [
        *("2027-03-04", "2027/3/4", "20270304", "4.3.2027", "04.03.27", "4 March 2027", "4-Mar-27"),
        *("March 4th, 2027", "Thursday, Mar. 4, 2027", "4. März 2027", "jeudi 4 mars 2027", "Mar 4 2027"),
        *("46450", "4 de marzo de 2027", "2027年3月4日（木）", "２０２７-０３-０４"),
    ],
)
def test_a_date_is_read_however_it_is_spelled(text):
    assert read_moment(text) == date(2027, 3, 4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2027-03-04 19:30:00.0", datetime(2027, 3, 4, 19, 30)),
        ("4 March 2027 at 7.30 pm", datetime(2027, 3, 4, 19, 30)),
        ("2027-03-04 24:00", datetime(2027, 3, 5)),
        ("3/14/2027 12:05 AM", datetime(2027, 3, 14, 0, 5)),
        ("Thu, 04 Mar 2027 19:30:00 EST", datetime(2027, 3, 5, 0, 30, tzinfo=UTC)),
        ("Thu, 04 Mar 2027 19:30:00 -0330 (NST)", datetime(2027, 3, 4, 23, tzinfo=UTC)),
        ("2027-03-04T19:30+09", datetime(2027, 3, 4, 10, 30, tzinfo=UTC)),
        ("1800000000000", datetime(2027, 1, 15, 8, tzinfo=UTC)),
    ],
)
def test_a_time_is_aware_only_if_it_gives_an_offset(text, expected):
    assert read_moment(text) == expected


@pytest.mark.parametrize("text", ["19:30", "19.30", "19h30", "7:30 p.m.", "19:30 Uhr"])
def test_a_time_alone(text):
    assert read_time(text) == time(19, 30)


def test_a_date_that_could_be_two_is_refused_unless_its_column_or_the_user_settles_it():
    with pytest.raises(AmbiguousDate, match="“03/04/2027” could be day first or month first"):
        read_moment("03/04/2027")
    assert read_moment("03/04/2027", order_of(["03/04/2027", "25/04/2027"])) == date(2027, 4, 3)
    assert read_moment("03/04/2027", "mdy") == date(2027, 3, 4)
    assert order_of(["25/04/2027", "04/25/2027"]) is None


@pytest.mark.parametrize("text", ["", "soon", "31/02/2027", "March 2027", "4 March", "2027-03-04 10:00 IST"])
def test_nothing_that_is_missing_is_made_up(text):
    with pytest.raises(DateError, match="is not a date"):
        read_moment(text)


@given(st.datetimes(datetime(1971, 1, 1), datetime(2200, 1, 1), timezones=st.just(UTC)))
def test_what_feeds_write_is_read_back(moment):
    moment = moment.replace(microsecond=0)
    assert read_moment(format_datetime(moment)) == read_moment(moment.isoformat()) == moment


@given(st.text("0123456789-/.: +TZapmMar", max_size=30))
def test_any_text_is_a_date_or_a_date_error(text):
    try:
        assert isinstance(read_moment(text), date)
    except DateError as error:
        assert text.strip() in str(error)
