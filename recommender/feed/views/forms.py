"""What the feed's addresses and buttons carry."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from recommender.feed import bookmarks
from recommender.feed.pages import check_domain
from recommender.feed.signalling import SIGNALS
from recommender.feed.stories import PAGE
from recommender.frame.situation import SituationForm


class ItemsField(forms.RegexField):
    """The ids of one page, as in 12.7.31."""

    def __init__(self, **options: Any) -> None:
        super().__init__(rf"^[0-9]{{1,18}}(\.[0-9]{{1,18}}){{0,{PAGE - 1}}}\Z", label=_("Items"), **options)

    def clean(self, value: Any) -> list[int]:
        return list(dict.fromkeys(int(one) for one in super().clean(value).split(".") if one))


class FeedForm(SituationForm):
    accuracy = at = label = again = None  # type: ignore[assignment]
    domain = forms.CharField(label=_("Domain"), required=False, validators=[check_domain])
    after = forms.CharField(label=_("Page"), required=False)
    items = ItemsField(required=False)
    saved = forms.IntegerField(label=_("Page"), min_value=1, max_value=10**6, required=False)

    def clean_after(self) -> list[int]:
        return bookmarks.read(self.cleaned_data["after"])


class SignalForm(forms.Form):
    item = forms.IntegerField(label=_("Item"), min_value=1, max_value=2**62)
    signal = forms.ChoiceField(label=_("Signal"), choices=[(one, one) for one in SIGNALS], required=False)
    undo = forms.ChoiceField(label=_("Undo"), choices=[(one, one) for one in SIGNALS], required=False)

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["signal"]) == bool(self.cleaned_data["undo"]):
            raise forms.ValidationError(_("Give one signal, or undo one."))


class OpenedForm(forms.Form):
    items = ItemsField()
