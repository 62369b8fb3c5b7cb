"""For you, and the saved items."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from recommender.catalogue.habits import habits_of
from recommender.catalogue.listings import Spot
from recommender.feed import pages
from recommender.feed.pages import Asked, Page
from recommender.feed.signalling import saved_by
from recommender.feed.stories import PAGE
from recommender.feed.timeliness import Offers
from recommender.feed.views.cards import Cards, dotted
from recommender.feed.views.forms import FeedForm
from recommender.frame.errors import bad_input, first_error
from recommender.frame.responses import page
from recommender.travellers.cookies import traveller_of


@dataclass(frozen=True)
class Address:
    """What a page of the feed is asked for by. With `items`, it shows those again and ranks nothing."""

    asked: Asked
    after: str
    items: list[int]
    # The page of the saved items, on that list.
    saved: int | None

    def query(self, **changes: Any) -> str:
        spot = self.asked.spot
        fields = {"sample": "1" * self.asked.sample, "domain": self.asked.domain, "saved": self.saved or ""}
        fields |= {"lat": str(spot.lat), "lon": str(spot.lon)} if spot else {}
        fields |= {"after": self.after, "items": dotted(self.items)} | changes
        query = urlencode({name: value for name, value in fields.items() if value})
        return f"?{query}" if query else ""


def addressed(view: Callable[[HttpRequest, Address], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    @wraps(view)
    def wrapper(request: HttpRequest) -> HttpResponse:
        form = FeedForm(request.GET)
        if not form.is_valid():
            return bad_input(request, first_error(form))
        given = form.cleaned_data
        spot = None if given["lat"] is None else Spot(given["lat"], given["lon"], given["sample"])
        asked = Asked(given["domain"], given["sample"], spot, given["after"])
        return view(request, Address(asked, request.GET.get("after", ""), given["items"], given["saved"]))

    return wrapper


def stories_context(request: HttpRequest, address: Address, found: Page, offers: Offers) -> dict[str, Any]:
    cards = Cards(offers.domains, found.where, habits_of(request))
    stories = [cards.card(story, () if address.saved else address.items) for story in found.stories]
    if address.saved:
        # It is still saved, so it stays on that list.
        stories = [story | {"rejected": story["rejected"] and not story["saved"]} for story in stories]
    return {"stories": stories, "action": reverse("feed-signal") + address.query()}


@require_safe
@addressed
def feed(request: HttpRequest, address: Address) -> HttpResponse:
    traveller, asked, path = traveller_of(request), address.asked, request.path
    offers = pages.on_offer()
    if asked.sample or not offers.real:
        pages.lay_out_samples()
        offers = pages.on_offer()
        asked = replace(asked, sample=asked.sample or not offers.real)
    if address.items:
        found = pages.same_page(traveller, asked, address.items)
    else:
        found = pages.next_page(traveller, asked, PAGE)
    address = replace(address, items=[story.item.pk for story in found.stories])
    first = replace(address, after="", items=[])
    context = stories_context(request, address, found, offers) | {
        "chips": [
            {"label": str(one), "url": path + first.query(domain=one.slug), "on": one.slug == asked.domain}
            for one in offers.stocked[asked.sample]
        ],
        "all": path + first.query(domain=""),
        "domain": asked.domain,
        "first": path + first.query() if address.after else "",
        "fresh": path + address.query(items=""),
        "pinned": path + address.query(),
        "next": path + first.query(after=found.after) if found.after else "",
        "saved": reverse("feed-saved") + first.query(domain=""),
        "invite": not (address.after or found.personal),
        "fictional": asked.sample,
        "real": offers.real,
        "sample": address.asked.sample,
        "tab": "feed",
    }
    return page(request, "feed/feed.html", context)


@require_safe
@addressed
def saved(request: HttpRequest, address: Address) -> HttpResponse:
    traveller, number = traveller_of(request), address.saved or 1
    ids = list(saved_by(traveller.pk)[(number - 1) * PAGE : number * PAGE + 1]) if traveller else []
    address = replace(address, saved=number, items=address.items or ids[:PAGE])
    found = pages.same_page(traveller, address.asked, address.items)
    context = stories_context(request, address, found, pages.on_offer()) | {
        "fresh": request.path + address.query(items=""),
        "pinned": request.path + address.query(),
        "next": request.path + address.query(saved=number + 1, items="") if len(ids) > PAGE else "",
        "back": reverse("feed") + address.query(saved="", items=""),
        "sample": address.asked.sample,
        "tab": "feed",
    }
    return page(request, "feed/saved.html", context)
