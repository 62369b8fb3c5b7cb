"""Slowing the guessing of passwords, without letting a stranger keep the owner out."""

import secrets
import unicodedata
from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from ratelimits.addresses import address_of
from ratelimits.counting import MINUTE, Exceeded, Limit

PERIOD = 15 * MINUTE
BY_ADDRESS = Limit("logins from", 30, PERIOD)
BY_ACCOUNT = Limit("logins to", 10, PERIOD)
# However many strangers have failed, each address has this try at an account.
FIRST_TRY = Limit("first login", 1, PERIOD)
# A browser that has logged in to the account before is counted apart from everyone else.
BY_BROWSER = Limit("logins by", 10, PERIOD)
COOKIE = "known_browser"
COOKIE_S = 400 * 24 * 3600


def throttled(login: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A try is counted before its password is checked, so that many at once gain nothing."""

    @wraps(login)
    def view(request: HttpRequest) -> HttpResponse:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return login(request)
        # Spelt as the form spells it, and hashed, since people type passwords there too.
        name = unicodedata.normalize("NFKC", request.POST.get("username", "").strip()[:1000])
        account = salted_hmac(__name__, ascii(name), algorithm="sha256").hexdigest()[:20]
        spent = _count(request, account)
        response = login(request)
        if response.status_code == 302:
            for limit, who in spent:
                limit.give_back(who)
            response.set_signed_cookie(
                COOKIE,
                secrets.token_hex(10),
                salt=account,
                max_age=COOKIE_S,
                path=request.path,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    return view


def _count(request: HttpRequest, account: str) -> list[tuple[Limit, object]]:
    browser = request.get_signed_cookie(COOKIE, None, salt=account)
    if browser and BY_BROWSER.spend(browser):
        return [(BY_BROWSER, browser)]
    address = BY_ADDRESS.bucket(address_of(request))
    if BY_ADDRESS.spend(address):
        either: list[tuple[Limit, object]] = [(BY_ACCOUNT, account), (FIRST_TRY, f"{account} {address}")]
        if spent := [(limit, who) for limit, who in either if limit.spend(who)]:
            return [(BY_ADDRESS, address), *spent]
    raise Exceeded(BY_ACCOUNT)
