"""The interests of screen 8: all of them, correcting one, and picking some."""

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from recommender.frame.errors import bad_input
from recommender.frame.responses import is_htmx, page, part, see_other, shows_and_takes
from recommender.interests import stating
from recommender.interests.bars import bars_of
from recommender.travellers import cookies
from recommender.travellers.models import Traveller


@shows_and_takes
def interests(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _correct(request)
    return page(request, "interests/all.html", {"bars": bars_of(cookies.traveller_of(request)), "tab": "you"})


def _correct(request: HttpRequest) -> HttpResponse:
    # A button sends the level that it leads to, so a retry moves the bar once.
    slug, level = request.POST.get("interest", ""), request.POST.get("level", "")
    try:
        levels = {slug: int(level) if level else None}
        stating.check(levels)
    except ValueError:
        return bad_input(request, _("A level is a whole number."))
    except ValidationError as error:
        return bad_input(request, error.messages[0])

    def respond(traveller: Traveller) -> HttpResponse:
        stating.set_levels(traveller, levels)
        if not is_htmx(request):
            return see_other(f"{reverse('interests')}#level-{slug}")
        bar = next(bar for bar in bars_of(traveller) if bar.slug == slug)
        return part(request, "interests/_bar.html", {"bar": bar})

    return cookies.as_traveller(request, respond)


@shows_and_takes
def pick(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        bars = sorted(bars_of(cookies.traveller_of(request)), key=lambda bar: bar.name)
        picked = stating.picked({bar.slug: bar.level for bar in bars if bar.origin == "stated"})
        return page(request, "interests/pick.html", {"bars": bars, "picked": picked, "tab": "you"})
    slugs = request.POST.getlist("interests")
    try:
        stating.check(dict.fromkeys(slugs))
    except ValidationError as error:
        return bad_input(request, error.messages[0])

    def respond(traveller: Traveller) -> HttpResponse:
        stating.pick(traveller, slugs)
        return see_other(reverse("feed"))

    return cookies.as_traveller(request, respond)
