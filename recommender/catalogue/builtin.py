"""The kinds and features that an installation starts with. After that they belong to its operator."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext_noop as _

from recommender.catalogue.models import Feature, Kind, Revision
from recommender.catalogue.word_labels import CATEGORIES, CUISINES
from recommender.engine.features import CLOSES_IN, DISTANCE, PRICE, STARTS_IN
from recommender.engine.features import SITUATIONAL as SITUATIONAL

CATEGORY = "category"
EVENT, TOPIC = "event", "topic"
FREE = "free_entry"
PRICE_BANDS = range(1, 5)

KINDS = [
    ("eat", _("Eat"), 2000, [11, 12, 13, 18, 19, 20]),
    ("coffee", _("Coffee"), 2000, [5, 6, 7, 8, 9, 15]),
    ("drink", _("Drink"), 2000, [21, 22, 23, 0, 1]),
    ("see", _("See"), 2500, [10, 14, 16, 17]),
    ("stay", _("Stay"), 3000, [2, 3, 4]),
    ("shop", _("Shop"), 2000, []),
]
EVERY_KIND = [slug for slug, *_rest in KINDS]
FOOD = ["eat", "coffee", "drink"]

FEATURES: list[dict[str, Any]] = [
    {"name": DISTANCE, "label": _("Distance"), "type": "real", "less_label": _("Closer"), "step": 70},
    {
        "name": CLOSES_IN,
        "label": _("Closing time"),
        "type": "real",
        "more_label": _("Open later"),
        "span": 360,
        "step": 60,
    },
    {
        "name": PRICE,
        "label": _("Price"),
        "type": "integer",
        "less_label": _("Cheaper"),
        "more_label": _("Fancier"),
        "span": 3,
    },
    {
        "name": "cuisine",
        "label": _("Cuisine"),
        "type": "set",
        "kinds": FOOD,
        "with_label": "{}",
        "without_label": _("Not {}"),
        "word_labels": CUISINES,
        "plain_words": ["coffee_shop"],
    },
    {
        "name": CATEGORY,
        "label": _("Type of place"),
        "type": "set",
        "with_label": "{}",
        "without_label": _("Not {}"),
        "word_labels": CATEGORIES,
        "plain_words": ["attraction"],
    },
    {
        "name": "diet",
        "label": _("Diet"),
        "type": "set",
        "kinds": FOOD,
        "with_label": "{}",
        "partial": True,
        "implies": {"vegan": ["vegetarian"]},
        "word_labels": {
            "vegan": _("vegan"),
            "vegetarian": _("vegetarian"),
            "halal": _("halal"),
            "kosher": _("kosher"),
            "gluten_free": _("gluten-free"),
            "lactose_free": _("lactose-free"),
        },
    },
    {
        "name": "amenities",
        "label": _("Amenities"),
        "type": "set",
        "with_label": _("With {}"),
        "plain_words": ["no_smoking", "toilets"],
        "partial": True,
        "word_labels": {
            "terrace": _("terrace"),
            "wifi": _("Wi-Fi"),
            "takeaway": _("takeaway"),
            "delivery": _("delivery"),
            "air_conditioning": _("air conditioning"),
            "toilets": _("toilets"),
            "changing_table": _("baby changing"),
            "card_payment": _("card payment"),
            "dogs": _("dogs allowed"),
            "no_smoking": _("no smoking"),
            "free_entry": _("free entry"),
            "breakfast": _("breakfast"),
            "live_music": _("live music"),
        },
    },
    {
        "name": "wheelchair",
        "label": _("Wheelchair access"),
        "type": "nominal",
        "with_label": "{}",
        "word_labels": {
            "yes": _("wheelchair access"),
            "limited": _("limited wheelchair access"),
            "no": _("no wheelchair access"),
        },
        "button_words": ["yes"],
    },
    {
        "name": "stars",
        "label": _("Stars"),
        "type": "integer",
        "kinds": ["stay"],
        "less_label": _("Fewer stars"),
        "more_label": _("More stars"),
        "span": 4,
    },
    {
        "name": "description",
        "label": _("Description"),
        "type": "text",
        "with_label": _("Mentions “{}”"),
        "without_label": _("Without “{}”"),
    },
]

EVENT_FEATURES: list[dict[str, Any]] = [
    {
        "name": STARTS_IN,
        "label": _("Start"),
        "type": "real",
        "less_label": _("Sooner"),
        "more_label": _("Later"),
        "span": 3 * 24 * 60,
        "step": 120,
        "position": 0,
    },
    {
        "name": TOPIC,
        "label": _("Topic"),
        "type": "set",
        "with_label": "{}",
        "without_label": _("Not {}"),
        "word_labels": {"tv": _("TV"), "book": _("books"), "game": _("games"), "automobile": _("cars")},
        "position": 3,
    },
]
SHARED_WITH_EVENTS = (DISTANCE, PRICE, "amenities", "wheelchair", "description")


@transaction.atomic
def install(**_signal: Any) -> None:
    """Fill a new database; one that has been filled keeps its operator's changes."""
    if Revision.objects.get_or_create(pk=1)[1]:
        _install_places()
    if not Feature.objects.filter(name=STARTS_IN).exists():
        _install_events()


def _install_events() -> None:
    kind = Kind.objects.get_or_create(slug=EVENT, defaults={"label": _("Events"), "radius_m": 5000})[0]
    own = [Feature.objects.get_or_create(name=one["name"], defaults=one)[0] for one in EVENT_FEATURES]
    kind.features.add(*own, *Feature.objects.filter(name__in=SHARED_WITH_EVENTS))


def _install_places() -> None:
    for position, (slug, label, radius_m, peak_hours) in enumerate(KINDS):
        Kind.objects.create(
            slug=slug, label=label, position=position, radius_m=radius_m, peak_hours=peak_hours
        )
    for position, feature in enumerate(FEATURES):
        fields = {name: value for name, value in feature.items() if name != "kinds"}
        Feature.objects.create(position=position, **fields).kinds.set(feature.get("kinds", EVERY_KIND))
