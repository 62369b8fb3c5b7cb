"""Consent, leaving and coming back, the finish page, and withdrawal."""

import secrets
from urllib.parse import urlencode

from django.http import HttpResponse
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from ontology.links import public_link
from questionnaire import limits, responding
from questionnaire.harvest import leaving
from questionnaire.models import MAX_RESPONDENT
from questionnaire.views.visit import COOKIE, Visit, survey_page


@survey_page
def start(visit: Visit) -> HttpResponse:
    request, survey = visit.request, visit.survey
    respondent = request.GET.get(survey.panel_parameter, "").strip() if survey.panel_parameter else ""
    if visit.response and respondent in ("", visit.response.respondent):
        return visit.onward(visit.response)
    # Any response that this browser holds is another panel member's.
    shared, visit.response = visit.response is not None, None
    if shut := visit.shut():
        return shut
    if survey.panel_parameter and not (0 < len(respondent) <= MAX_RESPONDENT and respondent.isprintable()):
        detail = _("It lacks a usable id. Open the link that your panel sent you.")
        return visit.notice(400, _("This link is incomplete"), detail)
    if responding.is_full(survey):
        return visit.full()
    # The token comes with the page, before there is a row, so both halves of a double tap carry the same.
    token = visit.token or secrets.token_hex(16)
    if request.method != "POST":
        return visit.keep(_consent(visit, respondent), token)
    if not request.POST.get("consent"):
        return visit.keep(_consent(visit, respondent, 400, _("Tick the box if you agree.")), token)
    if not limits.STARTS.spend(request, survey.pk):
        error = _("Too many people have started from this network. Try another, or again in an hour.")
        return limits.STARTS.address.retry_after(_consent(visit, respondent, 429, error))
    if shared:
        # The same for both halves of a double tap, yet out of the earlier member's reach: each form's CSRF
        # token is random.
        form = request.POST.get("csrfmiddlewaretoken") or secrets.token_hex()
        token = salted_hmac(token, f"{respondent} {form}", algorithm="sha256").hexdigest()[:32]
    if not (response := responding.begin(survey, token, respondent)):
        detail = _("Carry on in the browser where you began, or with the link from “Finish later”.")
        return visit.notice(409, _("This invitation has been used"), detail)
    return visit.keep(visit.onward(response), token)


def _consent(visit: Visit, respondent: str, status: int = 200, error: str = "") -> HttpResponse:
    survey = visit.survey
    query = f"?{urlencode({survey.panel_parameter: respondent})}" if respondent else ""
    return visit.page("consent", status, error=error, action=survey.get_absolute_url() + query)


def _own_link(visit: Visit) -> str:
    return public_link(visit.request, reverse("questionnaire:resume", args=[visit.survey.slug, visit.token]))


@survey_page
def later(visit: Visit) -> HttpResponse:
    if not visit.response or visit.response.finished_at:
        return visit.go("start")
    return visit.page("later", link=_own_link(visit))


@survey_page
def resume(visit: Visit, token: str) -> HttpResponse:
    response = visit.survey.responses.filter(token_hash=responding.hash_token(token)).first()
    if not response:
        detail = _("The link may be cut short, or its answers were withdrawn.")
        return visit.notice(404, _("No answers under this link"), detail)
    # A link alone must not make a browser drop its own response for someone else's.
    if visit.request.method == "POST" or response == visit.response:
        return visit.keep(visit.onward(response), token)
    return visit.page("resume")


@survey_page
def thanks(visit: Visit) -> HttpResponse:
    if not visit.response or not visit.response.finished_at:
        return visit.go("start")
    return visit.page("thanks", link=_own_link(visit))


@survey_page
def withdraw(visit: Visit) -> HttpResponse:
    if visit.request.method != "POST":
        return visit.page("withdraw") if visit.response else visit.go("withdrawn")
    if visit.response:
        leaving.withdraw(visit.response)
    page = visit.go("withdrawn")
    # The old resume link must not open whatever this browser answers next.
    page.delete_cookie(COOKIE, path=visit.survey.get_absolute_url(), samesite="Lax")
    return page


@survey_page
def withdrawn(visit: Visit) -> HttpResponse:
    if visit.response:
        return visit.go("withdraw")
    detail = _(
        "Any that it held are deleted. If you answered in another browser, withdraw there or with your link."
    )
    return visit.notice(200, _("This browser has no answers here"), detail)
