import re
import shutil
import subprocess
from pathlib import Path

import pytest
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from recommender.catalogue.models import Place
from tests.cases.test_pages import begin, sheet, tap
from tests.installation import SCRIPT
from tests.plans.planning import fill_in
from tests.town import HERE, add_place

ROOT = Path(__file__).parents[1]
PLACEHOLDER_OR_LETTER = re.compile(r"(%\(\w+\)s|%s|<[^>]+>)|[A-Za-z]")


@pytest.fixture
def starred(tmp_path, settings):
    """Greek, in which every letter of every message that `makemessages` finds is a star."""
    if not shutil.which("xgettext"):
        pytest.skip("needs GNU gettext")
    for folder in ("recommender", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / "source" / folder, ignore=shutil.ignore_patterns("*.pyc"))
    (tmp_path / "source" / "locale").mkdir()
    subprocess.run(
        [SCRIPT, "makemessages", "-l", "el"], cwd=tmp_path / "source", check=True, capture_output=True
    )
    [found] = tmp_path.glob("source/locale/el/LC_MESSAGES/django.po")
    with found.open("rb") as source:
        catalogue = read_po(source)

    def star(text):
        return PLACEHOLDER_OR_LETTER.sub(lambda match: match[1] or "*", text)

    for message in list(catalogue)[1:]:
        message.string = tuple(map(star, message.id)) if message.pluralizable else star(message.id)
    with found.with_suffix(".mo").open("wb") as compiled:
        write_mo(compiled, catalogue)
    settings.LOCALE_PATHS = [tmp_path / "source" / "locale"]
    settings.LANGUAGES = [("en", "English"), ("el", "Greek")]


def test_every_word_on_the_travellers_pages_is_marked_for_translation(starred, empty_ontology, clock, client):
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "el"
    pages = [client.get("/")]
    for number in range(1, 8):
        features = {"cuisine": ["thai"], "category": ["cafe"], "price": 2, "amenities": ["terrace"]}
        features |= {"diet": ["vegan"] * (number == 7), "wheelchair": "yes", "description": "…"}
        add_place(f"№{number}", 100 * number, hours="10:00-20:00", **features)
    here = {"lat": HERE.lat, "lon": HERE.lon}
    first = begin(client)
    opened = sheet(client, first)
    pages += [
        first,
        opened,
        client.get(f"{first.redirect_chain[-1][0]}map/"),
        client.get("/"),
        client.get("/", here),
    ]
    pages += [tap(client, opened, "#i-arrow"), client.get("/notes/"), client.get("/nowhere/")]
    pages += [client.get("/where/", {"q": "?"}), client.get("/search/", here | {"q": "1"})]
    pages += [client.get(f"/places/{Place.objects.first().pk}/", here), begin(client, at="2027-05-13T03:00")]
    trip, place = fill_in(client, children=1).url, Place.objects.first().pk
    client.post(f"{trip}bag/{place}/add/", here | {"at": "2027-05-14T12:00"})
    parts = ("", "edit/", "delete/", "bag/?q=1", f"bag/{place}/")
    pages += map(client.get, [*(trip + part for part in parts), "/trips/saved/", "/offline/", "/"])

    for page in pages:
        markup = re.sub(r"(?s)<(script|code).*?</\1>|&\w+;|ontour", "", page.text)
        spoken = " ".join(re.findall(r'(?:aria-label|title|placeholder)="([^"]*)"', markup))
        assert "***" in markup
        assert re.findall(r"[A-Za-z]{2,}", re.sub(r"<[^>]+>", " ", markup) + spoken) == []
