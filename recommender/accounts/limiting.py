"""Every request that may write is limited in size and rate, whatever its route."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ratelimits.addresses import address_of
from ratelimits.counting import MINUTE, Exceeded, Limit
from recommender.frame.errors import problem
from recommender.travellers.cookies import COOKIE
from recommender.travellers.models import hash_token

BY_TRAVELLER = Limit("writes by", 600, MINUTE, batch=50)
# 500 guests of a hotel, each tapping every five seconds.
BY_ADDRESS = Limit("writes from", 6000, MINUTE, batch=100)


class LimitedWrites:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return self.get_response(request)
        try:
            # The traveller comes first, so that one who is refused uses up nothing of their neighbours'.
            if token := _token(request):
                BY_TRAVELLER.require(hash_token(token)[:20])
            BY_ADDRESS.require(BY_ADDRESS.bucket(address_of(request)))
        except Exceeded as exceeded:
            return _too_many(request, exceeded.limit)
        # Django's own limit leaves out files, which only the admin takes.
        length, most = str(request.META.get("CONTENT_LENGTH")), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length.isdecimal() and float(length) > most and not request.path.startswith("/admin/"):
            return problem(request, 413, _("Too large"), _("The body is larger than %s KB.") % (most // 1024))
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return _too_many(request, exception.limit) if isinstance(exception, Exceeded) else None


def _token(request: HttpRequest) -> str:
    """Only what the view will go by: the other could be changed at will."""
    if request.path.startswith("/api/"):
        return request.META.get("HTTP_AUTHORIZATION", "").partition(" ")[2].strip()
    return request.COOKIES.get(COOKIE, "")


def _too_many(request: HttpRequest, limit: Limit) -> HttpResponse:
    minutes = max(1, round(limit.seconds_left() / 60))
    detail = ngettext(
        "Nothing was changed. Try again in %s minute.",
        "Nothing was changed. Try again in %s minutes.",
        minutes,
    )
    return limit.retry_after(problem(request, 429, _("Too many tries"), detail % minutes))
