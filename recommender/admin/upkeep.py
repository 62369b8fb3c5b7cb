"""The pages for keeping the catalogue right: travellers' reports, coverage, and the export."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from ontology.admin.access import guarded
from recommender.admin.place_form import understood_hours
from recommender.areas import misses, regions
from recommender.areas.models import Area, Region
from recommender.areas.naming import names_at
from recommender.catalogue.builtin import PRICE_BANDS
from recommender.catalogue.geography import centre_of
from recommender.catalogue.models import Kind, Place
from recommender.frame.errors import first_error
from recommender.importers import exporting
from recommender.jobs import queue
from recommender.reports import review
from recommender.reports.models import Subject

PER_PAGE = 20
# So many places take a fraction of a second to count. A worker counts the rest.
COUNTED_AT_ONCE = 50_000


class Decision(forms.Form):
    place_id = forms.IntegerField(min_value=1, max_value=2**62)
    subject = forms.ChoiceField(choices=Subject.choices)
    price = forms.IntegerField(min_value=PRICE_BANDS[0], max_value=PRICE_BANDS[-1], required=False)
    hours = forms.CharField(max_length=1000, required=False)

    def clean_hours(self) -> str:
        text = self.cleaned_data["hours"]
        return understood_hours(text) if text and "accept" in self.data else ""


@require_http_methods(["GET", "HEAD", "POST"])
def reports(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _decide(request)
        return redirect(request.get_full_path())
    page = Paginator(review.places_to_review(), PER_PAGE).get_page(request.GET.get("page"))
    places, claims = Place.objects.in_bulk(ids := list(page)), review.claims_about(ids)
    rows = [(places[place], claims[place]) for place in ids]
    return render(request, "admin/areas/reports.html", {"section": "reports", "page": page, "rows": rows})


def _decide(request: HttpRequest) -> None:
    if not (form := Decision(request.POST)).is_valid():
        return messages.error(request, first_error(form))
    claim, accepting = form.cleaned_data, "accept" in request.POST
    hours = claim.pop("hours")
    if not (review.accept(**claim, hours=hours) if accepting else review.dismiss(**claim)):
        return messages.warning(request, _("That report has been decided or taken back meanwhile."))
    done = _("Changed %s. Imports will keep the change.") if accepting else _("Left %s as it is.")
    return messages.success(request, done % Place.objects.get(pk=claim["place_id"]))


@require_safe
def coverage(request: HttpRequest) -> HttpResponse:
    if uncounted := regions.recount(COUNTED_AT_ONCE):
        queue.enqueue(regions.JOB)
    labels = {kind.slug: _(kind.label) for kind in Kind.objects.all()} | {regions.EVERY: _("All kinds")}
    held = Region.objects.filter(places__gt=0).order_by("-places", "id")
    page = Paginator(held, PER_PAGE).get_page(request.GET.get("page"))
    points = [centre_of(region.busiest_cell) for region in page]
    tables = [
        (name, "{:.2f}, {:.2f}".format(*point), _shares(region.counts, labels))
        for region, point, name in zip(page, points, names_at(points), strict=True)
    ]
    values: dict[str, Any] = {"page": page, "tables": tables, "total": _shares(regions.totals(), labels)}
    values |= {"section": "coverage", "uncounted": uncounted, "missed": _missed(labels)}
    return render(request, "admin/areas/coverage.html", values | {"days": misses.KEPT.days})


def _shares(counts: dict[str, list[int]], labels: dict[str, str]) -> list[tuple[str, str, list[Any]]]:
    rows = [(label, counts[kind]) for kind, label in labels.items() if kind in counts]
    return [
        (label, f"{places:,}", [(f"{count:,}", 100 * count // places) for count in known])
        for label, (places, *known) in rows
    ]


def _missed(labels: dict[str, str]) -> list[dict[str, Any]]:
    found = misses.most_missed(PER_PAGE)
    areas = Area.objects.in_bulk([miss.square.number for miss in found])
    return [
        {
            "name": name,
            "position": miss.square.label,
            "searches": miss.searches,
            "kinds": ", ".join(f"{labels.get(kind, kind)} {n}" for kind, n in miss.by_kind.items()),
            "area": areas.get(miss.square.number),
        }
        for miss, name in zip(found, names_at([miss.square.centre for miss in found]), strict=True)
    ]


@require_safe
def export(request: HttpRequest, format: str) -> Any:
    if format not in exporting.FORMATS:
        raise Http404
    content_type, write = exporting.FORMATS[format]
    disposition = content_disposition_header(True, f"ontour-places-{timezone.now():%Y-%m-%d}.{format}")
    return StreamingHttpResponse(write(), content_type, headers={"Content-Disposition": disposition})


def _guarded(view: Any) -> Any:
    look, change = ["recommender.view_place"], ["recommender.change_place"]
    return guarded(view, look=look, change=change, refusal="admin/areas/forbidden.html")


app_name = "upkeep"
urlpatterns = [
    path("reports/", _guarded(reports), name="reports"),
    path("coverage/", _guarded(coverage), name="coverage"),
    path("places.<slug:format>", _guarded(export), name="export"),
]
