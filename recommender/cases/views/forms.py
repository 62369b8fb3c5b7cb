"""What the conversation's pages post."""

from collections.abc import Callable
from typing import Any

import orjson
from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ontology.text.purposes import LONGEST_PURPOSE
from recommender.cases.starting import MOST_CARDS
from recommender.catalogue.geography import MAX_RADIUS_M
from recommender.catalogue.times import MINUTES

Check = Callable[[Any], bool]


def _is(kind: type) -> Check:
    return lambda value: isinstance(value, kind)


def _within(numbers: range) -> Check:
    return lambda value: type(value) is int and value in numbers


_PLACE = _within(range(2**62))
# The shape of each button's move. What its values mean is for the conversation to check.
_SHAPES: dict[str, dict[str, Check]] = {
    "critique": {
        "place": _PLACE,
        "op": _is(str),
        "feature": _is(str),
        "value": _is(object),
        "picked": _is(bool),
    },
    "relax": {
        "drop": lambda keys: isinstance(keys, list) and all(map(_is(str), keys)),
        "soften": _is(str),
        "include_unknown": _is(str),
        "radius_m": _within(range(1, MAX_RADIUS_M + 1)),
        "at": _within(MINUTES),
    },
    "select": {"place": _PLACE},
    "more": {},
    "undo": {},
}
_REQUIRED = {"critique": {"place", "op"}, "select": {"place"}}


class CardsField(forms.IntegerField):
    """How many cards fit the screen, as the page's script says."""

    def __init__(self) -> None:
        super().__init__(min_value=1, max_value=MOST_CARDS, required=False)


class StartForm(forms.Form):
    kind = forms.CharField(max_length=30, required=False)
    like = forms.IntegerField(required=False)
    trip = forms.IntegerField(required=False)


class PurposeForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("What you want to do"), max_length=LONGEST_PURPOSE, required=False
    )


class MoveForm(forms.Form):
    cycle = forms.IntegerField()
    k = CardsField()
    move = forms.CharField()

    def clean_move(self) -> tuple[str, dict[str, Any]]:
        try:
            move = orjson.loads(self.cleaned_data["move"])
            do = move.pop("do")
            sound = move.keys() >= _REQUIRED.get(do, set()) and do in _SHAPES
            sound = sound and all(_SHAPES[do][name](value) for name, value in move.items())
        except (ValueError, TypeError, KeyError, AttributeError):
            sound = False
        if not sound:
            raise ValidationError(_("This is not one of the page’s buttons."))
        if do == "critique":
            move["must"] = self.data.get("strength") == "must"
            move.setdefault("value", self.data.get("words"))
        return do, move
