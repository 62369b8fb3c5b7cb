"""What every respondent's page starts from: the survey, its language, and the browser's response."""

import re
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods
from rest_framework.authentication import CSRFCheck

from questionnaire import responding
from questionnaire.models import Response, Step, Survey

COOKIE = "respondent"
TOKEN = re.compile("[0-9a-f]{32}")
COOKIE_SECONDS = 365 * 24 * 3600

View = Callable[..., HttpResponse]


@dataclass
class Visit:
    request: HttpRequest
    survey: Survey
    # Empty if the browser has none.
    token: str
    response: Response | None

    def page(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        context |= {"survey": self.survey, "response": self.response}
        return render(self.request, f"questionnaire/{template}.html", context, status=status)

    def notice(self, status: int, title: str, detail: str, **context: Any) -> HttpResponse:
        return self.page("notice", status, title=title, detail=detail, **context)

    def go(self, name: str, *arguments: Any) -> HttpResponse:
        return redirect(f"questionnaire:{name}", self.survey.slug, *arguments)

    def keep(self, page: HttpResponse, token: str) -> HttpResponse:
        page.set_cookie(
            COOKIE,
            token,
            COOKIE_SECONDS,
            # No page of the guide, and no other survey, ever receives it.
            path=self.survey.get_absolute_url(),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        return page

    def shut(self) -> HttpResponse | None:
        """The page for a survey outside its dates."""
        if self.survey.is_early:
            return self.notice(403, _("Not open yet"), _("Come back when it opens:"), opens=True)
        if self.survey.is_closed:
            return self.notice(410, _("This survey has closed"), _("Thank you for your interest."))
        return None

    def full(self) -> HttpResponse:
        detail = _("We already have all the answers that we need. Thank you for your time.")
        return self.notice(200, _("No more answers needed"), detail, onward=self.survey.quota_full_url)

    def unverified(self) -> HttpResponse:
        detail = _(
            "The survey needs cookies to remember your place. Allow them for this site, then try again."
        )
        return self.notice(403, _("That was not saved"), detail, again=self.request.get_full_path())

    def onward(self, response: Response) -> HttpResponse:
        """To the first page that still needs an answer."""
        if response.finished_at:
            return self.go("thanks")
        if response.step == Step.ABOUT and self.survey.asks_about:
            return self.go("about")
        if responding.lacks_picks(response) or not (topics := responding.topics_of(response)):
            return self.go("pick")
        return self.go("topic", (responding.first_unanswered(response, topics) or topics[-1]).pk)


def survey_page(view: View) -> View:
    """Calls the view with a Visit, in the survey's language if there is a translation."""

    # Checked below instead, so that a refusal is a page of the survey and not of the guide.
    @csrf_exempt
    @never_cache
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def wrapper(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
        survey = get_object_or_404(Survey, slug=slug)
        token = request.COOKIES.get(COOKIE, "")
        token = token if TOKEN.fullmatch(token) else ""
        response = survey.responses.filter(token_hash=responding.hash_token(token)).first()
        language = translation.get_language() or settings.LANGUAGE_CODE
        with suppress(LookupError):
            language = translation.get_supported_language_variant(survey.language.lower())
        with translation.override(language):
            visit = Visit(request, survey, token, response)
            refused = CSRFCheck(view).process_view(request, view, (), {})
            page = visit.unverified() if refused else view(visit, **arguments)
        page["Content-Language"] = language
        page["X-Robots-Tag"] = "noindex"
        return page

    return wrapper


def step_page(view: View) -> View:
    """A page of questions: only for an unfinished response to an open survey, which a POST holds locked."""

    @survey_page
    @wraps(view)
    def wrapper(visit: Visit, **arguments: Any) -> HttpResponse:
        writes = visit.request.method == "POST"
        with transaction.atomic() if writes else nullcontext():
            if writes and visit.response:
                # Another tab may have finished or withdrawn since it was read.
                mine = visit.survey.responses.filter(pk=visit.response.pk)
                visit.response = mine.select_for_update().first()
            if not (response := visit.response):
                return visit.go("start")
            if response.finished_at:
                return visit.go("thanks")
            if shut := visit.shut():
                return shut
            if responding.is_stopped(response):
                return visit.full()
            return view(visit, response, **arguments)

    return wrapper
