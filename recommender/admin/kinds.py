from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from recommender.admin import inputs
from recommender.admin.features import ESSENTIAL
from recommender.cases.models import Case
from recommender.catalogue.builtin import EVENT
from recommender.catalogue.models import Feature, Kind, Place
from recommender.engine.features import STARTS_IN


class KindForm(forms.ModelForm):
    peak_hours = inputs.HoursOfDay(
        label=_("Peak hours"),
        help_text=_("Hours of the day in which this kind gets the large tile, such as 12, 13, 19."),
    )

    class Meta:
        model = Kind
        fields = ["label", "slug", "position", "radius_m", "peak_hours"]
        help_texts = {
            "label": _("What travellers see."),
            "slug": _("For imports and the API, such as swim. It cannot be changed later."),
            "position": _("Lower numbers come first."),
            "radius_m": _("How far a search reaches at first."),
        }

    def clean_slug(self) -> str:
        inputs.validate_identifier(self.cleaned_data["slug"])
        return self.cleaned_data["slug"]


@admin.register(Kind)
class KindAdmin(admin.ModelAdmin):
    form = KindForm
    list_display = ["label", "slug", "position", "radius_m"]

    def get_readonly_fields(self, request: HttpRequest, obj: Kind | None = None) -> list[str]:
        return ["slug"] if obj else []

    def get_fields(self, request: HttpRequest, obj: Kind | None = None) -> Any:
        return KindForm.Meta.fields

    def save_model(self, request: HttpRequest, obj: Kind, form: Any, change: bool) -> None:
        """A new kind starts with the features that all the others have, events apart."""
        others = Kind.objects.exclude(slug=EVENT).count()
        obj.save()
        if not change:
            features = Feature.objects.annotate(having=Count("kinds", filter=~Q(kinds=EVENT)))
            obj.features.set(
                features.filter(Q(having=others) | Q(name__in=ESSENTIAL)).exclude(name=STARTS_IN)
            )

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        in_use = [
            reason % kind
            for kind in objs
            for reason, rows in (
                (_("The places of the kind “%s”"), Place.objects.of_kind(kind.slug)),
                (_("Travellers' searches for “%s”"), Case.objects.filter(kind=kind.slug)),
            )
            if rows.exists()
        ]
        return [str(kind) for kind in objs], {_("kinds"): len(objs)}, set(), in_use
