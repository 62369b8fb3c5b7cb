import re
from urllib.parse import urlsplit

import orjson
import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st

from recommender.catalogue import builtin
from recommender.catalogue.models import Place
from recommender.importers.formats.osm_kinds import judge
from recommender.importers.formats.osm_tags import Column, names_of, record_of
from recommender.importers.formats.records import Reason


def tags_of(text):
    return dict(pair.split("=") for pair in text.split())


def record(tags, columns=()):
    tags = {"amenity": "restaurant", "name": "A"} | tags
    return record_of("node/1", tags, judge(tags), names_of(tags), (0, 0, {}), columns)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("amenity=nightclub;restaurant", ("drink", "eat")),
        ("amenity=Cafe", ("coffee",)),
        ("amenity=pub food=yes", ("drink", "eat")),
        ("amenity=restaurant tourism=hotel historic=building", ("eat", "stay")),
        ("amenity=place_of_worship wikidata=Q1", ("see",)),
        ("amenity=place_of_worship", None),
        ("amenity=bank", None),
        ("historic=no", None),
        ("shop=no", None),
        ("shop=kites", ("shop",)),
        ("shop=vacant", Reason.CLOSED),
        ("disused:amenity=restaurant", Reason.CLOSED),
        ("was:shop=books", Reason.CLOSED),
        ("amenity=cafe disused=yes", Reason.CLOSED),
        ("amenity=cafe name=Kiva(closed)", Reason.CLOSED),
        ("tourism=museum abandoned=yes", Reason.CLOSED),
        ("amenity=cafe disused=no", ("coffee",)),
        ("amenity=cafe disused:amenity=bar", ("coffee",)),
        ("historic=ruins abandoned=yes", ("see",)),
        ("historic=castle tourism=hotel disused=yes", ("see",)),
        ("amenity=restaurant access=private", Reason.PRIVATE),
    ],
)
def test_kinds(tags, expected):
    verdict = judge(tags_of(tags))

    assert getattr(verdict, "kinds", verdict) == expected


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("amenity=cafe opening_date=2026-06-17", Reason.UNOPENED),
        ("amenity=cafe opening_date=2026-07", Reason.UNOPENED),
        ("historic=memorial start_date=~2027", Reason.UNOPENED),
        ("amenity=cafe opening_date=2026-06-14", ("cafe",)),
        ("amenity=cafe opening_date=2026", ("cafe",)),
        ("amenity=cafe opening_date=soon", ("cafe",)),
        ("amenity=cafe construction=yes", Reason.UNOPENED),
        ("tourism=hotel construction=hotel", Reason.UNOPENED),
        ("tourism=hotel building=construction", Reason.UNOPENED),
        ("tourism=hotel proposed=yes", Reason.UNOPENED),
        ("tourism=hotel construction=minor", ("hotel",)),
        ("amenity=cafe end_date=2026-06-13", Reason.CLOSED),
        ("amenity=cafe end_date=1930", Reason.CLOSED),
        ("tourism=museum end_date=2025", Reason.CLOSED),
        ("amenity=cafe end_date=2026-06", ("cafe",)),
        ("amenity=cafe end_date=2030-01-01", ("cafe",)),
        ("amenity=cafe end_date=unknown", ("cafe",)),
        ("historic=ruins end_date=1648", ("ruins",)),
        ("historic=memorial end_date=1989-11-09", ("memorial",)),
        ("tourism=attraction ruins=yes end_date=1986", ("attraction",)),
        ("historic=castle tourism=hotel end_date=2019", ("castle",)),
        ("historic=castle tourism=hotel end_date=1648", ("castle", "hotel")),
        ("building=cathedral start_date=1248 end_date=1880", ("cathedral",)),
    ],
)
@time_machine.travel("2026-06-15 12:00Z")
def test_a_place_counts_between_its_opening_and_its_end_and_a_ruin_after_it(tags, expected):
    verdict = judge(tags_of(tags))

    assert getattr(verdict, "categories", verdict) == expected


@pytest.mark.parametrize(
    ("tags", "kind", "features"),
    [
        ("amenity=music_venue", "see", {"category": ["music_venue"], "amenities": ["live_music"]}),
        ("amenity=concert_hall", "see", {"category": ["concert_hall"], "amenities": ["live_music"]}),
        ("amenity=pub live_music=yes", "drink", {"category": ["pub"], "amenities": ["live_music"]}),
        ("amenity=pub live_music=no", "drink", {"category": ["pub"]}),
        ("amenity=cinema", "see", {"category": ["cinema"]}),
    ],
)
def test_live_music_and_films_can_be_asked_for(tags, kind, features):
    place = record(tags_of(tags))

    assert (place.kinds, place.features) == ([kind], features)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("amenity=cafe", 1),
        ("amenity=cafe brand:wikidata=Q1", 1),
        ("amenity=cafe wikidata=Q1 brand:wikidata=Q1", 1),
        ("amenity=cafe wikidata=Q2", 1.8),
        ("tourism=museum wikipedia=en:Mint", 7.5),
        ("historic=memorial memorial=stolperstein wikidata=Q3", 0.1),
        ("shop=hairdresser", 0.2),
    ],
)
def test_prominence(tags, expected):
    assert judge(tags_of(tags)).prominence == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("italian;pizza; noodles", "italian noodle pizza"),
        ("thai/japanese", "japanese thai"),
        ("salad,_sandwich", "salad sandwich"),
        ("日本酒,焼酎", "sake shochu"),
        ("Middle Eastern", "middle_eastern"),
        ("indian;パキスタン", "indian pakistani"),
        ("ベトナム料理、カレー", "curry vietnamese"),
        ("jewisch-italian", "italian jewish"),
        ("Griechisch;cuisine française", "french greek"),
        ("tex-mex;Fish & Chips", "fish_and_chips tex_mex"),
        ("vietnamse", "vietnamese"),
        ("austrian;slovak;malian;pissaladière", "austrian malian pissaladiere slovak"),
        ("yes;;", ""),
    ],
)
def test_cuisine(value, expected):
    assert record({"cuisine": value}).features.get("cuisine", []) == expected.split()


def test_had_lacked_and_unknown_are_kept_apart():
    place = record(
        tags_of(
            "cuisine=vegan diet:halal=only diet:kosher=no diet:gluten_free=limited outdoor_seating=no"
            " internet_access=wlan smoking=separated wheelchair=maybe charge=18€"
        )
    )

    assert place.features == {"category": ["restaurant"], "diet": ["halal", "vegan"], "amenities": ["wifi"]}
    assert place.lacks == {"diet": ["kosher"], "amenities": ["terrace"]}


def test_every_built_in_amenity_can_be_read():
    tags = tags_of(
        "tourism=museum outdoor_seating=yes internet_access=wlan takeaway=only delivery=yes toilets=yes"
        " air_conditioning=yes changing_table=yes payment:visa=yes dog=leashed smoking=no fee=no"
        " breakfast=yes live_music=yes"
    )
    labels = next(feature["word_labels"] for feature in builtin.FEATURES if feature["name"] == "amenities")

    assert record(tags).features["amenities"] == sorted(labels)


@pytest.mark.parametrize(
    ("value", "expected"), [("4", 4), ("3S", 3), ("4,5", 4), ("12", None), ("2-3", None)]
)
def test_stars(value, expected):
    assert record({"tourism": "hotel", "stars": value}).features.get("stars") == expected


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({"name": "宝萊軒 (Horaiken)"}, ("宝萊軒", {"en": "Horaiken"})),
        ({"name": "五大陸（Gotairiku)"}, ("五大陸", {"en": "Gotairiku"})),
        ({"name": "Теремок (Teremok"}, ("Теремок", {"en": "Teremok"})),
        ({"name": "藪 (Yabu)", "name:en": "Kanda Yabu"}, ("藪", {"en": "Kanda Yabu", "und": "Yabu"})),
        ({"name": "Rivoli (Jardin)"}, ("Rivoli (Jardin)", {})),
        ({"name": "Äiti ja lapset;Kaksi lasta"}, ("Äiti ja lapset", {"und": "Kaksi lasta"})),
        ({"name": 'Freddy"s  Fish &amp; Co\0'}, ("Freddy's Fish & Co", {})),
        (
            {"name:en": "Mill", "name:etymology": "x", "name:ja_rm": "Miru"},
            ("Mill", {"en": "Mill", "ja-Latn": "Miru"}),
        ),
    ],
)
def test_names(tags, expected):
    assert names_of(tags) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("09 627161;0404640095", "09 627161"),
        ("+358 (0)294 500 501", "+358 294 500 501"),
        ("(09) 22 88 00", "09 22 88 00"),
        ("+886-2-2563-2380~3", "+886 2 2563 2380"),
        ("08821/55140 / 0151 238426", "08821 55140"),
        ("Tel. ０３－３４６２－０２６１", "03 3462 0261"),
        ("https://example.org/123456", ""),
    ],
)
def test_phone(value, expected):
    assert record({"phone": value}).phone == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("mocafe.example", "http://mocafe.example"),
        ("HTTPS://Www.A.example/Menu;https://b.example", "https://www.a.example/Menu"),
        ("http//a.example/my menu", "http://a.example/my%20menu"),
        ("javascript:alert(1)", ""),
        ("ftp://a.example", ""),
        ("info@a.example", ""),
        ("none", ""),
    ],
)
def test_website(value, expected):
    assert record({"website": value}).website == expected


KEYS = """
    name name:en cuisine shop diet:vegan wheelchair stars description opening_hours phone website addr:street
    addr:housenumber branch extra
"""
PIECES = st.sampled_from(
    ["http://", "a.example", ";", "(", "）", "\0", " ", "東京", "+358 ", "9" * 30, "é" * 400]
)
DIRT = st.lists(PIECES | st.text(max_size=8), max_size=8).map("".join)


@given(st.fixed_dictionaries(dict.fromkeys(KEYS.split(), DIRT)), st.sampled_from(["real", "integer", "set"]))
def test_any_tags_give_values_that_fit_the_catalogue(tags, extra_type):
    place = record(tags | {"tourism": "hotel"}, [Column("extra", "extra", extra_type)])

    assert b"\\u0000" not in orjson.dumps(tuple(place)).replace(b"\\\\", b"")
    for name in ("name", "hours", "address", "phone", "website"):
        assert len(getattr(place, name)) <= Place._meta.get_field(name).max_length
    assert re.fullmatch(r"\+?[\d -]*", place.phone)
    assert not place.website or urlsplit(place.website).scheme in ("http", "https")
    for words in filter(lambda value: isinstance(value, list), place.features.values()):
        assert words == sorted(set(words))
        assert all(word and word == word.lower() and " " not in word for word in words)
