from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from recommender.admin import upkeep
from recommender.areas import regions
from recommender.areas.models import Miss
from recommender.catalogue.geography import cell_of
from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Landmark
from recommender.jobs.models import Run
from tests.api.caller import must
from tests.town import add_place, add_street

PAGE = "/admin/upkeep/coverage/"
SYDNEY = Spot(-33.87, 151.21)


def counts(rows):
    return [(label, places, *(count for count, _share in known)) for label, places, known in rows]


def test_places_are_counted_by_named_area_and_kind(admin_client):
    Landmark.objects.create(name="Helsinki", lat=60.17, lon=24.9, cell=cell_of(60.17, 24.9), type=1)
    add_place("Both", kinds=["eat", "drink"], cuisine=["thai"], price=2)
    add_place("Bare", hours="")
    add_place("Hidden", fields={"hidden": True})
    add_place("Harbour Café", spot=SYDNEY, kinds=["coffee"], price=1)
    add_place("A concert", spot=SYDNEY, kinds=["event"], fields={"dates": [[30_000_000, 30_000_060, 0]]})

    page = admin_client.get(PAGE).context

    assert [(name, counts(rows)) for name, _position, rows in page["tables"]] == [
        ("Helsinki", [("Eat", *"2111"), ("Drink", *"1111"), ("All kinds", *"2111")]),
        ("Harbour Café", [("Coffee", *"1101"), ("All kinds", *"1101")]),
    ]
    assert page["total"][-1] == ("All kinds", "3", [("2", 66), ("1", 33), ("2", 66)])


def test_an_edit_shows_at_once_and_queries_do_not_grow_with_areas(admin_client):
    def queries():
        admin_client.get(PAGE)
        with CaptureQueriesContext(connection) as captured:
            admin_client.get(PAGE)
        return len(captured)

    place, few = add_place("Bare", hours=""), queries()
    place.hours = "24/7"
    place.save()
    assert counts(admin_client.get(PAGE).context["total"])[0] == ("Eat", *"1100")
    for lat in range(-90, 91, 6):
        add_place("Far", 0, spot=Spot(lat, 179.99))

    assert queries() == few


def test_what_is_too_much_to_count_at_once_is_left_to_a_worker(admin_client, monkeypatch):
    monkeypatch.setattr(upkeep, "COUNTED_AT_ONCE", 1)
    add_place("North")
    add_place("South", spot=SYDNEY)

    assert "1 area has changed" in admin_client.get(PAGE).text
    assert Run.objects.filter(job="count_coverage").exists()
    assert regions.job() == "2 regions have places."
    assert "has changed" not in admin_client.get(PAGE).text


def test_only_searches_that_find_nothing_are_noted_and_only_coarsely(api, client, admin_client, clock):
    add_street()
    api.start()
    client.get("/?lat=60.169&lon=24.9426")
    assert not Miss.objects.exists()

    api.start(preferences=[must("cuisine", "with", "klingon")])
    api.start(SYDNEY)
    api.start(Spot(-33.871, 151.211), kind="see")
    client.get("/?lat=-33.87&lon=151.21", headers={"HX-Request": "true"})

    missed = admin_client.get(PAGE).context["missed"]
    assert [(miss["position"][:6], miss["searches"], miss["kinds"]) for miss in missed] == [
        ("-33.86", 3, "All kinds 1, Eat 1, See 1"),
        ("60.18,", 1, "Eat 1"),
    ]
    clock.shift(timedelta(days=91))
    api.start(SYDNEY)
    assert Miss.objects.count() == 1
