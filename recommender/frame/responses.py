"""One view serves both the whole page and the part that htmx swaps in."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.template.loader import render_to_string

from recommender.plans.models import Note
from recommender.travellers.cookies import COOKIE, token_hash_of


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


def page(
    request: HttpRequest,
    template: str,
    context: dict[str, Any],
    *,
    status: int = 200,
    same_tabs: bool = False,
) -> HttpResponse:
    """A screen. `same_tabs` spares a query when the tab bar on the traveller's screen is still right."""
    frame: dict[str, Any] = {"frame": "fragment.html" if is_htmx(request) else "base.html"}
    if not (same_tabs and is_htmx(request)):
        notes = Note.objects.filter(traveller__token_hash=token_hash_of(request))
        frame["tabs"] = {"notes": COOKIE in request.COOKIES and notes.exists()}
    response = part(request, template, frame | context, status=status)
    if is_htmx(request):
        # Whichever part was asked for, a whole screen replaces the whole screen.
        response["HX-Retarget"] = "#app"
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
