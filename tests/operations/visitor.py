"""A browser with no script, on a real server."""

import html
import re

import requests

from tests.town import HERE


class Visitor(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False

    def open(self, path):
        return self._good(self.get(self.url + path))

    def submit(self, path, **fields):
        headers = {"X-CSRFToken": self.cookies["csrftoken"], "Origin": self.url}
        return self._good(self.post(self.url + path, fields, headers=headers))

    def begin(self):
        self.open("/")
        return self.submit("/cases/", kind="eat", lat=HERE.lat, lon=HERE.lon, at="2027-05-13T13:00")

    def criticise(self, page):
        sheet = self.open(re.search(r'class="place" href="([^"]+)"', page.text)[1]).text
        move = html.unescape(re.search(r'<button name="move" value="([^"]+)">', sheet)[1])
        cycle = re.search(r'name="cycle" value="(\d+)"', sheet)[1]
        return self.submit(page.request.path_url, cycle=cycle, move=move)

    def log_in(self):
        self.open("/admin/login/")
        self.submit("/admin/login/?next=/admin/", username="ada", password="walk to the harbour")

    @property
    def logged_in(self):
        return "login" not in self.open("/admin/").url

    def _good(self, response):
        assert response.status_code == 200, response.text
        return response


def cards(page):
    found = re.findall(r'class="place" href="([^"]+)"', page.text)
    assert found
    return found
