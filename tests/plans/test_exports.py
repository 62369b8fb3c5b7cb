from datetime import UTC, date, datetime
from xml.etree import ElementTree

import icalendar
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from recommender.plans.models import BagItem
from tests.plans.planning import plan
from tests.town import add_place

GPX = {"": "http://www.topografix.com/GPX/1/1"}
NAME = 'Fish & <Chips>; "Café", 麺'


@pytest.fixture
def trip(api):
    """Over the night in which Helsinki's clocks go back."""
    places = [
        add_place(NAME, fields={"source_id": "node/1"}),
        *map(add_place, ["Later", "Any time", "Some day"]),
    ]
    trip = plan(api, starts="2027-10-30", ends="2027-10-31")
    times = [("2027-10-30", "19:30"), ("2027-10-31", "19:30"), ("2027-10-31", None), (None, None)]
    for place, (day, time) in zip(places, times, strict=True):
        api.post(f"{trip}bag/", place=place.pk, day=day, time=time)
    return trip


def events(response):
    return {str(event["summary"]): event for event in icalendar.Calendar.from_ical(response.content).events}


def test_calendar_has_local_times_whole_days_and_the_credit(api, trip):
    response = api.client.get(f"/api/v1/{trip}export.ics", headers={"Accept": "text/calendar"})
    found = events(response)

    assert response["Content-Disposition"] == 'attachment; filename="helsinki.ics"'
    assert b'SUMMARY:Fish & <Chips>\\; "Caf' in response.content
    assert b"BEGIN:VTIMEZONE\r\nTZID:Europe/Helsinki" in response.content
    assert found[NAME].start.astimezone(UTC) == datetime(2027, 10, 30, 16, 30, tzinfo=UTC)
    assert found["Later"].start.astimezone(UTC) == datetime(2027, 10, 31, 17, 30, tzinfo=UTC)
    assert (found["Any time"].start, found["Any time"].end) == (date(2027, 10, 31), date(2027, 11, 1))
    whole = found["Trip to Helsinki"]
    assert (whole.start, whole.end) == (date(2027, 10, 30), date(2027, 11, 1))
    assert whole["description"].startswith("Some day\n© OpenStreetMap contributors")
    assert "Open Database License" in found[NAME]["description"]


def test_calendars_own_zone_table_gives_the_right_offsets(api, trip):
    [table] = icalendar.Calendar.from_ical(api.get(f"{trip}export.ics").content).timezones
    zone = table.to_tz(lookup_tzid=False)

    assert [f"{datetime(2027, 10, day, 19, 30, tzinfo=zone):%z}" for day in (30, 31)] == ["+0300", "+0200"]


def test_second_export_updates_the_same_events(api, trip, clock):
    def ids():
        return {str(event["uid"]) for event in events(api.get(f"{trip}export.ics")).values()}

    first = ids()
    clock.shift(3600)

    assert len(first) == 4
    assert ids() == first


def test_gpx_has_a_waypoint_for_each_place_and_the_licence(api, trip):
    root = ElementTree.fromstring(api.get(f"{trip}export.gpx").content)
    first = root.find("wpt", GPX)

    assert [name.text for name in root.findall("wpt/name", GPX)] == [NAME, "Later", "Any time", "Some day"]
    assert first.attrib == {"lat": "60.1698993", "lon": "24.9426"}
    assert first.findtext("time", namespaces=GPX) == "2027-10-30T16:30:00Z"
    assert root.find("metadata/copyright", GPX).get("author") == "OpenStreetMap contributors"
    assert "odbl" in root.findtext("metadata/copyright/license", namespaces=GPX)


def test_notes_export_with_no_trip(api):
    api.post("notes/", place=add_place("Forno").pk, rating=4, remark="Good")

    assert events(api.get("notes/export.ics"))["Forno"]["description"].endswith("Your rating: 4 of 5\nGood")
    assert b"<type>note</type>" in api.get("notes/export.gpx").content
    assert api.get("notes/export.pdf").status_code == 404


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_no_remark_breaks_either_format(api, trip, text):
    BagItem.objects.update(remark=f"{text}\r\nEND:VEVENT\x0b</wpt>")

    assert len(events(api.get(f"{trip}export.ics"))) == 4
    assert len(ElementTree.fromstring(api.get(f"{trip}export.gpx").content).findall("wpt", GPX)) == 4
