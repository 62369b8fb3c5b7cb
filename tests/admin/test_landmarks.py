from recommender.catalogue.models import Landmark, LandmarkKey

LIST = "/admin/recommender/landmark/"
HARBOUR = {"name": "Old Harbour", "type": 2, "lat": 0.01, "lon": 0.01}


def test_saving_rebuilds_the_cell_and_the_keys(edit):
    edit("landmark/add", HARBOUR)

    edit(f"landmark/{Landmark.objects.get().pk}/change", {"name": "Port", "names": "fi: Satama", "lon": 0.03})

    assert Landmark.objects.get().cell == 81_009_001
    assert {key.key for key in LandmarkKey.objects.all()} == {"port", "satama"}


def test_search_finds_any_word_of_a_name(admin_client, edit):
    edit("landmark/add", HARBOUR)
    edit("landmark/add", HARBOUR | {"name": "Old Town"})

    assert [str(found) for found in admin_client.get(LIST, {"q": "harb"}).context["cl"].result_list] == [
        "Old Harbour"
    ]


def test_deleting_takes_the_keys_too(admin_client, edit):
    edit("landmark/add", HARBOUR)

    admin_client.post(f"{LIST}{Landmark.objects.get().pk}/delete/", {"post": "yes"})

    assert (Landmark.objects.count(), LandmarkKey.objects.count()) == (0, 0)
