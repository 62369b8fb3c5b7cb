"""“Load this area”. The search is opened at once and shown when there is something to find."""

from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from recommender.areas import asking
from recommender.areas.models import UNDER_WAY, Area, Step
from recommender.cases import conversation as talk
from recommender.cases import starting
from recommender.cases.history import Conversation
from recommender.cases.refusals import Refused
from recommender.cases.views import context
from recommender.cases.views.forms import CardsField, StartForm
from recommender.cases.views.screen import own_conversation, show
from recommender.cases.views.start import CARDS_WITHOUT_SCRIPT
from recommender.cases.wording import Wording
from recommender.catalogue.geography import zone_at
from recommender.catalogue.habits import habits_of
from recommender.frame.errors import bad_input, first_error, problem
from recommender.frame.responses import is_htmx, page, see_other
from recommender.frame.situation import Situation, situated
from recommender.travellers.cookies import as_traveller
from recommender.travellers.models import Traveller

SLOW = timedelta(minutes=2)


class LoadForm(StartForm):
    k = CardsField()


@require_POST
@situated
def load_area(request: HttpRequest, situation: Situation) -> HttpResponse:
    form, spot = LoadForm(request.POST), situation.spot
    if not form.is_valid():
        return bad_input(request, first_error(form))
    if spot is None:
        return see_other(f"{reverse('where')}?{situation.query}")
    time = situation.time
    if time and not time.tzinfo and not spot.sample:
        # A spot's own zone is read off the places around it, and there are none yet.
        time = time.replace(tzinfo=ZoneInfo(zone_at(spot.lat, spot.lon)))
    wanted = {"kind": form.cleaned_data["kind"], "k": form.cleaned_data["k"] or CARDS_WITHOUT_SCRIPT}

    def respond(traveller: Traveller) -> HttpResponse:
        try:
            setting = starting.setting_of(traveller, spot, time, None, situation.label)
            screen = starting.start(traveller, once=True, again=situation.again, **setting, **wanted)
        except Refused as refusal:
            return bad_input(request, refusal.message)
        return _ask(request, screen.conversation)

    return as_traveller(request, respond)


def _ask(request: HttpRequest, conversation: Conversation) -> HttpResponse:
    case = conversation.case
    try:
        asking.ask_as(case.traveller, case.spot, case.kind_id)
    except asking.NotAsked as refusal:
        status = 429 if isinstance(refusal, asking.OverLimit) else 409
        return problem(request, status, _("This area was not loaded"), str(refusal))
    return see_other(reverse("area", args=[case.pk]))


@require_http_methods(["GET", "HEAD", "POST"])
def area(request: HttpRequest, case_id: int) -> HttpResponse:
    conversation = own_conversation(request, case_id, 1)
    case = conversation.case
    if conversation.idle:
        return _leave(request, f"{reverse('start')}?ended")
    if request.method == "POST":
        return _ask(request, conversation)
    asked = None if case.sample else asking.area_at(case.spot)
    stored = asked and asked.places and (asked.fresh or asked.step == Step.LOADED)
    if (
        asked
        and not stored
        and (asked.under_way or asking.is_bare(case.spot, conversation.version, case.kind_id))
    ):
        return _progress(request, asked, Situation(case.spot, label=case.label))
    screen = talk.look(conversation)
    if not case.for_bag and screen.listed and not len(screen.listed.nearby.table):
        # Nothing of that kind came, so the traveller picks from the kinds that did.
        situation = context.situation_of(screen, Wording.of(screen, habits_of(request)))
        return _leave(request, f"{reverse('start')}?{situation.query}")
    if not is_htmx(request):
        return see_other(context.screen_url(screen))
    response = show(request, screen)
    response["HX-Replace-Url"] = context.screen_url(screen)
    return response


def _leave(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponse(headers={"HX-Redirect": url}) if is_htmx(request) else see_other(url)


def _progress(request: HttpRequest, asked: Area, situation: Situation) -> HttpResponse:
    values: dict[str, Any] = {"area": asked, "situation": situation, "tab": "nearby", "url": request.path}
    if asked.under_way:
        note = ""
        if asked.step == Step.WAITING and asking.pause():
            note = _("OpenStreetMap’s server is busy, so the guide waits a little and then asks again.")
        elif timezone.now() - asked.asked_at > SLOW:
            note = _("This is taking longer than usual. You can come back later; loading goes on.")
        now = UNDER_WAY.index(Step(asked.step))
        steps = [(step.label, position < now, position == now) for position, step in enumerate(UNDER_WAY)]
        values |= {"steps": steps, "note": note, "stage": f"{now}-{len(note)}"}
        if is_htmx(request) and request.GET.get("seen") == values["stage"]:
            # Swapping in the same screen would make a screen reader start again.
            return HttpResponse(headers={"HX-Reswap": "none", "Cache-Control": "no-store"})
    return page(request, "areas/progress.html", values | {"failed": asked.step == Step.FAILED})
