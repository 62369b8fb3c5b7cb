import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from recommender.catalogue.events.rolling import roll_forward
from recommender.catalogue.models import Place
from recommender.content.models import Source
from recommender.importers.events import Options, import_events
from recommender.importers.places import import_places
from recommender.importers.retiring import SweepingRetirement
from recommender.importers.sources import refresh
from tests.content.publisher import publishing
from tests.events.programme import AGENDA, calendar, dates, listed, vevent
from tests.town import HERE

HEAD, *ROWS = AGENDA.splitlines(keepends=True)


def counts(report):
    return report.created, report.updated, report.unchanged, report.retired


def command(*arguments):
    call_command("import_events", *arguments, "--json", stdout=(out := StringIO()))
    return json.loads(out.getvalue())


def test_a_new_edition_updates_and_retires_and_keeps_notes(agenda, load, api):
    api.post("notes/", place=Place.objects.get(name="Midsummer fire").pk, remark="Bring a coat")
    edition = HEAD + "".join(ROWS[:-1]).replace("Jazz night,2027-05-13", "Blues night,2027-05-14")

    assert counts(load(edition, "other name", source="town", dry_run=True)) == (0, 1, 7, 1)
    assert "Jazz night" in listed()
    assert counts(load(edition, "other name", source="town")) == (0, 1, 7, 1)
    assert dates("Blues night") == ["2027-05-14 21:00 to 23:00"]
    assert [note["remark"] for note in api.get("notes/").json()["results"]] == ["Bring a coat"]
    assert counts(load(AGENDA, source="town")) == (0, 2, 7, 0)


def test_nothing_is_retired_with_no_source_or_for_a_bad_row(agenda, load):
    assert counts(load(HEAD + ROWS[0])) == (0, 0, 1, 0)
    assert counts(load(AGENDA.replace("2027-06-25", "midsummer"), source="town")) == (0, 0, 8, 0)


def test_it_stops_before_retiring_most_of_a_source(agenda, load):
    with pytest.raises(SweepingRetirement, match="would retire 6 of the 8 events of town"):
        load(HEAD + ROWS[1] + ROWS[3], source="town")

    assert len(listed()) == 9
    assert load(HEAD + ROWS[1] + ROWS[3], source="town", force_retire=True).retired == 7


def test_a_live_calendar_may_shed_all_of_its_past(agenda, load, clock):
    clock.shift(timedelta(30))

    assert load(HEAD + ROWS[-1], source="town").retired == 8


def test_two_lists_that_both_count_from_one_stay_apart(agenda, load):
    report = load(HEAD + "1,Chess,2027-05-19,10:00,,60.17,24.94,,\n", "club")

    assert (counts(report), len(listed())) == ((1, 0, 0, 0), 10)


def test_importing_places_neither_merges_with_nor_retires_events(agenda, tmp_path):
    tags = '<tag k="amenity" v="bar"/><tag k="name" v="Jazz night"/>'
    (path := tmp_path / "bar.osm").write_text(
        f'<osm version="0.6"><node id="1" lat="60.17" lon="24.9426">{tags}</node></osm>'
    )

    report = import_places([str(path)], source="town")

    assert (report.created, report.merged, report.retired, len(listed())) == (1, 0, 0, 9)


def test_repeats_roll_forward_and_more_dates_are_no_change(load, clock):
    endless = calendar(vevent("Walk", ":20270501T100000", "RRULE:FREQ=DAILY", "EXDATE:20280620T100000"))
    load(endless)

    clock.shift(timedelta(5))
    roll_forward()
    assert dates("Walk")[-2:] == ["2028-06-19 10:00", "2028-06-21 10:00"]
    clock.shift(timedelta(1))
    assert counts(load(endless)) == (0, 0, 1, 0)


def test_an_address_is_a_source_by_command_and_on_a_schedule_alike(db, clock, settings):
    settings.ONTOUR_PRIVATE_HOSTS = ["127.0.0.1"]
    events = [vevent(name, ":20270601T100000", geo="") for name in "ABC"]
    with publishing() as server:
        url = server.serve("/secret.ics", calendar(*events))
        assert import_events([url], Options(at=(HERE.lat, HERE.lon))).created == 3
        server.serve("/secret.ics", calendar(*events[:2]))
        source = Source.objects.create(url=url, holds="events", lat=HERE.lat, lon=HERE.lon)
        refresh(source.pk)

    source.refresh_from_db()
    assert source.outcome == "Events: 0 created, 0 updated, 2 unchanged, 0 merged, 0 skipped, 1 retired."
    assert "secret" not in Place.objects.get(name="A").source


def test_the_command_takes_a_southern_position_and_loads_no_file_if_one_is_broken(db, clock, tmp_path):
    (good := tmp_path / "good.ics").write_text(calendar(vevent("Fair", ":20270601T100000", geo="")))
    (cut := tmp_path / "cut.ics").write_text("BEGIN:VCALENDAR\n")

    with pytest.raises(CommandError, match=r"cut\.ics: it is cut short.*Nothing was changed"):
        command(good, cut, "--at", "-33.87,151.21")
    with pytest.raises(CommandError, match="look swapped"):
        command(good, "--at", "151.21,-33.87")
    assert listed() == []
    assert command(good, "--at", "-33.87,151.21")["created"] == 1
    assert Place.objects.get().zone == "Australia/Sydney"


@pytest.mark.parametrize(
    ("file", "at", "expected"),
    [
        # 940 rows, 896 with coordinates, of which two have “(CANCELADO)” in their names.
        ("madrid-events.csv", None, (894, 0, 46)),
        # 64 VEVENTs with 58 UIDs; two of the six changed dates are at another venue.
        ("potsdam.ics", (52.39, 13.07), (60, 4, 0)),
        ("muenster.ics", (51.99, 7.65), (143, 0, 0)),
    ],
)
def test_real_files_import_unedited_and_again_with_no_change(shared_places, db, clock, file, at, expected):
    first, again = (import_events([str(shared_places / file)], Options(at, "real")) for _ in range(2))

    assert (first.created, first.merged, first.skipped) == expected
    assert set(first.skipped_by_reason) <= {"no position", "cancelled"}
    assert counts(again) == (0, 0, expected[0], 0)


def test_a_time_in_the_past_finds_madrids_events_of_that_day(shared_places, api):
    import_events([str(shared_places / "madrid-events.csv")], Options())

    def acting(at):
        [event] = api.get("places/", q="Acción teatro", at=at).json()["results"]
        return event["source_id"], event["open"]

    # On Fridays at 11:30, but not on 9 December.
    assert acting("2022-12-16T11:45") == ("11806311", "yes")
    assert {acting(at)[1] for at in ("2022-12-09T11:45", "2022-12-15T11:45", "2022-12-16T09:00")} == {"no"}
