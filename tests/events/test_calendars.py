import pytest

from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Place
from recommender.importers.formats.records import BadInput
from tests.events.programme import calendar, causes, dates, listed, vevent

WEEKLY = vevent("Choir", ":20270503T190000", "DTEND:20270503T203000", "RRULE:FREQ=WEEKLY;COUNT=4")


@pytest.mark.parametrize("spot", [Spot(-36.85, 174.76), Spot(39.74, -104.99)], ids=["Auckland", "Denver"])
def test_t6_an_all_day_event_is_on_that_day_only_in_any_city(load, api, spot):
    geo = f"{spot.lat};{spot.lon}"
    load(calendar(vevent("Fair", ";VALUE=DATE:20270515", "DTEND;VALUE=DATE:20270516", geo=geo)))

    times = ["2027-05-14T23:50", "2027-05-15T00:05", "2027-05-15T23:50", "2027-05-16T00:05"]
    seen = [api.places(spot, at=at)[0] for at in times]

    assert [event["open"] for event in seen] == ["no", "yes", "yes", "no"]
    assert [event["hours_text"] for event in seen] == [*["Sat 15 May, all day"] * 3, "Ended Sat 15 May"]
    assert seen[0]["dates"] == [{"starts": "2027-05-15", "ends": "2027-05-15", "all_day": True}]


def test_t7_a_floating_time_is_local_at_the_venue(load, api):
    load(calendar(vevent("Concert", ":20270710T193000", uid="c/1@hall")))

    [event] = api.places(kind="event")

    assert (event["source_id"], event["kinds"]) == ("c/1@hall", ["event"])
    assert event["hours_text"] == "Sat 10 Jul 19:30"
    assert event["dates"] == [{"starts": "2027-07-10T19:30:00+03:00", "ends": None, "all_day": False}]


OWN_ZONE = (
    "BEGIN:VTIMEZONE\r\nTZID:Customized\r\nBEGIN:STANDARD\r\nDTSTART:16010101T000000\r\n"
    "TZOFFSETFROM:+0530\r\nTZOFFSETTO:+0530\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\n"
)


@pytest.mark.parametrize(
    ("start", "local"),
    [
        (":20270710T163000Z", "19:30"),
        (";TZID=Europe/Berlin:20270710T183000", "19:30"),
        (';TZID="W. Europe Standard Time":20270710T183000', "19:30"),
        (";TZID=/mozilla.org/20050126_1/Europe/London:20270710T173000", "19:30"),
        (";TZID=Customized:20270710T220000", "19:30"),
    ],
)
def test_zones_are_known_by_any_name_or_by_the_files_definition(load, start, local):
    assert load(calendar(OWN_ZONE, vevent("Concert", start))).notes == []
    assert dates("Concert") == [f"2027-07-10 {local}"]


def test_an_unknown_zone_is_named_and_no_other_files_definition_stands_in(load):
    load(calendar(OWN_ZONE, vevent("First", ";TZID=Customized:20270710T220000")))

    report = load(calendar(vevent("Second", ";TZID=Customized:20270710T220000")))

    assert "“Customized” is unknown" in report.notes[0]
    assert dates("Second") == ["2027-07-10 22:00"]


def test_repeats_keep_their_local_time_when_the_clocks_change(load):
    rule = "RRULE:FREQ=WEEKLY;UNTIL=20271101T170000Z"
    load(calendar(vevent("Choir", ";TZID=Europe/Helsinki:20271025T190000", "DURATION:PT90M", rule)))

    assert dates("Choir") == ["2027-10-25 19:00 to 20:30", "2027-11-01 19:00 to 20:30"]


def test_excluded_added_moved_and_cancelled_dates(load):
    lines = ["DTEND:20270503T203000", "RRULE:FREQ=WEEKLY;COUNT=5", "EXDATE:20270510T190000"]
    report = load(
        calendar(
            vevent("Choir", ":20270518T100000", "RECURRENCE-ID:20270517T160000Z", "DURATION:PT1H"),
            vevent("Choir", ":20270503T190000", *lines, "RDATE:20270601T120000"),
            vevent("Choir", ":20270524T190000", "RECURRENCE-ID:20270524T190000", "STATUS:CANCELLED"),
        )
    )

    assert (report.created, report.merged, report.skipped) == (1, 2, 0)
    assert dates("Choir") == [
        "2027-05-03 19:00 to 20:30",
        "2027-05-18 10:00 to 11:00",
        "2027-05-31 19:00 to 20:30",
        "2027-06-01 12:00 to 13:30",
    ]


def test_a_change_from_one_date_on_moves_the_later_ones_too(load):
    onwards = "RECURRENCE-ID;RANGE=THISANDFUTURE:20270517T190000"
    load(calendar(WEEKLY, vevent("Choir", ":20270518T180000", onwards, "DTEND:20270518T190000")))

    assert dates("Choir")[1:] == [
        "2027-05-10 19:00 to 20:30",
        "2027-05-18 18:00 to 19:00",
        "2027-05-25 18:00 to 19:00",
    ]


def test_a_date_held_elsewhere_is_an_event_of_its_own_until_the_calendar_takes_that_back(load):
    away = vevent(
        "On tour", ":20270517T190000", "RECURRENCE-ID:20270517T190000", uid="Choir", geo="60.2;24.7"
    )
    load(calendar(WEEKLY, away))

    assert (len(dates("Choir")), dates("On tour")) == (3, ["2027-05-17 19:00"])
    load(calendar(WEEKLY))
    assert (len(dates("Choir")), listed()) == (4, ["Choir"])


def test_a_cancellation_retires_the_event_even_with_no_source(load):
    load(calendar(WEEKLY, vevent("Fair", ":20270601T100000")))

    report = load(calendar(vevent("Fair", ":20270601T100000", "STATUS:CANCELLED")), "update")

    assert (report.retired, report.skipped_by_reason, listed()) == (1, {"cancelled": 1}, ["Choir"])


def test_the_latest_version_of_an_event_counts(load):
    load(calendar(vevent("Fair", ":20270602T100000", "SEQUENCE:2"), vevent("Fair", ":20270601T100000")))

    assert dates("Fair") == ["2027-06-02 10:00"]


def test_texts_lose_their_markup_folds_and_escapes(load):
    lines = [
        "DESCRIPTION:<p>Fish &amp\\; <b>chips</b></p><script>x()</script>\\nK@@e",
        "LOCATION:Hall\\, Main St 1\\, Town\\, Town",
        "CATEGORIES:Food Market,Outdoors",
        "URL:javascript:alert(1)",
        "BEGIN:VALARM\r\nDESCRIPTION:Reminder\r\nEND:VALARM",
    ]
    load(calendar(vevent("Fair", ":20270601T100000", *lines)).encode().replace(b"@@", b"\xc3\r\n \xa4s"))

    event = Place.objects.get()

    assert event.features["description"] == "Fish & chips Käse"
    assert (event.address, event.website) == ("Hall, Main St 1, Town", "")
    assert event.features["topic"][:2] == ["food_market", "outdoors"]


def test_an_endless_rule_is_kept_400_days_ahead(load):
    load(calendar(vevent("Walk", ":20270501T100000", "RRULE:FREQ=DAILY")))

    assert dates("Walk")[-1] == "2028-06-16 10:00"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["RRULE:FREQ=SECONDLY"], "it repeats every second"),
        (["RRULE:FREQ=MINUTELY"], "more than 2,500 times in the next 400 days"),
        (["RRULE:FREQ=MINUTELY;BYSETPOS=2"], "has BYSETPOS, which is not supported"),
        (["RRULE:FREQ=DAILY;INTERVAL=0"], "INTERVAL is less than 1"),
        (["RRULE:FREQ=SOMETIMES"], "cannot be read"),
        (["DTEND:20270531T100000"], "it ends before it starts"),
        (["DTEND:soon"], "“SOON” is not a date"),
        (["DURATION:P99999999D"], "it lasts too long"),
        (["CLASS:PRIVATE"], "it is marked private"),
    ],
)
def test_a_bad_event_is_skipped_with_its_line_and_cause(load, lines, cause):
    report = load(calendar(WEEKLY, vevent("Bad", ":20270601T100000", *lines)))

    [(line, said)] = causes(report)
    assert (report.created, report.skipped, line) == (1, 1, 11)
    assert cause in said


def test_a_rule_that_never_matches_leaves_the_first_date(load):
    load(calendar(vevent("Never", ":20270601T100000", "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30")))

    assert dates("Never") == ["2027-06-01 10:00"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (calendar(WEEKLY, WEEKLY)[:-40], "it is cut short"),
        (calendar("BEGIN:VEVENT\r\n", WEEKLY), "line 4 begins a VEVENT before the last VEVENT has ended"),
        ("<!doctype html><title>Sign in</title>", "it is a web page"),
    ],
)
def test_a_broken_file_loads_nothing(load, content, cause):
    with pytest.raises(BadInput, match=cause):
        load(content)
    assert listed() == []
