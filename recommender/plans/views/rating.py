"""One tap on a star, wherever stars are shown."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from recommender.catalogue.geography import country_of
from recommender.catalogue.habits import habits_of
from recommender.frame.errors import bad_input, first_error
from recommender.frame.responses import is_htmx, part, see_other
from recommender.plans import notes
from recommender.plans.models import BagItem, Note
from recommender.plans.views import rows
from recommender.plans.views.forms import RatingForm
from recommender.travellers.cookies import COOKIE, token_hash_of


def rate(request: HttpRequest, kept: BagItem | Note) -> HttpResponse:
    form = RatingForm(request.POST)
    if not form.is_valid():
        return bad_input(request, first_error(form))
    if "skip" not in request.POST:
        notes.amend(kept, **form.cleaned_data)
    if isinstance(kept, Note):
        notes.stop_asking(kept)
    back = request.POST.get("back", "")
    if not (back.startswith("/") and back.isprintable() and url_has_allowed_host_and_scheme(back, None)):
        back = reverse("trips")
    if not is_htmx(request):
        return see_other(back)
    if "skip" in request.POST:
        return HttpResponse(headers={"HX-Reswap": "delete"})
    context = {"stars": rows.stars(kept), "back": back, "answered": "asked" in request.POST}
    return part(request, "plans/_stars.html", context)


def question_for(request: HttpRequest, *, sample: bool) -> dict[str, Any] | None:
    """The `how_was` for plans/_question.html, if this visit should ask how the last choice was."""
    question = notes.ask(token_hash_of(request), sample=sample) if COOKIE in request.COOKIES else None
    if question is None:
        return None
    name, _language = habits_of(request).name(question.name, question.names, country_of(question.zone))
    return {"name": name, "stars": rows.stars(Note(pk=question.note)), "back": request.get_full_path()}
