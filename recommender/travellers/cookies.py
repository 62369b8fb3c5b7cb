"""A browser holds its traveller's token in a cookie, set with the first thing that is worth keeping."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from recommender.travellers.admission import admit
from recommender.travellers.models import Traveller, hash_token, traveller_with

COOKIE = "ontour"
# The longest that browsers keep a cookie.
LIFETIME_S = 400 * 24 * 3600


def token_hash_of(request: HttpRequest) -> str:
    """What the visitor's rows are looked up by. With no cookie it matches nothing."""
    return hash_token(request.COOKIES.get(COOKIE, ""))


def traveller_of(request: HttpRequest) -> Traveller | None:
    token = request.COOKIES.get(COOKIE)
    return traveller_with(token) if token else None


def as_traveller(request: HttpRequest, respond: Callable[[Traveller], HttpResponse]) -> HttpResponse:
    """Respond as the visitor's traveller, making one if need be, and renew the cookie."""
    return with_token(request, lambda traveller, _token: respond(traveller))


def with_token(request: HttpRequest, respond: Callable[[Traveller, str], HttpResponse]) -> HttpResponse:
    known = traveller_of(request)
    traveller, token = (known, request.COOKIES[COOKIE]) if known else admit(request)
    return keep_token(respond(traveller, token), token)


def keep_token(response: HttpResponse, token: str) -> HttpResponse:
    response.set_cookie(
        COOKIE, token, LIFETIME_S, httponly=True, samesite="Lax", secure=settings.SESSION_COOKIE_SECURE
    )
    return response
