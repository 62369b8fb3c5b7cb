"""The paper's other two starts: like a place that the traveller knows, and with features that they name."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from recommender.cases.starting import MOST_STATED
from recommender.cases.views.start import open_case
from recommender.cases.wording import Wording
from recommender.catalogue.coverage import kinds_around
from recommender.catalogue.finding import find_places
from recommender.catalogue.geography import MAX_RADIUS_M
from recommender.catalogue.habits import habits_of
from recommender.catalogue.listings import DAY, listings_by_id
from recommender.catalogue.nearby import Search, find_nearby
from recommender.catalogue.schema import current_version, load_schema
from recommender.catalogue.views import RESULTS, TextForm
from recommender.catalogue.wording import PlaceWording, sentence
from recommender.engine.columns import Column, Numbers, Texts, Words
from recommender.engine.features import CLOSES_IN, DISTANCE, STARTS_IN, Op
from recommender.engine.initialisation import rated_badly
from recommender.engine.preferences import Preference
from recommender.frame.errors import bad_input, first_error
from recommender.frame.places import found
from recommender.frame.responses import page, part, see_other, targets
from recommender.frame.situation import Situation, situated
from recommender.plans.models import Note
from recommender.travellers.cookies import token_hash_of

MOST_WORDS = 40
MOST_LIMITS = 5
LIMITS = {DISTANCE: (200, 500, 1000), CLOSES_IN: (60, 120, 240), STARTS_IN: (180, DAY, 3 * DAY, 7 * DAY)}
INCLUSIVE = {Op.LESS: Op.AT_MOST, Op.MORE: Op.AT_LEAST}


@require_safe
@situated
def like(request: HttpRequest, situation: Situation) -> HttpResponse:
    """Places from the notes that were not rated badly, until a name is typed."""
    form, spot = TextForm(request.GET), situation.spot
    if not form.is_valid():
        return bad_input(request, first_error(form))
    if spot is None:
        return see_other(f"{reverse('where')}?{situation.query}")
    wording = PlaceWording(load_schema(current_version().schema), habits_of(request))
    if text := form.cleaned_data["q"]:
        ids = find_places(spot, radius_m=MAX_RADIUS_M, text=text).slice(0, RESULTS)
    else:
        notes = Note.objects.filter(traveller__token_hash=token_hash_of(request)).order_by("-id")
        latest = list(notes.values_list("place", "rating")[:RESULTS])
        ratings = {place: rating for place, rating in reversed(latest) if rating}
        ids = [place for place in dict(latest) if not rated_badly(ratings.get(place))]
    known = listings_by_id(ids, wording.schema)
    rows = [found(known[pk], wording) for pk in ids if pk in known and known[pk].sample == spot.sample]
    context = {"q": text, "places": rows, "situation": situation, "sample": spot.sample, "tab": "nearby"}
    if targets(request, "found"):
        return part(request, "cases/_known.html", context)
    return page(request, "cases/like.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@situated
def features(request: HttpRequest, situation: Situation) -> HttpResponse:
    if (spot := situation.spot) is None:
        return see_other(f"{reverse('where')}?{situation.query}")
    if request.method == "POST":
        if len(wanted := list(_wanted(request))) > MOST_STATED:
            return bad_input(request, _("Name at most %s features.") % MOST_STATED)
        return open_case(request, situation, kind=request.POST.get("kind", ""), preferences=wanted)
    version = current_version()
    if not (kinds := kinds_around(spot, version)):
        return see_other(f"{reverse('start')}?{situation.query}")
    kind = next((kind for kind in kinds if kind.slug == request.GET.get("kind")), kinds[0])
    nearby = find_nearby(Search(kind.slug, spot, kind.radius_m, situation.minute, situation.minute), version)
    wording = Wording(load_schema(version.schema), habits_of(request), nearby.search)
    rows = [
        {"name": name, "label": _(wording.schema.features[name].label), "options": options}
        for name, column in nearby.table.columns.items()
        if not column.blank.all() and ((options := _options(column, wording)) or isinstance(column, Texts))
    ]
    context = {
        "kinds": [{"slug": one.slug, "label": _(one.label)} for one in kinds],
        "kind": kind.slug,
        "features": rows,
        "situation": situation,
        "tab": "nearby",
    }
    return page(request, "cases/features.html", context)


def _wanted(request: HttpRequest) -> Iterator[dict[str, Any]]:
    """Whether they suit the kind is for the conversation to check."""
    for field, given in request.POST.items():
        control, _dash, feature = field.partition("-")
        if control in ("pick", "words") and (text := str(given).strip()):
            op, _colon, value = (text if control == "pick" else f"{Op.WITH}:{text}").partition(":")
            must = request.POST.get(f"strength-{feature}") == "must"
            yield {"feature": feature, "op": op, "value": value, "must": must}


def _options(column: Column, wording: Wording) -> list[tuple[str, str]]:
    """What the places that are open nearby make it worth asking for: each option's value and label."""
    name, buttons = column.feature.name, column.feature.buttons
    asks: list[Preference] = []
    if isinstance(column, Numbers):
        known = column.values[~column.blank]
        spread = np.unique(np.quantile(known, np.linspace(0, 1, MOST_LIMITS), method="nearest")).tolist()
        limits = LIMITS.get(name) or (np.unique(known).tolist() if len(set(known)) <= MOST_LIMITS else spread)
        asks = [Preference(name, INCLUSIVE[op], limit) for op in buttons for limit in limits]
        asks = [ask for ask in asks if column.judge(ask.op, ask.value).met.any()]
    elif isinstance(column, Words):
        counts = dict(zip(column.has.words, column.has.totals(~column.blank).tolist(), strict=True))
        offered = [word for word in column.feature.button_words or counts if counts.get(word)]
        words = sorted(offered, key=lambda word: (-counts[word], word))[:MOST_WORDS]
        words.sort(key=lambda word: wording.word(name, word).casefold())
        asks = [Preference(name, op, word) for op in buttons for word in words]
    return [(f"{ask.op}:{ask.value}", sentence(wording.preference(ask))) for ask in asks]
