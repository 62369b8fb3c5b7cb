"""Links that leave the browser, to be shared or kept."""

from django.conf import settings
from django.http import HttpRequest


def public_link(request: HttpRequest, path: str) -> str:
    # ONTOUR_PUBLIC_URL, if there is one: behind a proxy the request does not know its own scheme.
    return request.build_absolute_uri(next(iter(settings.CSRF_TRUSTED_ORIGINS), "") + path)
