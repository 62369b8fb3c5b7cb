"""What the calls answer. The typed dictionaries are also the OpenAPI schema."""

from typing import Any, Literal, NotRequired, TypedDict, cast

from django.utils.translation import gettext as _

from recommender.cases.models import Status
from recommender.cases.screens import Listed, Screen
from recommender.cases.ways_out import Relaxation
from recommender.cases.wording import Wording
from recommender.catalogue import hours
from recommender.catalogue.events.dates import Date, Shape, to_come
from recommender.catalogue.habits import Habits
from recommender.catalogue.listings import Sighting, moment_of
from recommender.catalogue.names import public_id
from recommender.catalogue.wording import PlaceWording
from recommender.engine.assumptions import Assumption
from recommender.engine.features import Op
from recommender.engine.offers import Offer
from recommender.engine.preferences import Preference

OSM_CREDIT = "© OpenStreetMap contributors, https://www.openstreetmap.org/copyright"
DATES = 10
OPEN: dict[int, Literal["yes", "no", "unknown"]] = {
    hours.OPEN: "yes",
    hours.CLOSED: "no",
    hours.UNKNOWN: "unknown",
}


class DateAnswer(TypedDict):
    """In local time. An all-day date gives days, of which `ends` is the last."""

    starts: str
    ends: str | None
    all_day: bool


class PlaceAnswer(TypedDict):
    id: int
    source_id: str
    name: str
    names: dict[str, str]
    display_name: str
    kinds: list[str]
    lat: float
    lon: float
    distance_m: int | None
    walk_minutes: int | None
    open: Literal["yes", "no", "unknown"]
    hours: str | None
    hours_text: str
    hours_note: str | None
    features: dict[str, Any]
    address: str | None
    phone: str | None
    website: str | None
    sample: bool
    credit: str | None
    # Of an event: the date that is on at arrival, and those to come.
    dates: NotRequired[list[DateAnswer]]
    reason: NotRequired[str]


class PreferenceAnswer(TypedDict):
    key: str
    feature: str | None
    op: str
    value: str | float | list[list[str]]
    must: bool
    include_unknown: bool
    label: str


class AssumptionAnswer(TypedDict):
    """What the ranking takes from memory. To remove it, post its key to relax/ in `drop`."""

    key: str
    origin: str
    source: str
    label: str
    places: list[int]
    weights: dict[str, float]


class SuggestionAnswer(TypedDict):
    """Post it, with the cycle, to critiques/."""

    place: int
    feature: str | None
    op: str
    value: str | float
    picked: bool
    count: int
    label: str


class RelaxationAnswer(TypedDict):
    """Post it, with the cycle, to relax/."""

    type: str
    count: int
    nearest_m: int
    label: str
    drop: NotRequired[list[str]]
    soften: NotRequired[str]
    include_unknown: NotRequired[str]
    radius_m: NotRequired[int]
    at: NotRequired[str]


class LinkAnswer(TypedDict):
    url: str
    title: str


class PurposeAnswer(TypedDict):
    title: str
    links: list[LinkAnswer]


class ScreenAnswer(TypedDict):
    id: int
    cycle: int
    status: Literal["open", "selected", "quit"]
    kind: str
    purpose: PurposeAnswer | None
    trip: int | None
    for_bag: bool
    at: str
    radius_m: int
    matching: int
    unseen: int
    places: list[PlaceAnswer]
    preferences: list[PreferenceAnswer]
    needs: list[PreferenceAnswer]
    assumed: list[AssumptionAnswer]
    suggestions: list[SuggestionAnswer]
    relaxations: list[RelaxationAnswer]


class PlacesAnswer(TypedDict):
    count: int
    next: str | None
    results: list[PlaceAnswer]


class TokenAnswer(TypedDict):
    token: str


def place(seen: Sighting, wording: PlaceWording) -> PlaceAnswer:
    listing, values, specs = seen.place, seen.values, wording.schema.specs
    answer: PlaceAnswer = {
        "id": listing.id,
        "source_id": public_id(listing.source_id),
        "name": listing.name,
        "names": listing.names,
        "display_name": wording.name(listing)[0],
        "kinds": listing.kinds,
        "lat": listing.lat,
        "lon": listing.lon,
        "distance_m": seen.distance_m,
        "walk_minutes": seen.walk_minutes or None,
        "open": OPEN[seen.state],
        "hours": listing.hours or None,
        "hours_text": wording.hours(seen).text,
        "hours_note": wording.holiday_note(listing) or None,
        "features": {name: values.get(name) for kind in listing.kinds for name in specs.get(kind, ())},
        "address": listing.address or None,
        "phone": listing.phone or None,
        "website": listing.website or None,
        "sample": listing.sample,
        "credit": OSM_CREDIT if listing.from_osm else None,
    }
    if listing.dates is not None:
        answer["dates"] = [_date(date, listing.zone) for date in to_come(listing.dates, seen.arrival, DATES)]
    return answer


def _date(date: Date, zone: str) -> DateAnswer:
    start, end = moment_of(date.start, zone), moment_of(date.end, zone)
    if date.shape == Shape.ALL_DAY:
        last = moment_of(date.end - 1, zone)
        return {"starts": start.date().isoformat(), "ends": last.date().isoformat(), "all_day": True}
    ends = end.isoformat() if date.shape == Shape.TIMED else None
    return {"starts": start.isoformat(), "ends": ends, "all_day": False}


def screen(seen: Screen, habits: Habits) -> ScreenAnswer:
    wording, listed, status = Wording.of(seen, habits), seen.listed, seen.conversation.status
    answer: ScreenAnswer = {
        "id": seen.case.pk,
        "cycle": seen.cycle,
        "status": Status(status).value,  # type: ignore[typeddict-item]
        "kind": seen.case.kind_id,
        "purpose": cast(PurposeAnswer | None, seen.conversation.purpose),
        "trip": seen.case.trip_id,
        "for_bag": seen.case.for_bag,
        "at": _time(wording.search.minute, wording),
        "radius_m": wording.search.radius_m,
        "matching": 0,
        "unseen": 0,
        "places": [],
        "preferences": [_preference(preference, wording) for preference in seen.state.query.preferences],
        "needs": [_preference(need, wording) for need in seen.state.query.needs],
        "assumed": [_assumption(assumed, wording) for assumed in seen.state.query.assumed],
        "suggestions": [],
        "relaxations": [],
    }
    if listed:
        answer["matching"] = count = listed.ranking.count
        answer["unseen"] = listed.ranking.unseen
        for sighting, reason in listed.cards:
            answer["places"].append(
                {**place(sighting, wording), "reason": wording.reason(reason, sighting, count)}
            )
        answer["suggestions"] = [_suggestion(offer, listed, wording) for offer in listed.suggestions]
        answer["relaxations"] = [_relaxation(way, wording) for way in listed.relaxations]
    elif seen.chosen:
        answer["matching"], answer["places"] = (
            1,
            [{**place(seen.chosen, wording), "reason": _("Your choice")}],
        )
    return answer


def _time(minute: int, wording: Wording) -> str:
    return moment_of(minute, wording.zone).isoformat()


def _preference(preference: Preference, wording: Wording) -> PreferenceAnswer:
    return {
        "key": preference.key,
        "feature": preference.feature,
        "op": preference.op.value,
        "value": preference.value.id if preference.op is Op.LIKE else preference.value,
        "must": preference.must,
        "include_unknown": preference.include_unknown,
        "label": wording.preference(preference),
    }


def _assumption(assumed: Assumption, wording: Wording) -> AssumptionAnswer:
    source, label = wording.assumption(assumed)
    return {
        "key": assumed.key,
        "origin": assumed.origin.value,
        "source": source,
        "label": label,
        "places": [card.id for card in assumed.cards],
        "weights": dict(assumed.weights),
    }


def _suggestion(offer: Offer, listed: Listed, wording: Wording) -> SuggestionAnswer:
    return {
        "place": int(listed.nearby.table.ids[offer.row]),
        "feature": offer.critique.feature,
        "op": offer.critique.op.value,
        "value": offer.critique.value,
        "picked": False,
        "count": offer.count,
        "label": wording.button(offer.critique),
    }


def _relaxation(way: Relaxation, wording: Wording) -> RelaxationAnswer:
    arguments = way.arguments | ({"at": _time(way.at, wording)} if way.at else {})
    about = {"type": way.way.value, "count": way.count, "nearest_m": way.nearest_m}
    return cast(RelaxationAnswer, {**about, "label": wording.relaxation(way), **arguments})
