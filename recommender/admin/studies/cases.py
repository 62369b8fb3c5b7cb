"""A case as a timeline. It gives no position, no name for one, and no distance to a place."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ontology.admin.fields import number
from recommender.cases.history import Conversation, Played, reload
from recommender.cases.models import Case
from recommender.cases.moves import State
from recommender.cases.screens import Screen
from recommender.cases.wording import Wording
from recommender.catalogue.habits import habits_of
from recommender.catalogue.models import Place
from recommender.engine.features import DISTANCE, Op
from recommender.engine.preferences import Preference
from recommender.studies.models import INITIALISATIONS

PAGE = 50


class Step(NamedTuple):
    cycle: int
    seconds: int
    title: str
    details: list[str]
    shown: list[str]


def latest(request: HttpRequest) -> HttpResponse:
    """Paged by id, which costs the same at any depth."""
    arm, before = number(request.GET.get("arm")), number(request.GET.get("before"))
    cases = Case.objects.select_related("kind", "arm", "chosen").order_by("-id")
    cases = cases.filter(arm=arm) if arm else cases
    found = list((cases.filter(pk__lt=before) if before else cases)[: PAGE + 1])
    older = found[PAGE - 1].pk if len(found) > PAGE else None
    context = {"section": "cases", "cases": found[:PAGE], "older": older, "arm": arm}
    return render(request, "admin/studies/cases.html", context)


def timeline(request: HttpRequest, pk: int) -> HttpResponse:
    case = get_object_or_404(Case.objects.select_related("kind", "arm__study"), pk=pk)
    conversation = reload(case)
    wording = Wording.of(Screen(conversation, 1, None), habits_of(request))
    context = {
        "section": "cases",
        "case": case,
        "status": conversation.status,
        "initialisation": INITIALISATIONS[case.initialisation],
        "steps": list(_steps(conversation, wording)),
    }
    return render(request, "admin/studies/case.html", context)


def _steps(conversation: Conversation, wording: Wording) -> Iterator[Step]:
    ids = {place for turn in conversation.turns for place in turn.shown}
    names = dict(Place.objects.filter(pk__in=ids).values_list("id", "name"))
    for turn, state in zip(conversation.turns, conversation.states, strict=True):
        if turn.answers:
            title, details = _move(turn, conversation.states[turn.answers - 1], state, wording)
        else:
            title, details = _("Started"), list(_opening(state, wording))
        if turn.answers != turn.cycle - 1:
            details.append(_("After going back to step %s") % turn.answers)
        seconds = round((turn.created_at - conversation.case.created_at).total_seconds())
        yield Step(turn.cycle, seconds, title, details, [names.get(place, "?") for place in turn.shown])


def _opening(state: State, wording: Wording) -> Iterator[str]:
    yield from (_said(preference, wording) for preference in state.query.stated)
    for assumed in state.query.assumed:
        yield _("Assumed from “%(source)s”: %(what)s") % dict(
            zip(("source", "what"), wording.assumption(assumed), strict=True)
        )
    # Which they are may tell of health or faith.
    if needs := len(state.query.needs):
        yield ngettext("%s standing need", "%s standing needs", needs) % needs


def _move(turn: Played, before: State, state: State, wording: Wording) -> tuple[str, list[str]]:
    move: dict[str, Any] = turn.move
    if move["do"] == "critique":
        title = _("Criticised %s") % move["card"]["name"] if move["picked"] else _("Took a suggestion")
        return title, [_said(Preference.restore(move["critique"]), wording)]
    if move["do"] == "relax":
        return _("Loosened the search"), list(_loosened(before, state, wording))
    titles = {
        "more": _("Asked for more"),
        "refresh": _("The list was brought up to date"),
        "undo": _("Undid the last step"),
        "select": _("Selected"),
        "quit": _("Quit"),
    }
    return titles[move["do"]], []


def _loosened(before: State, state: State, wording: Wording) -> Iterator[str]:
    for preference in before.query.preferences:
        if preference not in state.query.preferences:
            yield _said(preference, wording)
    for assumed in before.query.assumed:
        if assumed not in state.query.assumed:
            yield ": ".join(wording.assumption(assumed))
    if state.radius_m != before.radius_m:
        yield _("Look within %s") % wording.habits.distance(state.radius_m)
    if state.at != before.at:
        yield _("Another time")


def _said(preference: Preference, wording: Wording) -> str:
    if preference.feature == DISTANCE and preference.op in (Op.LESS, Op.MORE):
        # Its value is how far the traveller stood from a named place.
        text = _("closer") if preference.op is Op.LESS else _("further away")
    else:
        text = wording.preference(preference)
    return (_("Must: %s") if preference.must else _("Wish: %s")) % text
