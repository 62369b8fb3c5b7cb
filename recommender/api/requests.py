"""What the calls accept."""

import math
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from ontology.text.purposes import LONGEST_PURPOSE
from recommender.api.paging import Paging
from recommender.cases.purposes import Purpose
from recommender.cases.starting import DEFAULT_CARDS, MOST_CARDS, MOST_STATED
from recommender.catalogue.finding import LONGEST_SEARCH
from recommender.catalogue.geography import MAX_RADIUS_M
from recommender.catalogue.times import parse_time
from recommender.engine.features import Op

OPS = [op.value for op in Op if op is not Op.ANY]


def parse(serializer: type[serializers.Serializer], data: Any, *, partial: bool = False) -> dict[str, Any]:
    checked = serializer(data=data, partial=partial)
    checked.is_valid(raise_exception=True)
    return checked.validated_data


class Degrees(serializers.FloatField):
    def __init__(self, limit: int, **options: Any) -> None:
        super().__init__(min_value=-limit, max_value=limit, **options)

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool) or math.isnan(degrees := super().to_internal_value(data)):
            self.fail("invalid")
        return degrees


class Time(serializers.CharField):
    def __init__(self) -> None:
        hint = (
            "ISO 8601, like 2027-05-13T19:35. With no offset it is local time at the position. Default: now."
        )
        super().__init__(required=False, allow_null=True, help_text=hint)

    def run_validation(self, data: Any = serializers.empty) -> datetime | None:
        text = super().run_validation(data)
        return None if text is None else parse_time(text)


@extend_schema_field({"anyOf": [{"type": "string"}, {"type": "number"}, {"type": "boolean"}]})
class Value(serializers.Field):
    """Whether it suits its feature is for the conversation to say."""

    def to_internal_value(self, data: Any) -> Any:
        return data


def radius() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_RADIUS_M, required=False, allow_null=True)


def place_id(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**62, **options)


def sample() -> serializers.BooleanField:
    return serializers.BooleanField(default=False, help_text="Search the fictional sample town instead.")


class PlacesQuery(Paging):
    lat = Degrees(90, required=False)
    lon = Degrees(180, required=False)
    radius_m = radius()
    kind = serializers.CharField(max_length=30, default="")
    q = serializers.CharField(
        max_length=LONGEST_SEARCH, default="", help_text="Any part of any of its names."
    )
    at = Time()
    sample = sample()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        missing = [name for name in ("lat", "lon") if name not in attrs]
        if len(missing) == 1 or (missing and (attrs.get("radius_m") or attrs["sample"])):
            raise serializers.ValidationError({name: _("This field is required.") for name in missing})
        return attrs


class Wanted(serializers.Serializer):
    feature = serializers.CharField(max_length=40, required=False, allow_null=True)
    op = serializers.ChoiceField(OPS)
    value = Value(required=False, allow_null=True)
    must = serializers.BooleanField(default=False)


class Start(serializers.Serializer):
    kind = serializers.CharField(max_length=30, required=False)
    purpose = serializers.CharField(
        max_length=LONGEST_PURPOSE, required=False, help_text="Instead of a kind: “buy a book”."
    )
    lat = Degrees(90, required=False)
    lon = Degrees(180, required=False)
    trip = place_id(
        required=False,
        allow_null=True,
        help_text="Fill this trip's bag. The position may then be left out, for the trip's destination.",
    )
    at = Time()
    radius_m = radius()
    k = serializers.IntegerField(min_value=1, max_value=MOST_CARDS, default=DEFAULT_CARDS)
    like = place_id(required=False, allow_null=True, help_text="Start from a place that the traveller knows.")
    preferences = Wanted(many=True, max_length=MOST_STATED, required=False)  # type: ignore[call-arg]
    sample = sample()

    def validate_purpose(self, text: str) -> Purpose:
        if not (purpose := Purpose.typed(text)):
            raise serializers.ValidationError(_("That does not read as something to do."))
        return purpose

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        missing = [name for name in ("lat", "lon") if name not in attrs]
        if len(missing) == 1 or (missing and not attrs.get("trip")):
            raise serializers.ValidationError({name: _("This field is required.") for name in missing})
        # A misspelt option would otherwise give a search that looks right and is not.
        if unknown := self.initial_data.keys() - self.fields.keys():
            raise serializers.ValidationError({name: _("There is no such field.") for name in unknown})
        if ("kind" in attrs) == ("purpose" in attrs) and ("kind" in attrs or not attrs.get("like")):
            raise serializers.ValidationError({"kind": _("Give either a kind or a purpose.")})
        return attrs


class Answer(serializers.Serializer):
    cycle = serializers.IntegerField(help_text="That of the screen being answered.")


class Critique(Answer, Wanted):
    place = place_id()
    picked = serializers.BooleanField(
        default=True, help_text="False when the traveller did not single this card out, as with a suggestion."
    )


class Relax(Answer):
    drop = serializers.ListField(
        child=serializers.CharField(),
        max_length=500,
        required=False,
        help_text="Keys of preferences or assumptions.",
    )
    soften = serializers.CharField(required=False, help_text="The key of a must to turn into a wish.")
    include_unknown = serializers.CharField(required=False, help_text="The key of a must to pass unknowns.")
    radius_m = radius()
    at = Time()


class Select(serializers.Serializer):
    place = place_id()
