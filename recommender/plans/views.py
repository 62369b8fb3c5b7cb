"""The travel notes: the places that a traveller chose."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.formats import date_format
from django.views.decorators.http import require_POST, require_safe

from recommender.catalogue.habits import habits_of
from recommender.catalogue.listings import listings_by_id, minute_of, moment_of, sight
from recommender.catalogue.models import Place
from recommender.catalogue.schema import current_version, load_schema
from recommender.catalogue.wording import PlaceWording
from recommender.frame import places
from recommender.frame.responses import page, see_other
from recommender.frame.situation import Situation, situated
from recommender.plans.models import Note, save_note
from recommender.travellers.cookies import as_traveller, token_hash_of
from recommender.travellers.models import Traveller

PER_PAGE = 50


class OlderForm(forms.Form):
    before = forms.IntegerField(min_value=1, max_value=2**62)


@require_safe
def notes(request: HttpRequest) -> HttpResponse:
    wording = PlaceWording(load_schema(current_version().schema), habits_of(request))
    own = Note.objects.filter(traveller__token_hash=token_hash_of(request)).order_by("-id")
    if (form := OlderForm(request.GET)).is_valid():
        own = own.filter(id__lt=form.cleaned_data["before"])
    found = list(own[: PER_PAGE + 1])
    listings = listings_by_id((note.place_id for note in found), wording.schema, unlisted=True)
    rows = []
    for note in found[:PER_PAGE]:
        place = listings[note.place_id]
        saved = moment_of(minute_of(note.created_at), place.zone)
        when = f"{date_format(saved, 'D j M')} {wording.habits.clock(saved)}"
        rows.append(
            {
                "id": note.pk,
                "name": wording.name(place)[0],
                "when": when,
                "summary": wording.summary(place),
                "place": place,
            }
        )
    context = {
        "notes": rows,
        "older": found[PER_PAGE - 1].pk if len(found) > PER_PAGE else None,
        "from_osm": any(place.from_osm for place in listings.values()),
        "tab": "notes",
    }
    return page(request, "plans/notes.html", context)


@require_POST
@situated
def add_note(request: HttpRequest, situation: Situation, place_id: int) -> HttpResponse:
    place = get_object_or_404(Place.objects.listed(), pk=place_id)

    def respond(traveller: Traveller) -> HttpResponse:
        return see_other(f"{reverse('note', args=[save_note(traveller, place).pk])}?{situation.query}")

    return as_traveller(request, respond)


@require_safe
@situated
def note(request: HttpRequest, situation: Situation, note_id: int) -> HttpResponse:
    own = Note.objects.filter(traveller__token_hash=token_hash_of(request)).select_related("place")
    saved = get_object_or_404(own, pk=note_id)
    wording = PlaceWording(load_schema(current_version().schema), habits_of(request))
    listing = listings_by_id([saved.place_id], wording.schema, unlisted=True)[saved.place_id]
    context = {
        "place": places.way_there(sight(listing, situation.spot, situation.minute), situation.spot, wording),
        "gone": saved.place.hidden or saved.place.retired,
        "remove_url": reverse("remove-note", args=[note_id]),
        "tab": "notes",
    }
    return page(request, "plans/chosen.html", context)


@require_POST
def remove_note(request: HttpRequest, note_id: int) -> HttpResponse:
    Note.objects.filter(pk=note_id, traveller__token_hash=token_hash_of(request)).delete()
    return see_other(reverse("notes"))
