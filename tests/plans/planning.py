"""Trips to the made-up town, through the pages and through the API."""

from ontology.models import Concept, Label, Segment
from recommender.catalogue.geography import cell_of
from recommender.catalogue.models import Landmark, LandmarkKey
from tests.town import HERE

DATES = {"starts": "2027-05-10", "ends": "2027-05-16"}


def add_town(name="Helsinki", lat=HERE.lat, lon=HERE.lon):
    town = Landmark.objects.create(
        name=name, lat=lat, lon=lon, cell=cell_of(lat, lon), type=Landmark.Type.TOWN
    )
    LandmarkKey.objects.create(landmark=town, key=name.lower())


def add_segment(name):
    root = Concept.objects.create(name=name)
    Label.objects.create(term=root, text=name, preferred=True)
    return Segment.objects.create(slug=name.lower().replace(" ", "-"), root=root)


def try_plan(api, **changes):
    return api.post(
        "trips/", **{"destination": "Helsinki", "lat": HERE.lat, "lon": HERE.lon} | DATES | changes
    )


def plan(api, **changes):
    response = try_plan(api, **changes)
    assert response.status_code == 201, response.content
    return f"trips/{response.json()['id']}/"


def patch(api, path, **body):
    return api.client.patch(f"/api/v1/{path}", body, content_type="application/json")


def delete(api, path):
    return api.client.delete(f"/api/v1/{path}")


def fill_in(client, path="/trips/new/", **changes):
    return client.post(path, {"q": "60.169, 24.9426", "adults": 2} | DATES | changes)
