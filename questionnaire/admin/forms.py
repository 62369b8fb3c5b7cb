"""What researchers and reviewing experts fill in."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from ontology.admin.fields import Form, Language, Picker, Text
from ontology.models import MAX_TEXT, Concept, Segment, Task
from questionnaire.models import Quota, Survey

SECTIONS = {
    _("Name"): ["title", "slug", "language"],
    _("Dates, in UTC"): ["opens_at", "closes_at"],
    _("Text"): ["introduction", "consent", "instructions", "thanks"],
    _("Questions"): ["segments_to_pick", "max_purposes", "max_words", "asks_about", "segments"],
    _("Panel"): ["panel_parameter", "completion_url", "quota_full_url"],
}
MAX_UPLOAD = 10 * 1024**2
TOO_LARGE = _("The file is larger than 10 MB. Use the command import_responses.")


def _widget_for(field: Any, **options: Any) -> Any:
    if field.name.endswith("_url"):
        options["assume_scheme"] = "https"
    if field.choices:
        options["choices"] = [("", _("Any")), *field.choices]
    made = field.formfield(**options)
    if isinstance(made, forms.DateTimeField):
        made.widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    if isinstance(made.widget, forms.Textarea):
        made.widget.attrs["rows"] = 3
    if not isinstance(made.widget, forms.CheckboxInput | forms.CheckboxSelectMultiple):
        made.widget.attrs["class"] = "field"
    return made


class SurveyForm(forms.ModelForm):
    class Meta:
        model = Survey
        fields = [name for names in SECTIONS.values() for name in names]
        widgets = {
            "segments": forms.CheckboxSelectMultiple,
            "language": forms.TextInput({"list": "languages"}),
        }
        formfield_callback = _widget_for

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.live = Segment.objects.filter(root__retired=False).select_related("root")
        self.fields["segments"].queryset = self.live  # type: ignore[attr-defined]

    def sections(self) -> list[tuple[Any, list[forms.BoundField]]]:
        return [(title, [self[name] for name in names]) for title, names in SECTIONS.items()]

    def clean(self) -> None:
        super().clean()
        offered = len(self.cleaned_data.get("segments") or self.live)
        if self.cleaned_data.get("segments_to_pick", 0) > offered:
            self.add_error("segments_to_pick", _("Only %d segments are offered.") % offered)


class _Quotas(forms.BaseInlineFormSet):
    def clean(self) -> None:
        super().clean()
        kept = [form.cleaned_data for form in self.forms if not form.cleaned_data.get("DELETE")]
        groups = [(row.get("age_band"), row.get("sex")) for row in kept if row]
        if len(set(groups)) < len(groups):
            raise forms.ValidationError(_("Two quotas are for the same group. Keep one."))
        if any(map(any, groups)) and not self.instance.asks_about:
            raise forms.ValidationError(_("Quotas by age or sex need the survey to ask for them."))


Quotas = forms.inlineformset_factory(
    Survey,
    Quota,
    formset=_Quotas,
    fields=["age_band", "sex", "limit"],
    extra=4,
    formfield_callback=_widget_for,
)


class Upload(Form):
    file = forms.FileField(
        label=_("File"), widget=forms.FileInput({"data-limit": MAX_UPLOAD, "data-too-large": TOO_LARGE})
    )
    survey = forms.ModelChoiceField(
        Survey.objects.order_by("title"),
        label=_("Survey"),
        required=False,
        empty_label=_("The one that the file names, or “imported”"),
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > MAX_UPLOAD:
            raise forms.ValidationError(TOO_LARGE)
        return self.cleaned_data["file"]


class _Naming(Form):
    name = Text(label=_("Name"), max_length=MAX_TEXT)
    language = Language()

    field_order = ["name", "term"]


class NewConcept(_Naming):
    term = Picker(Concept, _("is a kind of"))


class NewTask(_Naming):
    term = Picker(Concept, _("makes sense with"))


class ConceptSynonym(_Naming):
    term = Picker(Concept, _("means the concept"))


class TaskSynonym(_Naming):
    term = Picker(Task, _("means the task"))
