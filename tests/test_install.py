"""ontour as a user installs it: in a new environment, away from the checkout."""

import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from tests.installation import Installation

pytestmark = pytest.mark.own_database

CHECKOUT = Path(__file__).resolve().parents[1]
HELSINKI = {"lat": 60.169, "lon": 24.9426}


def pip(python, *arguments):
    command = [python, "-m", "pip", "--disable-pip-version-check", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    if done.returncode and "connection broken by" in done.stderr:
        pytest.skip("needs a package index, to build and to install")
    assert done.returncode == 0, done.stdout + done.stderr


def wheel(folder):
    pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT)
    return next(folder.glob("ontour-*.whl"))


def git_url(_folder):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+{CHECKOUT.as_uri()}"


@pytest.fixture(scope="module", params=[wheel, git_url])
def site(request, tmp_path_factory, shared_places):
    """The address of an installed guide to Helsinki."""
    folder = tmp_path_factory.mktemp("install")
    package = request.param(folder)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    scripts = folder / "venv" / "bin"
    pip(scripts / "python", "install", "--no-compile", "--constraint", CHECKOUT / "requirements.txt", package)
    ontour = Installation(folder / "data", scripts / "ontour")
    code, output = ontour.run("import_places", shared_places / "helsinki.osm.pbf")
    assert code == 0, output
    with ontour.serve() as server:
        yield server.url


@pytest.fixture
def fetch():
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def fetch(url, body=None, **headers):
        with browser.open(Request(url, body and body.encode(), headers), timeout=30) as response:
            return response, response.read().decode()

    return fetch


def test_start_page_is_styled(site, fetch):
    link = re.search(r'<link[^>]*rel="stylesheet"[^>]*>', fetch(site)[1])[0]

    response, css = fetch(site + re.search(r'href="([^"]+)"', link)[1])

    assert response.headers.get_content_type() == "text/css"
    assert ".place" in css


def test_api_recommends_places(site, fetch):
    headers = {"Content-Type": "application/json"}
    token = json.loads(fetch(f"{site}/api/v1/travellers/", "{}", **headers)[1])["token"]

    _, screen = fetch(
        f"{site}/api/v1/cases/",
        json.dumps({"kind": "eat", **HELSINKI}),
        Authorization=f"Bearer {token}",
        **headers,
    )

    assert json.loads(screen)["places"]


def test_form_leads_to_cards(site, fetch):
    _, start = fetch(f"{site}/?{urlencode(HELSINKI)}")
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', start)[1]

    response, page = fetch(
        f"{site}/cases/", urlencode({"csrfmiddlewaretoken": token, "kind": "eat", **HELSINKI})
    )

    assert response.url != f"{site}/cases/"
    assert 'class="place"' in page
