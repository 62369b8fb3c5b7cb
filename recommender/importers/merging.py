"""When two records are one place, and what is then known about it."""

import re
from collections.abc import Sequence
from typing import Any

from recommender.catalogue.names import name_key, words
from recommender.importers.formats.records import Record
from recommender.importers.formats.shapes import metres_between

SAME_DOOR_M = 10
NEAR_M = 25
# A group of statues, or the gates of a garden.
NEAR_SIGHT_M = 50
MAX_REACH_M = 500
# A café named after the park that it stands in is not the park.
OTHER_KIND_REACH_M = 50
FARTHEST_M = NEAR_SIGHT_M + 2 * MAX_REACH_M
_ARTICLES = frozenset({"the", "le", "la", "les", "el", "los", "las", "il", "der", "die", "das", "de", "het"})


def _differ(one: Any, other: Any) -> bool:
    return bool(one and other and one != other)


def _subscriber(phone: str) -> str:
    return re.sub(r"\D", "", phone)[-6:]


def _rivals(one: Record, other: Record, metres: float) -> bool:
    """Whether the records themselves say that they are two places, such as two branches in one mall."""
    if _differ(one.footprint.get("branch"), other.footprint.get("branch")):
        return True
    if set(one.kinds).isdisjoint(other.kinds) and _differ(one.hours, other.hours):
        return True
    if ("reach_m" in one.footprint) != ("reach_m" in other.footprint):
        return False
    return _differ(one.footprint.get("level"), other.footprint.get("level")) or (
        metres > SAME_DOOR_M
        and (
            _differ(_subscriber(one.phone), _subscriber(other.phone))
            or _differ(name_key(one.address), name_key(other.address))
        )
    )


def _within(one: Record, other: Record) -> float:
    shared = set(one.kinds).intersection(other.kinds)
    limit = MAX_REACH_M if shared else OTHER_KIND_REACH_M
    reach = sum(min(record.footprint.get("reach_m", 0), limit) for record in (one, other))
    return reach + (NEAR_SIGHT_M if "see" in shared else NEAR_M)


def _key(name: str) -> str:
    return name_key(name) or name


def aliases(record: Record) -> list[str]:
    """Two records can be one place only if they share one of these."""
    found = [_key(record.name)]
    if "wikidata" in record.footprint and "see" in record.kinds:
        # A sight's point and its outline are often named differently.
        found += [f"{record.footprint['wikidata']} {word}" for word in record.features.get("category", ())]
    return found


def _named_alike(one: Record, other: Record) -> bool:
    """A wikidata id is not enough: mappers put a cathedral's on its crypt and its tower too."""
    if _key(one.name) == _key(other.name):
        return True
    if set(aliases(one)).isdisjoint(aliases(other)):
        return False
    point, outline = sorted((one, other), key=lambda record: "reach_m" in record.footprint)
    own, others = ([record.name, *record.names.values()] for record in (point, outline))
    if not set(map(_key, own)).isdisjoint(map(_key, others)):
        return True
    if "reach_m" in point.footprint or "reach_m" not in outline.footprint:
        return False
    # The name of a part has some word that the name of the whole lacks.
    said = set(words(point.name)) - _ARTICLES
    return bool(said) and any(said.issubset(words(name)) for name in others)


def belongs(record: Record, group: Sequence[Record]) -> bool:
    """Whether a record has the name and position of one in the group, and is the rival of none."""
    apart = [(other, metres_between(record.lat, record.lon, other.lat, other.lon)) for other in group]
    return any(
        metres <= _within(record, other) and _named_alike(record, other) for other, metres in apart
    ) and not any(_rivals(record, other, metres) for other, metres in apart)


def radius_m(record: Record) -> float:
    """A quick bound: two records of one place are never farther apart than the sum of theirs."""
    return NEAR_SIGHT_M / 2 + min(record.footprint.get("reach_m", 0), MAX_REACH_M)


def combine(records: Sequence[Record]) -> Record:
    """All that the records know. Where they disagree, the earlier one counts."""
    first = records[0]
    for other in records[1:]:
        features = other.features | first.features
        for name, value in other.features.items():
            if isinstance(value, list) and isinstance(features[name], list):
                denied = first.lacks.get(name, ())
                features[name] = sorted({*first.features.get(name, ()), *value}.difference(denied))
        lacks = {
            name: sorted({*first.lacks.get(name, ()), *other.lacks.get(name, ())} - {*features.get(name, ())})
            for name in first.lacks | other.lacks
        }
        first = first._replace(
            source_id=first.source_id or other.source_id,
            names=other.names | first.names,
            kinds=sorted({*first.kinds, *other.kinds}),
            features={name: value for name, value in features.items() if value != []},
            lacks={name: lacked for name, lacked in lacks.items() if lacked},
            hours=first.hours or other.hours,
            address=first.address or other.address,
            phone=first.phone or other.phone,
            website=first.website or other.website,
            prominence=max(first.prominence, other.prominence),
            footprint=other.footprint | first.footprint,
        )
    return first
