"""More, less, save, their undoing, and opening an item."""

from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from recommender.content.models import Item
from recommender.feed import pages
from recommender.feed.signalling import Kind, give, undo
from recommender.feed.views.feed import Address, addressed, stories_context
from recommender.feed.views.forms import OpenedForm, SignalForm
from recommender.frame.errors import bad_input, csrf_failure, first_error, problem
from recommender.frame.responses import is_htmx, part, see_other
from recommender.travellers.cookies import as_traveller
from recommender.travellers.models import Traveller


def _gone(request: HttpRequest) -> HttpResponse:
    return problem(request, 404, _("That item is gone"), _("Open For you again to see what is new."))


@require_POST
@addressed
def signal(request: HttpRequest, address: Address) -> HttpResponse:
    form = SignalForm(request.POST)
    if not form.is_valid():
        return bad_input(request, first_error(form))
    item, given, undone = (form.cleaned_data[name] for name in ("item", "signal", "undo"))

    def respond(traveller: Traveller) -> HttpResponse:
        try:
            (give if given else undo)(traveller.pk, item, given or undone)
        except Item.DoesNotExist:
            return _gone(request)
        if not is_htmx(request):
            return see_other(
                f"{reverse('feed-saved' if address.saved else 'feed')}{address.query()}#item-{item}"
            )
        found = pages.same_page(traveller, address.asked, [item])
        return part(request, "feed/_stories.html", stories_context(request, address, found, pages.on_offer()))

    return as_traveller(request, respond)


@csrf_exempt
@require_POST
def opened(request: HttpRequest) -> HttpResponse:
    """A link's ping: the last of `items` was opened. It has no CSRF token, so its origin is checked."""
    origin = urlsplit(request.headers.get("Origin", "")).netloc
    if request.headers.get("Sec-Fetch-Site") != "same-origin" and origin != request.get_host():
        return csrf_failure(request)
    form = OpenedForm(request.GET)
    if not form.is_valid():
        return bad_input(request, first_error(form))
    *above, item = form.cleaned_data["items"]

    def respond(traveller: Traveller) -> HttpResponse:
        try:
            give(traveller.pk, item, Kind.OPENED, above)
        except Item.DoesNotExist:
            return _gone(request)
        return HttpResponse(status=204)

    return as_traveller(request, respond)
