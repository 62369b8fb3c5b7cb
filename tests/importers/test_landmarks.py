from recommender.catalogue.models import Landmark, LandmarkKey
from tests.importers.maps import CAFE, at, node, way

STREET = {"highway": "residential", "name": "Old Harbour Road"}


def segment(number, east):
    return way(number, STREET, [(0, east), (0, east + 100)], closed=False)


def test_a_street_is_one_entry_in_each_neighbourhood(load):
    load(segment(1, 0), segment(2, 100), segment(3, 200))
    load(segment(2, 100), segment(4, 300), segment(5, 9000))

    found = list(Landmark.objects.order_by("lon").values_list("lat", "lon"))
    assert len(found) == 2
    assert abs(found[0][1] - at(0, 150)[1]) < 1e-6


def test_a_bent_street_is_marked_on_the_street(load):
    load(way(1, STREET, [(0, 0), (0, 400), (400, 400)], closed=False))

    lat, lon = Landmark.objects.values_list("lat", "lon").get()
    assert lat == at(0, 0)[0] or lon == at(0, 400)[1]


def test_a_landmark_is_found_from_any_word_of_any_of_its_names(load):
    load(node(1, {"railway": "station", "name": "Päärautatieasema", "name:en": "Central Station"}))

    assert set(LandmarkKey.objects.values_list("key", flat=True)) == {
        "paarautatieasema",
        "centralstation",
        "station",
    }


def test_each_type_is_kept_once(load):
    town = [
        node(1, {"place": "town", "name": "Alby"}),
        node(2, {"place": "suburb", "name": "Docks"}),
        node(3, {"highway": "bus_stop", "name": "Mill"}),
        node(4, {"highway": "bus_stop", "name": "Mill"}, 30),
        node(5, {"place": "square", "name": "Fish Market"}),
        node(6, {"tourism": "museum", "name": "Old Mint"}),
        node(7, {"tourism": "artwork", "name": "Small Bust"}),
        node(8, CAFE),
    ]

    reports = load(*town), load(*town)

    assert [report["landmarks"] for report in reports] == [5, 0]
    assert [(one.name, one.get_type_display()) for one in Landmark.objects.order_by("type")] == [
        ("Alby", "Town"),
        ("Docks", "District"),
        ("Old Mint", "Landmark"),
        ("Fish Market", "Square"),
        ("Mill", "Stop"),
    ]


def test_only_cities_towns_and_villages_are_towns(load):
    sizes = ["city", "town", "village", "hamlet", "locality", "isolated_dwelling"]

    load(*(node(number, {"place": size, "name": size}) for number, size in enumerate(sizes, 1)))

    assert {one.name: one.get_type_display() for one in Landmark.objects.all()} == {
        "city": "Town",
        "town": "Town",
        "village": "Town",
        "hamlet": "District",
    }
