"""Reading a place's names, features and contacts from its OpenStreetMap tags."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from recommender.importers.formats import text
from recommender.importers.formats.cuisines import DIETS, cuisine_words
from recommender.importers.formats.osm_kinds import Tags, Verdict
from recommender.importers.formats.records import Record

FEATURES = frozenset({"cuisine", "category", "diet", "amenities", "wheelchair", "stars", "description"})
# The language code for a second name whose language is not stated.
UNDETERMINED = "und"


class Column(NamedTuple):
    """A tag or column that the operator makes into a feature."""

    key: str
    feature: str
    type: str


_LANGUAGE = re.compile(r"name:(?!alt$|old$)([a-z]{2,3}(?:-[A-Za-z]{2,8}){0,2})")
_OLD_LANGUAGE_KEYS = {
    "name:ja_rm": "ja-Latn",
    "name:ja_kana": "ja-Hira",
    "name:ko_rm": "ko-Latn",
    "name:zh_pinyin": "zh-Latn",
    "int_name": UNDETERMINED,
    "alt_name": UNDETERMINED,
}
_STARS = re.compile(r"\s*([1-7])(?:[.,]\d)?(?![\d-])")
_WHEELCHAIR = {"yes": "yes", "designated": "yes", "limited": "limited", "no": "no"}
_YES = ("yes", "only")
# By tag: the amenity, the values that mean it is had, and those that mean it is not.
_AMENITIES = {
    "outdoor_seating": (
        "terrace",
        (*_YES, "terrace", "patio", "garden", "sidewalk", "street", "pedestrian_zone", "roof", "balcony"),
        ("no",),
    ),
    "beer_garden": ("terrace", _YES, ()),
    "internet_access": ("wifi", ("yes", "wlan", "wifi"), ("no",)),
    "wifi": ("wifi", ("yes", "free"), ("no",)),
    "takeaway": ("takeaway", _YES, ("no",)),
    "delivery": ("delivery", _YES, ("no",)),
    "air_conditioning": ("air_conditioning", _YES, ("no",)),
    "toilets": ("toilets", ("yes", "customers"), ("no",)),
    "toilets:wheelchair": ("toilets", _YES, ()),
    "changing_table": ("changing_table", _YES, ("no",)),
    "payment:cards": ("card_payment", _YES, ("no",)),
    "payment:credit_cards": ("card_payment", _YES, ("no",)),
    "payment:debit_cards": ("card_payment", _YES, ()),
    "payment:visa": ("card_payment", _YES, ()),
    "payment:mastercard": ("card_payment", _YES, ()),
    "dog": ("dogs", ("yes", "leashed", "unleashed"), ("no",)),
    "smoking": ("no_smoking", ("no", "outside"), ("yes", "dedicated")),
    "fee": ("free_entry", ("no", "donation"), ("yes",)),
    "breakfast": ("breakfast", ("yes", "buffet", "free", "included"), ("no",)),
    "live_music": ("live_music", _YES, ("no",)),
}
_MUSIC_VENUES = frozenset({"concert_hall", "music_venue"})


@lru_cache(maxsize=20_000)
def _language(key: str) -> str:
    match = _LANGUAGE.fullmatch(key)
    return match[1] if match else _OLD_LANGUAGE_KEYS.get(key, "")


def names_of(tags: Tags) -> tuple[str, dict[str, str]]:
    """The name to show, empty if there is none, and the other names by language."""
    name, alias = text.name_and_alias(tags.get("name", ""))
    names = {}
    for key in filter(_language, tags):
        if other := text.name_and_alias(tags[key])[0]:
            names[_language(key)] = other
    if alias and alias not in names.values():
        romanised = text.is_latin(alias) and not text.is_latin(name)
        names["en" if romanised and "en" not in names else UNDETERMINED] = alias
    return name or names.get("en") or next(iter(names.values()), ""), names


@lru_cache(maxsize=20_000)
def _states_word(key: str) -> bool:
    return key in _AMENITIES or key.startswith("diet:")


@lru_cache(maxsize=20_000)
def _statement(key: str, value: str) -> tuple[str, str, bool] | None:
    """The feature and the word that a tag speaks of, and whether the place has it."""
    if key in _AMENITIES:
        feature, (word, yes, no) = "amenities", _AMENITIES[key]
    else:
        feature, word, yes, no = "diet", text.word(key.removeprefix("diet:")), _YES, ("no",)
    said = text.words(value)
    had, lacked = any(part in yes for part in said), any(part in no for part in said)
    return (feature, word, had) if word and had != lacked else None


def _features(tags: Tags, verdict: Verdict) -> tuple[dict[str, Any], dict[str, list[str]]]:
    features: dict[str, Any] = {"category": list(verdict.categories)} if verdict.categories else {}
    had: dict[str, set[str]] = {}
    lacked: dict[str, set[str]] = {}
    if not _MUSIC_VENUES.isdisjoint(verdict.categories):
        had["amenities"] = {"live_music"}
    if "cuisine" in tags:
        for word in cuisine_words(tags["cuisine"]):
            had.setdefault("diet" if word in DIETS else "cuisine", set()).add(word)
    for key in filter(_states_word, tags):
        if statement := _statement(key, tags[key]):
            feature, word, has = statement
            if word != "free_entry" or "see" in verdict.kinds:
                (had if has else lacked).setdefault(feature, set()).add(word)
    for feature, words in had.items():
        features[feature] = sorted(words)
    if "wheelchair" in tags and (access := _WHEELCHAIR.get(tags["wheelchair"].strip().lower())):
        features["wheelchair"] = access
    if "stars" in tags and "stay" in verdict.kinds and (stars := _STARS.match(tags["stars"])):
        features["stars"] = int(stars[1])
    if (said := tags.get("description") or tags.get("description:en")) and (said := text.line(said)):
        features["description"] = said
    lacks = {name: sorted(left) for name, words in lacked.items() if (left := words - had.get(name, set()))}
    return features, lacks


def _address(tags: Tags) -> str:
    if street := tags.get("addr:street") or tags.get("addr:place"):
        return text.line(f"{street} {tags.get('addr:housenumber', '')}", text.ADDRESS_LENGTH)
    return text.line(tags["addr:full"], text.ADDRESS_LENGTH) if "addr:full" in tags else ""


def record_of(
    source_id: str,
    tags: Tags,
    verdict: Verdict,
    names: tuple[str, dict[str, str]],
    position: tuple[float, float, dict[str, Any]],
    columns: Sequence[Column] = (),
) -> Record:
    lat, lon, footprint = position
    features, lacks = _features(tags, verdict)
    for column in columns:
        if column.key in tags and (value := text.typed(tags[column.key], column.type)) is not None:
            features[column.feature] = value
    for key in ("branch", "level", "wikidata"):
        if key in tags and (mark := text.line(tags[key], text.NAME_LENGTH)):
            footprint[key] = mark
    hours = phone = website = ""
    if "opening_hours" in tags:
        # Hours cut short would be wrong hours.
        hours = text.line(tags["opening_hours"], text.HOURS_LENGTH + 2)
        hours = hours if len(hours) <= text.HOURS_LENGTH else ""
    for key in ("phone", "contact:phone", "contact:mobile", "mobile"):
        if key in tags and (phone := text.phone(tags[key])):
            break
    for key in ("website", "contact:website", "url"):
        if key in tags and (website := text.website(tags[key])):
            break
    return Record(
        source_id,
        *names,
        lat,
        lon,
        list(verdict.kinds),
        features,
        lacks,
        hours,
        _address(tags),
        phone,
        website,
        verdict.prominence,
        footprint,
    )
