"""Closing idle cases, and the nightly refresh."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.cases import learning
from recommender.cases.closing import blurred, close_idle_cases
from recommender.cases.learning import refresh_case_base
from recommender.cases.models import Case, Lesson, Popularity, StoredTally, Turn
from recommender.catalogue import geography
from recommender.catalogue.listings import Spot
from recommender.jobs import running
from recommender.jobs.models import Run
from recommender.plans.models import Note
from recommender.travellers.models import Traveller
from tests.api.caller import Caller
from tests.town import HERE, add_place, add_street


def test_idle_case_is_closed_as_quit_and_still_replays_with_no_exact_position(api, clock):
    add_place("Near", 100, cuisine=["thai"])
    add_place("Far", 400, cuisine=["thai"])
    # 44 m north of HERE, which is on a grid line.
    api.start(Spot(60.1694, 24.9426))
    api.criticise("distance", "less", card=1)
    api.criticise(None, "like")
    assert api.screen["preferences"][0]["value"] == 356
    Case.objects.update(label="12 Home Street")
    clock.shift(timedelta(minutes=29))
    assert close_idle_cases() == "Cases closed: 0"

    clock.shift(timedelta(minutes=2))

    assert [close_idle_cases(), close_idle_cases()] == ["Cases closed: 1", "Cases closed: 0"]
    case = Case.objects.get()
    assert (case.status, case.lat, case.label, case.criticised) == ("quit", 60.169, "", ["distance", None])
    assert case.lon != 24.9426
    assert not any("56" in str(turn.move) for turn in Turn.objects.all())
    assert api.look()["preferences"][0]["value"] == pytest.approx(400, abs=4)
    assert api.try_move("undo").status_code == 409


def test_choice_outlives_closing_and_a_recent_move_keeps_a_case_open(api, clock):
    places, slow = add_street(), Caller()
    api.start()
    api.move("select", place=places[0].pk)
    slow.start()
    clock.shift(timedelta(minutes=20))
    slow.move("more")
    clock.shift(timedelta(minutes=20))

    close_idle_cases()

    assert list(Case.objects.order_by("id").values_list("status", "closed")) == [
        ("selected", True),
        ("open", False),
    ]


@given(st.floats(-90, 90), st.floats(-180, 180))
def test_blurred_position_is_a_real_one_within_80_metres(lat, lon):
    near_lat, near_lon = blurred(lat, lon)

    assert abs(near_lat) <= 90 and abs(near_lon) <= 180
    assert geography.distances_m(lat, lon, near_lat, near_lon) <= 80


def reject_first_and_choose(api, place):
    api.start(k=1)
    api.criticise("cuisine", "without", value="pizza")
    api.move("select", place=place.pk)


@pytest.fixture
def liked(db, clock):
    """Further than its twins, so only the case base can put it first."""
    add_place("Pizza", 10, cuisine=["pizza"])
    add_place("Thai", 200, cuisine=["thai"])
    return add_place("Liked", 1900, cuisine=["thai"])


@pytest.mark.parametrize("at_once", [1000, 1], ids=["in one part", "in several"])
def test_where_others_ended_leads_after_the_same_critique(liked, monkeypatch, at_once):
    monkeypatch.setattr(learning, "TRAVELLERS_AT_ONCE", at_once)
    monkeypatch.setattr(learning, "ROWS_AT_ONCE", at_once)
    keen = Caller()
    for api in (keen, keen, Caller()):
        Note.objects.all().delete()
        reject_first_and_choose(api, liked)
    api = Caller()
    api.start(k=1)
    assert api.criticise("cuisine", "without", value="pizza")["places"][0]["name"] == "Thai"

    assert refresh_case_base() == refresh_case_base() == "Cases: 3; places chosen: 1; tallies: 4"

    assert list(Popularity.objects.values_list()) == [(liked.pk, 2)]
    assert set(StoredTally.objects.values_list("tally", flat=True)) == {f"[2,[{liked.pk}],[2]]"}
    assert api.start(k=1)["places"][0]["name"] == "Pizza"
    assert api.criticise("cuisine", "without", value="pizza")["places"][0]["name"] == "Liked"


def test_often_chosen_place_leads_the_first_screen_unless_it_was_rated_badly(api):
    add_place("Nearest", 100)
    popular = add_place("Popular", 200)
    for other in [Caller(f"203.0.113.{number}") for number in range(5)]:
        other.start()
        other.move("select", place=popular.pk)

    refresh_case_base()
    assert api.start(k=1)["places"][0]["reason"] == "Often chosen by travellers"

    Note.objects.update(rating=2)
    refresh_case_base()
    assert api.start(k=1)["places"][0]["name"] == "Nearest"


def test_sample_town_teaches_only_itself(liked):
    reject_first_and_choose(Caller(), liked)
    Case.objects.update(sample=True)

    refresh_case_base()

    assert Caller().start()["assumed"] == []
    assert len(Caller().start(HERE, sample=True)["assumed"]) == 1


def test_erasing_a_traveller_brings_on_a_refresh_that_leaves_nothing_of_them(liked):
    reject_first_and_choose(Caller(), liked)
    refresh_case_base()

    Traveller.objects.all().delete()
    running.perform(Run.objects.get(job="case_base").pk)

    assert [model.objects.count() for model in (Lesson, Popularity, StoredTally)] == [0, 0, 0]
