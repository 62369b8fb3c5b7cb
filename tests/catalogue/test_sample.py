from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from recommender.catalogue import builtin, geography, hours, sample
from recommender.catalogue.models import Cell, Feature, Landmark, LandmarkKey, Place

KINDS = {"eat", "coffee", "drink", "see", "stay", "shop"}


@pytest.fixture
def places(db):
    sample.build()
    return list(Place.objects.venues().order_by("source_id"))


def test_town_exists_only_once_built_and_real_places_do_not_count(db):
    Place(name="Raft", lat=sample.LAT, lon=sample.LON, kinds=["eat"]).save()
    assert not sample.exists()

    sample.build()

    assert sample.exists()


def test_double_tap_in_two_workers_builds_one_town(transactional_db):
    builtin.install()

    def build():
        sample.build()
        connection.close()

    with ThreadPoolExecutor(2) as workers:
        for tap in [workers.submit(build), workers.submit(build)]:
            tap.result()

    assert (Place.objects.count(), Landmark.objects.count()) == (297, 20)


def test_town_is_the_same_every_time(places):
    Place.objects.all().delete()

    sample.build()

    again = Place.objects.venues().order_by("source_id").values_list("name", "lat", "features", "hours")
    assert list(again) == [(place.name, place.lat, place.features, place.hours) for place in places]


def test_places_are_distinct_walkable_and_on_the_sample_grid(places):
    assert len({place.key for place in places}) == 285
    assert max(geography.distances_m(sample.LAT, sample.LON, p.lat, p.lon) for p in places) <= 1500
    assert {(place.sample, place.zone, place.source) for place in places} == {(True, "Etc/GMT", "sample")}
    assert {kind for cell in Cell.objects.all() for kind in cell.counts} == {*KINDS, "event"}


def test_every_kind_has_places_that_never_close_and_some_hours_are_unknown(places):
    always = Counter(kind for place in places if place.hours == "24/7" for kind in place.kinds)

    assert min(always[kind] for kind in KINDS) >= 8
    assert any(not place.hours for place in places)


def test_hours_are_written_so_that_they_are_understood(places):
    assert all(hours.understand(place.hours) for place in places if place.hours)


def test_every_stored_feature_is_used_and_only_on_its_kinds(places):
    for feature in Feature.objects.exclude(name__in=[*builtin.SITUATIONAL, builtin.TOPIC]):
        kinds = {kind.slug for kind in feature.kinds.all()}
        having = [place for place in places if feature.name in place.features]
        assert having
        assert all(kinds & set(place.kinds) for place in having)


def test_no_place_both_has_and_lacks_a_word(places):
    pairs = [(words, p.features.get(name, [])) for p in places for name, words in p.lacks.items()]

    assert pairs
    assert all(set(lacked).isdisjoint(had) for lacked, had in pairs)


def test_old_harbour_is_found_from_its_second_word_at_the_centre(places):
    harbour = LandmarkKey.objects.get(key="harbour").landmark

    assert (harbour.name, harbour.lat, harbour.lon, harbour.sample) == ("Old Harbour", -30.01, -3.01, True)
