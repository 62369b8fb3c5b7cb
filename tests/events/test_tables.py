import io
from datetime import datetime, time

import pytest
from openpyxl import Workbook

from recommender.catalogue.models import Place
from recommender.importers.formats.records import BadInput
from tests.events.programme import causes, dates, listed
from tests.plans.planning import add_town
from tests.town import HERE, add_place

AT = (HERE.lat, HERE.lon)
EVENING = ["2027-05-20 19:30 to 21:00"]


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        ("start;end", "2027-05-20T19:30;2027-05-20T21:00", EVENING),
        ("start;end", "2027-05-20T16:30:00Z;2027-05-20T13:00:00-05:00", EVENING),
        ("start;end", "2027-05-20 12:30-04:00;2027-05-20 14:00-04:00", EVENING),
        ("Date;Start;End", "20.05.2027;19.30;21.00", EVENING),
        ("Start Date;Start Time;End Date;End Time", "5/20/2027;7:30 PM;5/20/2027;9:00 PM", EVENING),
        ("Datum;Uhrzeit", "Do, 20. Mai 2027;19:30-21:00 Uhr", EVENING),
        ("date;time", "May 20, 2027;19:30-21:00", EVENING),
        ("date;time", "2027-05-20;7:30 – 9 pm", EVENING),
        ("when", "20 May 2027 19:30 - 21:00", EVENING),
        ("when;duration", "2027-05-20 19:30;1 h 30 min", EVENING),
        ("start;end;timezone", "2027-05-20 18:30;2027-05-20 20:00;Europe/Madrid", EVENING),
        ("date;time;end time", "2027-05-20;22:00;02:00", ["2027-05-20 22:00 to 2027-05-21 02:00"]),
        ("date;time", "2027-05-20;11:00, 17:00", ["2027-05-20 11:00", "2027-05-20 17:00"]),
        ("date;time", "2027-05-20;All day", ["2027-05-20"]),
        ("start;end", "2027-05-20 00:00:00;2027-05-22 23:59:59", ["2027-05-20 to 2027-05-22"]),
        ("date", "20/05/2027 - 22/05/2027", ["2027-05-20 to 2027-05-22"]),
        ("start;end", "2027-05-20 18:00;2027-05-22 12:00", ["2027-05-20 18:00 to 2027-05-22 12:00"]),
        ("from;to;time", "2027-05-20;2027-05-21;10:00", ["2027-05-20 10:00", "2027-05-21 10:00"]),
        ("from;to;days", "2027-05-20;2027-05-25;Sat-Mon", ["2027-05-22 to 2027-05-24"]),
        ("開始日;終了日;曜日", "2027年5月20日;2027年5月25日;月金", ["2027-05-21", "2027-05-24"]),
        ("start;rrule", '2027-05-20;"FREQ=MONTHLY;COUNT=2"', ["2027-05-20", "2027-06-20"]),
    ],
)
def test_days_and_times_as_tables_give_them(load, headings, cells, expected):
    report = load(f"title;{headings}\nFair;{cells}\n", at=AT)

    assert causes(report) == []
    assert dates("Fair") == expected


def test_a_range_with_weekdays_a_time_and_excluded_days(load):
    table = (
        " ID-EVENTO;TITULO;GRATUITO;DIAS-SEMANA;DIAS-EXCLUIDOS;FECHA;FECHA-FIN;HORA;LATITUD;LONGITUD;TIPO;\n"
        '7;"Acción &amp; teatro";1;"M,X";"1/6/2027;15/6/2027;";2027-05-31 00:00:00.0;2027-06-09 23:59:00.0;'
        "11:30;40.41;-3.69;/contenido/actividades/TeatroPerformance\n"
    )
    load(table.encode("latin-1"))

    event = Place.objects.get()
    assert dates("Acción & teatro") == ["2027-06-02 11:30", "2027-06-08 11:30", "2027-06-09 11:30"]
    assert (event.zone, event.features["price"]) == ("Europe/Madrid", 1)
    assert event.features["topic"][0] == "teatro_performance"


def test_a_workbook_with_real_dates_and_times(load):
    book, file = Workbook(), io.BytesIO()
    for row in (
        ["Programme"],
        [],
        ["Name", "Date", "Start", "End"],
        ["Fair", datetime.fromisoformat("2027-05-20"), time(19, 30), time(21)],
    ):
        book.active.append(row)
    book.save(file)

    load(file.getvalue(), at=AT)

    assert dates("Fair") == EVENING


def test_day_and_month_are_settled_by_other_rows_or_by_the_operator_and_never_guessed(load):
    table = "title,date\nFair,01/02/2027\n"
    with pytest.raises(
        BadInput, match=r"line 2: “01/02/2027” could be day first or month first; .*--dates dmy"
    ):
        load(table, at=AT)

    load(table, at=AT, order="mdy")
    load(table.replace("Fair", "Gala") + "Ball,13/02/2027\n", at=AT)

    assert (dates("Fair"), dates("Gala")) == (["2027-01-02"], ["2027-02-01"])


def test_weekdays_that_two_languages_read_differently_are_refused(load):
    report = load("title,from,to,days\nFair,2027-05-20,2027-06-20,Do\n", at=AT)

    assert causes(report) == [(2, "the weekdays “Do” are unclear; write them like Mon, Wed-Fri")]


def test_other_headings_are_asked_for_and_can_be_mapped(load):
    table = "Was,Wann genau\nFair,2027-05-20\n"
    with pytest.raises(BadInput, match=r"--column name=HEADING\). Its columns are “Was”, “Wann genau”"):
        load(table, at=AT)

    assert load(table, at=AT, columns={"name": "was", "start": "Wann genau"}).created == 1


def test_only_free_events_are_in_the_lowest_band(load):
    prices = ["Free", "0", '"3,50 €"', "25", "from 60 €", "ask at the door"]
    rows = "".join(f"E{number},2027-05-20,{price}\n" for number, price in enumerate(prices))

    report = load(f"title,date,price\n{rows}", at=AT)

    events = Place.objects.order_by("name")
    assert [event.features.get("price") for event in events] == [1, 1, 2, 3, 4, None]
    assert [(problem.line, problem.skipped) for problem in report.problems] == [(7, False)]


def test_topics_come_from_the_ontology_too_but_not_by_chance_from_another_language(load):
    load("title,date\nJazz and blues concert,2027-05-20\n", at=AT)
    load("title,date\nCharla a cargo de la autora,2027-05-20\n", "charlas", at=AT)

    assert [event.features.get("topic") for event in Place.objects.order_by("id")] == [["music"], None]


def test_bad_rows_are_skipped_with_line_and_cause(load):
    report = load(
        "id,title,date,lat,lon\n"
        + "".join(f"{number},Good {number},2027-05-20,60.17,24.94\n" for number in range(4))
        + "5,,2027-05-20,60.17,24.94\n6,A,2027-02-30,60.17,24.94\n7,B,2027-05-20,24.94,60.17\n"
        "8,C,2027-05-20,60.17,240\n9,D,2027-05-20,,\n1,E,2027-05-20,60.17,24.94\n"
        "1,Good 1,2027-05-27,60.17,24.94\n"
    )

    assert (report.created, report.merged, report.skipped) == (4, 1, 6)
    expected = [
        "no name",
        "is not a date",
        "look swapped",
        "out of range",
        "(--at LAT,LON)",
        "also that of line 3",
    ]
    assert [line for line, _cause in causes(report)] == [6, 7, 8, 9, 10, 11]
    assert all(part in cause for part, (_line, cause) in zip(expected, causes(report), strict=True))
    assert dates("Good 1") == ["2027-05-20", "2027-05-27"]


def test_a_venue_is_found_by_its_name_but_never_guessed(load):
    add_place("Kulttuuritalo", 1000, fields={"names": {"en": "House of Culture"}})
    for metres in (0, 3000):
        add_place("Library", metres)
    add_place("Town Hall", 2000), add_place("Town Hall", 150_000), add_town()
    venues = [
        "KULTTUURITALO",
        '"Hall 2, House of Culture"',
        '"Town Hall, 00100 Helsinki"',
        "Library",
        "Helsinki",
    ]
    table = "title,date,venue\n" + "".join(f"E{n},2027-05-20,{venue}\n" for n, venue in enumerate(venues))

    report = load(table)

    assert [round(event.lat, 3) for event in Place.objects.events().order_by("name")] == [
        60.178,
        60.178,
        60.187,
    ]
    assert "2 places far apart go by the venue's name, “Library”" in causes(report)[0][1]
    assert load(table, at=AT).placed_by == {"venue": 3, "at": 2}
    assert len(listed()) == 5
