"""The health page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ontology.admin import findings


def page(request: HttpRequest) -> HttpResponse:
    segments = findings.counted_segments()
    context = {
        "section": "health",
        "shown": findings.SHOWN,
        "enough": findings.ENOUGH_WORDS,
        "orphans": findings.orphans(),
        "duplicates": findings.duplicate_labels(),
        "dead_ends": findings.dead_ends(),
        "short": [segment for segment in segments if segment.word_count < findings.ENOUGH_WORDS],
        "idle": [segment for segment in segments if not segment.action_count],
    }
    return render(request, "admin/ontology/health.html", context)
