"""Setting up a study, running it and reading its report."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from recommender.admin.studies import forms, plots
from recommender.admin.studies.files import csv_file
from recommender.evaluation.live import comparing
from recommender.evaluation.live.intervals import ENOUGH
from recommender.studies import running
from recommender.studies.models import Sitting, Study, UserTest


def overview(request: HttpRequest) -> HttpResponse:
    finished = Count("sittings", filter=Q(sittings__round=Sitting.Round.DONE))
    context = {
        "section": "studies",
        "studies": Study.objects.annotate(people=Count("members")).order_by("-id"),
        "tests": UserTest.objects.annotate(finished=finished).order_by("-id"),
    }
    return render(request, "admin/studies/studies.html", context)


@transaction.atomic
def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    try:
        study = Study() if pk is None else running.draft(get_object_or_404(Study, pk=pk).pk)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("studies:study", pk)
    posted = request.POST if request.method == "POST" else None
    form, arms = forms.StudyForm(posted, instance=study), forms.Arms(posted, instance=study)
    if form.is_valid() and arms.is_valid():
        form.save()
        arms.save()
        return redirect("studies:study", study.pk)
    context = {"section": "studies", "study": study, "form": form, "arms": arms}
    return render(request, "admin/studies/edit.html", context)


def report(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    found = comparing.report_on(study)
    panels = [
        {
            "title": measure.label,
            "bars": plots.measured(measure, [(result.arm, result.mean) for result in results]),
            "gaps": [plots.gap(arm, gap, share=measure.share) for arm, _mean, gap in results if gap],
        }
        for measure, results in found.results.items()
        if any(result.mean for result in results)
    ]
    context = {"section": "studies", "study": study, "report": found, "panels": panels, "enough": ENOUGH}
    return render(request, "admin/studies/study.html", context | {"base": next(iter(found.people), "")})


@require_POST
def start(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        running.start(get_object_or_404(Study, pk=pk).pk)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("studies:study", pk)


@require_POST
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    running.stop(get_object_or_404(Study, pk=pk).pk)
    return redirect("studies:study", pk)


@require_POST
@transaction.atomic
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study.objects.select_for_update(), pk=pk)
    if study.running or study.members.exists():
        messages.error(request, _("A study that is running, or that has people in it, cannot be deleted."))
        return redirect("studies:study", pk)
    study.delete()
    return redirect("studies:studies")


def report_file(request: HttpRequest, pk: int) -> Any:
    rows = comparing.report_on(get_object_or_404(Study, pk=pk)).rows()
    return csv_file(f"study-{pk}-report", comparing.REPORT_HEADER, rows)


def travellers_file(request: HttpRequest, pk: int) -> Any:
    rows = comparing.traveller_rows(get_object_or_404(Study, pk=pk))
    return csv_file(f"study-{pk}-travellers", comparing.TRAVELLERS_HEADER, rows)
