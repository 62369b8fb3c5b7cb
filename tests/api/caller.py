from django.test import Client

from tests.town import HERE


class Caller:
    """A program with a token, holding one conversation at a time."""

    def __init__(self, address="127.0.0.1"):
        token = Client(REMOTE_ADDR=address).post("/api/v1/travellers/").json()["token"]
        self.client = Client(headers={"Authorization": f"Bearer {token}"})
        self.screen = None

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, **body):
        return self.client.post(f"/api/v1/{path}", body, content_type="application/json")

    def try_start(self, spot=HERE, **body):
        return self.post("cases/", **{"kind": "eat", "lat": spot.lat, "lon": spot.lon} | body)

    def try_move(self, move, **body):
        return self.post(f"cases/{self.screen['id']}/{move}/", **{"cycle": self.screen["cycle"]} | body)

    def start(self, spot=HERE, **body):
        return self._keep(self.try_start(spot, **body), 201)

    def move(self, move, **body):
        return self._keep(self.try_move(move, **body), 200)

    def criticise(self, feature, op, card=0, **body):
        return self.move("critiques", place=self.screen["places"][card]["id"], feature=feature, op=op, **body)

    def look(self):
        return self._keep(self.get(f"cases/{self.screen['id']}/"), 200)

    def places(self, spot=HERE, **query):
        return self.get("places/", lat=spot.lat, lon=spot.lon, **query).json()["results"]

    @property
    def names(self):
        return [place["name"] for place in self.screen["places"]]

    def _keep(self, response, status):
        assert response.status_code == status, response.content
        self.screen = response.json()
        return self.screen


def must(feature, op, value):
    return {"feature": feature, "op": op, "value": value, "must": True}
