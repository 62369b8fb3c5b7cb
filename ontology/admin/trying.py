"""The page that shows how a purpose or a text is read, and why."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from ontology import reading
from ontology.admin.fields import Form
from ontology.admin.forms import NewTarget
from ontology.text.segments import LONGEST_TEXT


class Sample(Form):
    text = forms.CharField(
        label=_("A purpose, or any text"),
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 3, "autofocus": True}),
    )


def page(request: HttpRequest) -> HttpResponse:
    data = request.POST or request.GET
    form = Sample(data or None)
    context: dict[str, Any] = {"section": "try", "form": form}
    if form.is_valid():
        read = reading.read_purpose(form.cleaned_data["text"])
        context |= {
            "read": read,
            "steps": reading.explain(read),
            "topics": reading.classify(form.cleaned_data["text"]),
        }
        if match := read.match:
            leads = reading.leads_of(match.task.id, match.concept.id)
            context |= {"links": leads.links, "places": list(map(NewTarget().describe, leads.targets))}
    return render(request, "admin/ontology/try.html", context)
