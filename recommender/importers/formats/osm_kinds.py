"""Which OpenStreetMap objects are places or landmarks, and how much a traveller is likely to want them."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from recommender.importers.formats import text
from recommender.importers.formats.records import Reason

Tags = dict[str, str]


class Role(NamedTuple):
    kind: str
    category: str
    prominence: float
    # Churches and towers are everywhere; only those that an encyclopaedia knows are sights.
    only_if_notable: bool


def _roles(key: str, kind: str, values: str, prominence: float = 1, *, notable: bool = False) -> dict:
    return {(key, value): Role(kind, value, prominence, notable) for value in values.split()}


_SERVICES = """
    beauty beauty_salon bookmaker car car_parts car_repair copyshop dry_cleaning estate_agent
    funeral_directors hairdresser hearing_aids insurance laundry locksmith massage medical_supply
    money_lender motorcycle motorcycle_repair nails pawnbroker pest_control pet_grooming repair shoe_repair
    storage_rental tailor tattoo tool_hire trade travel_agency tyres wholesale
"""
_HOUSEHOLD = """
    appliance bathroom_furnishing bed carpet curtain doityourself doors electrical flooring furniture
    garden_centre hardware kiosk kitchen lighting lottery optician paint pet tiles window_blind
"""
ROLES: dict[tuple[str, str], Role] = {
    **_roles("amenity", "eat", "restaurant fast_food food_court"),
    **_roles("amenity", "coffee", "cafe ice_cream"),
    **_roles("amenity", "drink", "bar pub biergarten nightclub"),
    **_roles("amenity", "shop", "marketplace", 2),
    **_roles("amenity", "shop", "pharmacy", 0.6),
    **_roles("amenity", "see", "planetarium", 2),
    **_roles("amenity", "see", "arts_centre concert_hall music_venue theatre", 0.7),
    **_roles("amenity", "see", "cinema", 0.5),
    **_roles("amenity", "see", "place_of_worship monastery", 1.2, notable=True),
    **_roles("amenity", "see", "casino fountain library public_bath townhall", 0.7, notable=True),
    **_roles("tourism", "stay", "hotel hostel guest_house motel camp_site caravan_site alpine_hut"),
    **_roles("tourism", "stay", "apartment chalet", 0.7),
    **_roles("tourism", "stay", "wilderness_hut", 0.4),
    **_roles("tourism", "see", "museum zoo aquarium theme_park", 3),
    **_roles("tourism", "see", "attraction", 2.5),
    **_roles("tourism", "see", "viewpoint", 1.5),
    **_roles("tourism", "see", "gallery"),
    **_roles("tourism", "see", "artwork", 0.3),
    **_roles("historic", "see", "castle palace fort archaeological_site monastery", 2),
    **_roles("historic", "see", "monument ruins church city_gate citywalls manor ship tower aqueduct", 1.2),
    **_roles("historic", "see", "memorial tomb", 0.3),
    **_roles("historic", "see", "boundary_stone milestone wayside_cross wayside_shrine", 0.15),
    **_roles("leisure", "see", "park garden nature_reserve", 0.7),
    **_roles("leisure", "see", "water_park beach_resort"),
    **_roles("natural", "see", "beach hot_spring"),
    **_roles("natural", "see", "cave_entrance peak volcano", 0.6, notable=True),
    **_roles("waterway", "see", "waterfall"),
    **_roles("man_made", "see", "lighthouse windmill"),
    **_roles("man_made", "see", "bridge observatory tower", 0.6, notable=True),
    **_roles("place", "see", "square", 0.7, notable=True),
    **_roles("building", "see", "cathedral", 2),
    **_roles("shop", "shop", "mall department_store", 2),
    **_roles("shop", "shop", _HOUSEHOLD, 0.5),
    **_roles("shop", "shop", _SERVICES, 0.2),
    **_roles("shop", "coffee", "ice_cream"),
}
KEYS = frozenset(key for key, _ in ROLES)
# With any other value, these keys still make a place.
OPEN_KEYS = ("shop", "historic")
NOTABLE_KEYS = ("wikidata", "wikipedia", "heritage")
_VACANT = frozenset({"vacant", "empty", "closed", "disused", "abandoned"})
_ENDED = frozenset(
    {"disused", "abandoned", "closed", "demolished", "razed", "removed", "destroyed", "vacant"}
)
_PLANNED = frozenset({"construction", "proposed"})
_OPENINGS = ("opening_date", "start_date")
_DATE = re.compile(r"[~\s]*(\d{4}(?:-\d\d){0,2})\s*", re.ASCII)
# An earlier end is that of a sight's building work or first use, not of visits to it.
_LONG_AGO = "1950"
FORMER_KEYS = frozenset(
    f"{stage}:{key}" for stage in (*_ENDED, "was") for key in ("amenity", "shop", "tourism")
)
_NAMED_CLOSED = re.compile(
    r"[(（\[]\s*(?:(?:permanently )?closed(?: down)?"
    r"|geschlossen|fermée?|cerrado|chiuso|suljettu|閉店|閉館)\s*[)）\]]",
    re.IGNORECASE,
)
_PLAQUES = frozenset({"plaque", "blue_plaque", "stolperstein", "stolperschwelle", "bench", "ghost_bike"})
# The keys that can change what the roles say. Most objects have none, and skip those checks.
_QUALIFIERS = frozenset(
    {"access", "food", "memorial", "memorial:type", *NOTABLE_KEYS}
    | {*_ENDED, *_PLANNED, *_OPENINGS, "end_date"}
)


class Verdict(NamedTuple):
    kinds: tuple[str, ...]
    categories: tuple[str, ...]
    prominence: float


@lru_cache(maxsize=20_000)
def _verdict(pairs: tuple[tuple[str, str], ...], notable: bool) -> Verdict | Reason | None:
    roles, vacant = [], False
    for key, value in pairs:
        for word in text.words(value):
            role = ROLES.get((key, word))
            if word in _VACANT:
                vacant |= key in ("shop", "amenity")
            elif role and (notable or not role.only_if_notable):
                roles.append(role)
            elif key == "shop" and word != "no":
                roles.append(Role("shop", "" if word in ("yes", "store", "shop") else word, 1, False))
            elif key == "historic" and word != "no":
                roles.append(Role("see", "historic" if word in ("yes", "building") else word, 0.6, False))
    if any(role.kind != "see" for role in roles):
        # A hotel in an old building is a hotel.
        roles = [role for role in roles if role.category != "historic"]
    if not roles:
        return Reason.CLOSED if vacant else None
    kinds = tuple(sorted({role.kind for role in roles}))
    prominence = max(role.prominence for role in roles)
    if kinds != ("see",) and "see" in kinds:
        prominence = min(prominence, 1.5)
    return Verdict(kinds, tuple(sorted({role.category for role in roles} - {""})), prominence)


def judge(tags: Tags) -> Verdict | Reason | None:
    """What kind of place an object is, or why it is left out; None if it is no place at all."""
    pairs = tuple([(key, tags[key]) for key in KEYS.intersection(tags)])
    qualified = not _QUALIFIERS.isdisjoint(tags)
    notable = qualified and _is_notable(tags)
    verdict = _verdict(pairs, notable)
    if verdict is None:
        # Beside a live tag, these describe the place that was there before.
        return None if FORMER_KEYS.isdisjoint(tags) or "amenity" in tags else Reason.CLOSED
    if isinstance(verdict, Reason):
        return verdict
    if _NAMED_CLOSED.search(tags.get("name", "")):
        return Reason.CLOSED
    if tags.get("building") == "construction":
        return Reason.UNOPENED
    return _qualify(verdict, tags, notable) if qualified else verdict


def _is_notable(tags: Tags) -> bool:
    # Mappers often put a chain's entry on each of its branches.
    own_entry = "wikidata" in tags or "wikipedia" in tags
    of_brand = any(
        key in tags and tags[key] in (tags.get(f"brand:{key}"), tags.get(f"operator:{key}"))
        for key in ("wikidata", "wikipedia")
    )
    return (own_entry and not of_brand) or tags.get("heritage", "no") != "no"


def _in_stage(stages: frozenset[str], verdict: Verdict, tags: Tags) -> bool:
    marks = ("yes", "true", "1", *verdict.kinds, *verdict.categories)
    return any(tags[key].strip().lower() in marks for key in stages.intersection(tags))


def _today() -> str:
    return datetime.now(UTC).date().isoformat()


def _date(tags: Tags, key: str) -> str:
    """A year, a month or a day in ISO form; empty for anything else."""
    return match[1] if key in tags and (match := _DATE.fullmatch(tags[key])) else ""


def _unopened(verdict: Verdict, tags: Tags) -> bool:
    # As text, a month or a year is later than today only if all of it is.
    ahead = any((day := _date(tags, key)) and day > _today() for key in _OPENINGS)
    return ahead or _in_stage(_PLANNED, verdict, tags)


def _ended(verdict: Verdict, tags: Tags) -> bool:
    end = _date(tags, "end_date")
    history = end < _LONG_AGO and ("see" in verdict.kinds or "historic" in tags)
    passed = bool(end) and not history and end < _today()[: len(end)]
    return passed or _in_stage(_ENDED, verdict, tags)


def _qualify(verdict: Verdict, tags: Tags, notable: bool) -> Verdict | Reason:
    kinds, categories, prominence = verdict
    if _unopened(verdict, tags):
        return Reason.UNOPENED
    if _ended(verdict, tags):
        # The business has gone, but a ruin is still there to see.
        remains = {key: tags[key] for key in ("historic", "tourism") if key in tags}
        if remains.get("tourism") not in ("attraction", "viewpoint") or not (
            "historic" in tags or "ruins" in tags
        ):
            remains.pop("tourism", None)
        gone = any(tags.get(key) == "yes" for key in ("demolished", "razed", "removed", "closed"))
        ruin = None if gone else _verdict(tuple(remains.items()), notable)
        if not isinstance(ruin, Verdict):
            return Reason.CLOSED
        kinds, categories, prominence = ruin
    if tags.get("access") in ("private", "no", "employees", "members", "military"):
        return Reason.PRIVATE
    if tags.get("food") == "yes" and not {"drink", "coffee"}.isdisjoint(kinds):
        kinds = tuple(sorted({*kinds, "eat"}))
    if tags.get("memorial", tags.get("memorial:type")) in _PLAQUES:
        # A plaque's encyclopaedia entry is usually about the person.
        prominence = 0.1
    elif notable:
        prominence *= 2.5 if "wikipedia" in tags else 1.8
    return Verdict(kinds, categories, round(prominence, 2))


def _types(key: str, landmark_type: str, values: str) -> dict[tuple[str, str], str]:
    return {(key, value): landmark_type for value in values.split()}


_STREETS = "trunk primary secondary tertiary unclassified residential living_street pedestrian road footway"
# The first that matches counts.
LANDMARKS = {
    **_types("place", "TOWN", "city town village"),
    **_types("place", "DISTRICT", "borough suburb quarter neighbourhood hamlet island"),
    **_types("railway", "STATION", "station halt"),
    **_types("public_transport", "STATION", "station"),
    **_types("amenity", "STATION", "bus_station ferry_terminal"),
    **_types("aeroway", "STATION", "aerodrome terminal"),
    **_types("aerialway", "STATION", "station"),
    **_types("place", "SQUARE", "square"),
    **_types("highway", "STOP", "bus_stop"),
    **_types("railway", "STOP", "tram_stop"),
    **_types("public_transport", "STOP", "platform"),
    **_types("highway", "STREET", _STREETS),
}
_WELL_KNOWN = 1.7


def landmark_type(tags: Tags, verdict: Verdict | Reason | None) -> str:
    """The type of landmark that an object is; empty if none."""
    if not LANDMARKS.keys().isdisjoint(tags.items()):
        for (key, value), found in LANDMARKS.items():
            if tags.get(key) == value and not any(
                tags[stage] == "yes" for stage in _ENDED.intersection(tags)
            ):
                return "SQUARE" if found == "STREET" and tags.get("area") == "yes" else found
    if isinstance(verdict, Verdict) and verdict.prominence >= _WELL_KNOWN and "see" in verdict.kinds:
        return "SIGHT"
    return ""
