import pytest

from recommender.catalogue.models import Place


@pytest.fixture
def edit(admin_client):
    """Open a form, change some inputs, and send it as a browser would. Gives the errors, by input."""

    def send(path, changes=None):
        url = f"/admin/recommender/{path}/"
        form = admin_client.get(url).context["adminform"].form
        data = {field.name: field.value() for field in form} | (changes or {})
        data = {
            name: [getattr(item, "pk", item) for item in value] if isinstance(value, list) else value
            for name, value in data.items()
            if value is not None and value is not False
        }
        response = admin_client.post(url, data)
        return {} if response.status_code == 302 else response.context["adminform"].form.errors

    return send


@pytest.fixture
def place(db):
    return Place.objects.create(
        name="Café Aalto",
        names={"sv": "Kafé Aalto", "ja-Latn": "Kafe Aaruto"},
        lat=60.1683,
        lon=24.9434,
        kinds=["coffee", "eat"],
        features={"cuisine": ["cake", "sandwich"], "diet": ["vegan"], "price": 2, "wheelchair": "yes"},
        lacks={"amenities": ["wifi"]},
        hours="when the owner is awake",
        source_id="node/1",
    )
