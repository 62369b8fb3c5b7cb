"""One view serves both the whole page and the part that htmx swaps in."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.http import require_http_methods

shows_and_takes = require_http_methods(["GET", "HEAD", "POST"])


def is_htmx(request: HttpRequest) -> bool:
    return "HTTP_HX_REQUEST" in request.META


def targets(request: HttpRequest, element: str) -> bool:
    return request.META.get("HTTP_HX_TARGET") == element


def part(request: HttpRequest, template: str, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
    # A page that runs htmx has the token already and sends it as a header.
    token = "" if is_htmx(request) else get_token(request)
    response = HttpResponse(render_to_string(template, {"token": token, **context}), status=status)
    # Stored copies would show a place as open after it has closed, and keep a position on the device.
    response["Cache-Control"] = "no-store"
    response["Vary"] = "HX-Request, Accept-Language"
    return response


@cache
def _swapped_tabs(language: str, tab: str, sample: bool) -> str:
    """The tab bar goes with every tap, and has only these few forms."""
    return render_to_string("parts/tabs.html", {"swap": True, "tab": tab, "sample": sample})


def page(request: HttpRequest, template: str, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
    """A screen. The context's `tab` is "nearby", "trip", "feed" or "you"."""
    sample = bool(context.get("sample") or getattr(context.get("situation"), "sample", False))
    frame: dict[str, Any] = {"frame": "base.html", "sample": sample}
    if is_htmx(request):
        tabs = _swapped_tabs(get_language(), context.get("tab", ""), sample)
        frame |= {"frame": "fragment.html", "tabs": tabs}
    response = part(request, template, frame | context, status=status)
    if is_htmx(request):
        # Whichever part was asked for, a whole screen replaces the whole screen.
        response["HX-Retarget"], response["HX-Reswap"] = "#app", "innerHTML"
    return response


def arrive(request: HttpRequest, url: str, response: HttpResponse) -> HttpResponse:
    """Tell htmx the address of the screen that a POST led to. In the history it replaces a sheet's."""
    replaces = request.POST.get("sheet") or url == request.path
    response["HX-Replace-Url" if replaces else "HX-Push-Url"] = url
    return response


def see_other(url: str) -> HttpResponse:
    response = redirect(url)
    response.status_code = 303
    return response
