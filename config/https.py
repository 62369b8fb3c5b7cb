"""Serving behind an HTTPS proxy."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
SCHEME_HEADER = "HTTP_X_FORWARDED_PROTO"


class PlainLoopback:
    """Let the operator's own requests to 127.0.0.1 past the redirect to HTTPS.

    Django exempts only paths, so these requests pass for secure until they reach their view.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        meta = request.META
        if SCHEME_HEADER not in meta and split_domain_port(meta.get("HTTP_HOST", ""))[0] in LOOPBACK:
            meta[SCHEME_HEADER], meta["ontour.loopback"] = "https", True
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *_view: Any) -> None:
        if "ontour.loopback" in request.META:
            del request.META[SCHEME_HEADER]
