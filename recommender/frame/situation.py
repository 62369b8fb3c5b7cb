"""The place and time that a page is for. They travel in its address, so Back and reload keep them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from recommender.catalogue import sample as sample_town
from recommender.catalogue.listings import Spot, minute_of
from recommender.catalogue.times import minute_at, parse_time
from recommender.frame.errors import bad_input, first_error


@dataclass(frozen=True)
class Situation:
    spot: Spot | None = None
    # As typed; None for now.
    time: datetime | None = None
    label: str = ""
    accuracy_m: float | None = None
    # The case that the traveller left to change the place or the time, and whose wishes go with them.
    again: int | None = None

    @property
    def sample(self) -> bool:
        return bool(self.spot and self.spot.sample)

    @property
    def at(self) -> int | None:
        return minute_at(self.time, self.spot) if self.time and self.spot else None

    @property
    def moment(self) -> datetime:
        return self.time or timezone.now()

    @property
    def minute(self) -> int:
        return self.at or minute_of(timezone.now())

    @property
    def fields(self) -> dict[str, str]:
        fields = {"label": self.label, "at": self.time.isoformat(timespec="minutes") if self.time else ""}
        fields["again"] = str(self.again or "")
        if self.spot:
            fields |= {"lat": str(self.spot.lat), "lon": str(self.spot.lon), "sample": "1" * self.spot.sample}
        return {name: value for name, value in fields.items() if value}

    @property
    def query(self) -> str:
        return urlencode(self.fields)


class SituationForm(forms.Form):
    lat = forms.FloatField(label=_("Latitude"), min_value=-90, max_value=90, required=False)
    lon = forms.FloatField(label=_("Longitude"), min_value=-180, max_value=180, required=False)
    accuracy = forms.FloatField(label=_("Accuracy"), min_value=0, max_value=1e8, required=False)
    at = forms.CharField(label=_("Day and time"), required=False)
    label = forms.CharField(label=_("Place"), max_length=200, required=False)
    again = forms.IntegerField(min_value=1, max_value=2**62, required=False)
    sample = forms.BooleanField(required=False)

    def clean_at(self) -> datetime | None:
        return parse_time(self.cleaned_data["at"]) if self.cleaned_data["at"] else None

    def clean(self) -> None:
        if not self.errors and (self.cleaned_data["lat"] is None) != (self.cleaned_data["lon"] is None):
            raise forms.ValidationError(_("A position needs both a latitude and a longitude."))

    def situation(self) -> Situation:
        given = self.cleaned_data
        spot = Spot(sample_town.LAT, sample_town.LON, sample=True) if given["sample"] else None
        if given["lat"] is not None:
            spot = Spot(given["lat"], given["lon"], given["sample"])
        return Situation(spot, given["at"], given["label"], given["accuracy"], given["again"])


def situated(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Give a view the request's Situation as its second argument."""

    @wraps(view)
    def wrapper(request: HttpRequest, **arguments: Any) -> HttpResponse:
        form = SituationForm(request.POST if request.method == "POST" else request.GET)
        if not form.is_valid():
            return bad_input(request, first_error(form))
        return view(request, form.situation(), **arguments)

    return wrapper
