"""Model-written files in the shapes that calendar programs and offices give them."""

import pytest

from recommender.catalogue.models import Place
from recommender.importers.formats.records import BadInput
from tests.events.programme import calendar, causes, dates, listed, vevent

AT = (60.169, 24.9426)


def test_outlook_table_ends_whole_days_at_midnight_and_keeps_private_ones_out(load):
    report = load(
        "Subject,Start Date,Start Time,End Date,End Time,All day event,Private\n"
        "Fair,5/15/2027,12:00:00 AM,5/16/2027,12:00:00 AM,True,False\n"
        "Dentist,5/18/2027,7:30:00 PM,5/18/2027,9:00:00 PM,False,True\n",
        at=AT,
    )

    assert (listed(), dates("Fair")) == (["Fair"], ["2027-05-15"])
    assert causes(report) == [(3, "it is marked private")]


def test_outlook_whole_day_written_in_utc_is_one_day(load):
    flag = "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"
    load(calendar(vevent("Fair", ":20270514T220000Z", "DTEND:20270515T220000Z", flag)))

    assert dates("Fair") == ["2027-05-15"]


def test_a_name_may_say_that_the_event_is_off(load):
    names = ["Canceled: Talk", "ABGESAGT! Tanz", "Jazz (cancelled)", "Cancelled Futures", "Get cancelled"]
    load(calendar(*(vevent(name, ":20270515T190000") for name in names)))

    assert listed() == ["Cancelled Futures", "Get cancelled"]


@pytest.mark.parametrize(
    "days",
    ["15.-16.05.2027", "15.05.-16.05.2027", "15–16 May 2027", "May 15-16, 2027", "du 15 au 16 mai 2027"],
)
@pytest.mark.parametrize("time", ["ab 19 Uhr", "19", "1900"])
def test_days_and_times_are_read_as_posters_write_them(load, days, time):
    load(f"Titel;Datum;Uhrzeit\nMarkt;{days};{time}\n", at=AT)

    assert dates("Markt") == ["2027-05-15 19:00", "2027-05-16 19:00"]


@pytest.mark.parametrize(
    "table",
    [
        "EVENT NAME,EVENT START DATE,EVENT START TIME,TIMEZONE\nTalk,2027-06-14,10:00:00,UTC+2",
        "Proposal title,Start\nTalk,2027-06-14T10:00:00+03:00",
        "Session Id,Title,Scheduled At\n1,Talk,14 Jun 2027 10:00 AM",
        "name.text,start.local\nTalk,2027-06-14T10:00:00",
        "Name,Start (UTC)\nTalk,2027-06-14 07:00",
    ],
)
def test_exports_of_sites_and_conferences_need_no_options(load, table):
    load(table, at=AT)

    assert dates("Talk") == ["2027-06-14 10:00"]


def test_the_report_says_which_columns_were_read(load):
    report = load('Event,When,Location,Doors\nGig,2027-06-14 20:00,"60.17, 24.94",19:00\n')

    assert [note.partition(": ")[2] for note in report.notes] == [
        "Read name from “Event”, start from “When”, position from “Location”.",
        "Not read: “Doors”.",
    ]


def test_a_bare_number_among_amounts_is_an_amount(load):
    load("name,date,price\nA,2027-06-14,12 €\nB,2027-06-14,4\n", at=AT)

    assert Place.objects.get(name="B").features["price"] == 2


def test_a_file_swapped_throughout_is_told_by_where_its_events_should_be(load):
    rows = "".join(f"Gig {number},2027-06-14,24.94,60.1{number}\n" for number in range(3))

    with pytest.raises(BadInput, match="look swapped"):
        load(f"name,date,lat,lon\n{rows}", at=AT)
