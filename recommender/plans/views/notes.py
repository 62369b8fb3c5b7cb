"""The travel notes: the places that a traveller chose."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from recommender.catalogue.listings import moment_of, sight
from recommender.catalogue.models import Place
from recommender.frame import places
from recommender.frame.responses import page, see_other
from recommender.frame.situation import Situation, situated
from recommender.plans.entries import entries
from recommender.plans.exports import Export
from recommender.plans.models import Note
from recommender.plans.notes import LATEST_FIRST, amend, save_note
from recommender.plans.views import rating, rows
from recommender.plans.views.forms import OlderForm, RemarkForm
from recommender.travellers.cookies import as_traveller, token_hash_of
from recommender.travellers.models import Traveller

PER_PAGE = 50


def own_notes(request: HttpRequest) -> QuerySet[Note]:
    return Note.objects.filter(traveller__token_hash=token_hash_of(request)).order_by(*LATEST_FIRST)


@require_safe
def notes(request: HttpRequest) -> HttpResponse:
    wording, form = rows.wording_for(request), OlderForm(request.GET)
    number = form.cleaned_data["page"] if form.is_valid() else 1
    found = entries(own_notes(request)[(number - 1) * PER_PAGE : number * PER_PAGE + 1], wording.schema)
    context = {
        "notes": [rows.row(entry, wording) for entry in found[:PER_PAGE]],
        "older": str(number + 1) if len(found) > PER_PAGE else "",
        "from_osm": any(entry.place.from_osm for entry in found),
        "tab": "trip",
    }
    return page(request, "plans/notes.html", context)


@require_POST
@situated
def add_note(request: HttpRequest, situation: Situation, place_id: int) -> HttpResponse:
    place = get_object_or_404(Place.objects.listed(), pk=place_id)

    def respond(traveller: Traveller) -> HttpResponse:
        visit_at = moment_of(situation.at) if situation.at else None
        saved = save_note(traveller, place, visit_at, ask="later" not in request.POST)
        return see_other(f"{reverse('note', args=[saved.pk])}?{situation.query}")

    return as_traveller(request, respond)


@require_http_methods(["GET", "HEAD", "POST"])
@situated
def note(request: HttpRequest, situation: Situation, note_id: int) -> HttpResponse:
    saved = get_object_or_404(own_notes(request), pk=note_id)
    form = RemarkForm(request.POST if request.method == "POST" else None, initial={"remark": saved.remark})
    if form.is_valid():
        amend(saved, **form.cleaned_data)
        return see_other(reverse("trips"))
    wording = rows.wording_for(request)
    [entry] = entries([saved], wording.schema)
    seen = sight(entry.place, situation.spot, situation.minute)
    context = {
        "place": places.way_there(seen, situation.spot, wording),
        "gone": entry.gone,
        "note": rows.row(entry, wording),
        "form": form,
        "remove_url": reverse("remove-note", args=[note_id]),
        "sample": entry.place.sample,
        "tab": "trip",
    }
    return page(request, "plans/chosen.html", context, status=400 if form.errors else 200)


@require_POST
def rate_note(request: HttpRequest, note_id: int) -> HttpResponse:
    return rating.rate(request, get_object_or_404(own_notes(request), pk=note_id))


@require_POST
def remove_note(request: HttpRequest, note_id: int) -> HttpResponse:
    own_notes(request).filter(pk=note_id).delete()
    return see_other(reverse("notes"))


@require_safe
def export_notes(request: HttpRequest, extension: str) -> HttpResponse:
    return Export.of_notes(own_notes(request), rows.wording_for(request)).download(extension)
