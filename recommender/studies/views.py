"""The user test, on the phone. One address shows whichever step is due."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from recommender.frame.errors import bad_input, first_error, problem
from recommender.frame.responses import is_htmx, page, see_other, shows_and_takes
from recommender.studies import sitting as steps
from recommender.studies.models import SCORES, Sitting, UserTest
from recommender.travellers import cookies
from recommender.travellers.models import Traveller

MOST_POSITIONS = 10_000


class Answer(forms.Form):
    round = forms.TypedChoiceField(choices=Sitting.Round.choices, coerce=int)
    position = forms.IntegerField(min_value=0, max_value=MOST_POSITIONS)
    score = forms.TypedChoiceField(choices=SCORES, coerce=int)


@shows_and_takes
def user_test(request: HttpRequest, code: str) -> HttpResponse:
    test = get_object_or_404(UserTest, code=code)
    sitting = test.sittings.filter(traveller__token_hash=cookies.token_hash_of(request)).first()
    if not test.open and not (sitting and sitting.round == Sitting.Round.DONE):
        return problem(request, 410, _("This test has closed"), _("Thank you for your interest."))
    if request.method == "POST":
        return _answer(request, sitting) if sitting else _join(request, test)
    context: dict[str, Any] = {"test": test, "sitting": sitting, "url": request.path, "tab": "feed"}
    if sitting is None:
        domains = list(test.domains.all())
        context |= {"domains": domains, "first": steps.POPULAR_ITEMS * len(domains)}
        return page(request, "studies/welcome.html", context)
    steps.move_on(sitting)
    if sitting.waiting and is_htmx(request) and "waiting" in request.GET:
        # Swapping nothing keeps a screen reader from starting again each second.
        return HttpResponse(status=204, headers={"HX-Reswap": "none", "Cache-Control": "no-store"})
    if sitting.waiting or sitting.round == Sitting.Round.DONE:
        return page(request, f"studies/{'waiting' if sitting.waiting else 'thanks'}.html", context)
    return page(request, "studies/rate.html", context | _question(sitting, request.GET.get("item", "")))


def _join(request: HttpRequest, test: UserTest) -> HttpResponse:
    def respond(traveller: Traveller) -> HttpResponse:
        Sitting.objects.get_or_create(traveller=traveller, test=test)
        return see_other(request.path)

    return cookies.as_traveller(request, respond)


def _answer(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    if "score" in request.POST:
        form = Answer(request.POST)
        if not form.is_valid():
            return bad_input(request, first_error(form))
        steps.rate(sitting, **form.cleaned_data)
    return see_other(request.path)


def _question(sitting: Sitting, wanted: str) -> dict[str, Any]:
    """The first item with no rating, or an earlier one by its number."""
    ratings = list(steps.asked(sitting).select_related("item", "domain"))
    number = next(
        (n for n, rating in enumerate(ratings, 1) if rating.score is None or str(n) == wanted), len(ratings)
    )
    return {"rating": ratings[number - 1], "number": number, "count": len(ratings), "scores": SCORES}
