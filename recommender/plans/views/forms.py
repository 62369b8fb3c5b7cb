from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from recommender.catalogue.finding import LONGEST_SEARCH
from recommender.catalogue.habits import Habits
from recommender.catalogue.listings import Spot
from recommender.catalogue.views import typed_choices
from recommender.frame.situation import Situation, SituationForm
from recommender.plans.interests import Interests
from recommender.plans.models import LARGEST_PARTY, LONGEST_REMARK, RATINGS, AgeBand, Budget, Trip


def _day(label: Any, **options: Any) -> forms.DateField:
    return forms.DateField(label=label, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options)


def _band(label: Any, choices: list[Any], nothing: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, choices=[("", nothing), *choices], coerce=int, empty_value=None, required=False
    )


class FieldsForm(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            field.widget.attrs["class"] = "field"


class PlanForm(FieldsForm):
    q = forms.CharField(label=gettext_lazy("Destination"), max_length=200)
    starts = _day(gettext_lazy("First day"))
    ends = _day(gettext_lazy("Last day"))
    adults = forms.IntegerField(label=gettext_lazy("Adults"), min_value=1, max_value=LARGEST_PARTY)
    children = forms.IntegerField(
        label=gettext_lazy("Children"), min_value=0, max_value=LARGEST_PARTY, required=False
    )
    budget = _band(gettext_lazy("Budget"), Budget.choices, gettext_lazy("Any"))
    age_band = _band(gettext_lazy("Your age"), AgeBand.choices, gettext_lazy("Not saying"))
    interests = forms.MultipleChoiceField(label=gettext_lazy("Interests"), required=False)

    def __init__(self, data: QueryDict | None, trip: Trip, habits: Habits) -> None:
        initial = {name: getattr(trip, name, None) for name in self.base_fields} | {"q": trip.destination}
        interests = Interests()
        initial["interests"] = [segment.slug for segment in interests.of(trip.interests)]
        super().__init__(data, initial=initial)
        self.trip, self.habits = trip, habits
        self.matches: list[dict[str, str]] = []
        offered = [(segment.slug, segment.root.label()) for segment in interests.live]
        self.fields["interests"].choices = offered  # type: ignore[attr-defined]

    def clean_children(self) -> int:
        return self.cleaned_data["children"] or 0

    def clean_q(self) -> str:
        """Move the trip to what was typed or picked. As on "Where are you?", a pick is a query string."""
        text, pick = self.cleaned_data["q"], self.data.get("pick")
        if text == self.trip.destination and not pick:
            return text
        world = Situation(Spot(0, 0, self.trip.sample))
        self.matches, error = typed_choices(text[:LONGEST_SEARCH], world, self.habits)
        if not self.matches:
            raise forms.ValidationError(
                error or _("No place by that name is in this guide. Try a town, a district or a station.")
            )
        named = [match for match in self.matches if "partly" not in match]
        meant = [match for match in self.matches if match["value"] == pick] or named
        if len(meant) != 1:
            raise forms.ValidationError(_("Which of these do you mean?"))
        self.matches, position = meant, SituationForm(QueryDict(meant[0]["value"]))
        position.full_clean()
        self.trip.destination = meant[0]["name"]
        self.trip.lat, self.trip.lon = position.cleaned_data["lat"], position.cleaned_data["lon"]
        return text

    def plan(self) -> Trip:
        for name in self.fields.keys() - {"q"}:
            setattr(self.trip, name, self.cleaned_data[name])
        return self.trip


class RemarkField(forms.CharField):
    def to_python(self, value: Any) -> str:
        # Browsers count a line break as one character, and send it as two.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class RemarkForm(FieldsForm):
    remark = RemarkField(
        label=gettext_lazy("Your remark"),
        max_length=LONGEST_REMARK,
        required=False,
        widget=forms.Textarea({"rows": 2, "dir": "auto"}),
    )


class ItemForm(RemarkForm):
    day = _day(gettext_lazy("Day"), required=False)
    time = forms.TimeField(
        label=gettext_lazy("Time"), required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M")
    )


class RatingForm(forms.Form):
    rating = forms.IntegerField(
        label=gettext_lazy("Rating"), min_value=RATINGS[0], max_value=RATINGS[-1], required=False
    )


class OlderForm(forms.Form):
    page = forms.IntegerField(min_value=1, max_value=10**6)
