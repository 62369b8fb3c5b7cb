"""A browser holds its traveller's token in a cookie, set with the first thing that is worth keeping."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from recommender.travellers.models import Traveller, create_traveller, hash_token, traveller_with

COOKIE = "ontour"
# The longest that browsers keep a cookie.
LIFETIME_S = 400 * 24 * 3600


def token_hash_of(request: HttpRequest) -> str:
    """What the visitor's rows are looked up by. With no cookie it matches nothing."""
    return hash_token(request.COOKIES.get(COOKIE, ""))


def as_traveller(request: HttpRequest, respond: Callable[[Traveller], HttpResponse]) -> HttpResponse:
    """Respond as the visitor's traveller, making one if need be, and renew the cookie."""
    token = request.COOKIES.get(COOKIE, "")
    traveller = traveller_with(token) if token else None
    if traveller is None:
        traveller, token = create_traveller()
    response = respond(traveller)
    response.set_cookie(
        COOKIE, token, LIFETIME_S, httponly=True, samesite="Lax", secure=settings.SESSION_COOKIE_SECURE
    )
    return response
