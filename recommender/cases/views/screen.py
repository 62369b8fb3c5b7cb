"""Screens 2, 4 and 5. Every cycle has an address of its own, so Back and reload show what it showed."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from recommender.cases import conversation as talk
from recommender.cases import history
from recommender.cases.history import Conversation
from recommender.cases.models import Case, Status
from recommender.cases.refusals import Conflict, Refused
from recommender.cases.screens import Screen
from recommender.cases.views import context
from recommender.cases.views.forms import MoveForm
from recommender.cases.wording import Wording
from recommender.catalogue.habits import habits_of
from recommender.frame import places
from recommender.frame.errors import bad_input, first_error
from recommender.frame.responses import arrive, is_htmx, page, see_other
from recommender.travellers.cookies import token_hash_of

MOVES: dict[str, Any] = {
    "critique": talk.criticise,
    "relax": talk.relax,
    "select": talk.select,
    "more": talk.more,
    "undo": talk.undo,
}


def own_conversation(request: HttpRequest, case_id: int, cycle: int) -> Conversation:
    try:
        conversation = history.load(case_id, token_hash_of(request))
    except Case.DoesNotExist:
        raise Http404 from None
    if not 1 <= cycle <= conversation.cycle:
        raise Http404
    return conversation


@require_http_methods(["GET", "HEAD", "POST"])
def screen(request: HttpRequest, case_id: int, cycle: int) -> HttpResponse:
    conversation = own_conversation(request, case_id, cycle)
    if conversation.idle:
        return after_the_end(conversation)
    if request.method == "POST":
        return _answer(request, conversation, cycle)
    if conversation.states[cycle - 1].status != Status.OPEN and cycle != conversation.cycle:
        # A choice that was undone since.
        return see_other(reverse("screen", args=[case_id, conversation.cycle]))
    seen = talk.look(conversation, cycle)
    return show(request, seen) if seen.cycle == cycle else see_other(context.screen_url(seen))


def after_the_end(conversation: Conversation) -> HttpResponse:
    if note := conversation.case.note_id:
        return see_other(reverse("note", args=[note]))
    if conversation.case.for_bag and (trip := conversation.case.trip_id):
        return see_other(reverse("trip", args=[trip]))
    return see_other(f"{reverse('start')}?ended{'&sample=1' * conversation.case.sample}")


def _answer(request: HttpRequest, conversation: Conversation, cycle: int) -> HttpResponse:
    form = MoveForm(request.POST)
    if not form.is_valid():
        return bad_input(request, first_error(form))
    do, arguments = form.cleaned_data["move"]
    answering = talk.Answering(form.cleaned_data["cycle"], cycle, form.cleaned_data["k"])
    try:
        following = MOVES[do](conversation, answering, **arguments)
    except Refused as refusal:
        stale = isinstance(refusal, Conflict)
        current = talk.look(history.reload(conversation.case), None if stale else cycle)
        response = show(request, current, notice=refusal.message, status=409 if stale else 400)
        response["HX-Replace-Url"] = context.screen_url(current)
        return response
    return show_next(request, following)


def show_next(request: HttpRequest, following: Screen) -> HttpResponse:
    """Answer a POST: htmx gets the screen at once, a plain form is sent to it."""
    url = context.screen_url(following)
    return arrive(request, url, show(request, following)) if is_htmx(request) else see_other(url)


def show(request: HttpRequest, seen: Screen, *, notice: str = "", status: int = 200) -> HttpResponse:
    wording = Wording.of(seen, habits_of(request))
    if seen.listed:
        template, values = "cases/list.html", context.list_context(seen, seen.listed, wording)
    elif seen.chosen and (seen.case.trip_id if seen.case.for_bag else seen.case.note_id):
        way = places.way_there(seen.chosen, seen.case.spot, wording)
        template = "cases/bagged.html" if seen.case.for_bag else "plans/chosen.html"
        values = context.shell(seen, wording) | {"place": way, "day": context.day_and_time(seen, wording)}
    else:
        return after_the_end(seen.conversation)
    return page(request, template, values | {"notice": notice}, status=status)
