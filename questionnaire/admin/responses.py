"""Looking through a survey's responses, and excluding the careless ones."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from ontology.admin.fields import number
from ontology.labels import tidy
from ontology.reading import reader
from questionnaire.admin.figures import FINISHED
from questionnaire.admin.queue import ask_for_harvest
from questionnaire.harvest.leaving import exclude, withdraw
from questionnaire.models import Response, Survey

PAGE = 50
FILTERS = {
    "finished": (_("finished"), FINISHED),
    "unfinished": (_("unfinished"), ~FINISHED),
    "rushed": (_("rushed"), Q(rushed=True)),
    "duplicate": (_("duplicate"), Q(duplicate=True)),
    "excluded": (_("excluded"), Q(excluded=True)),
    "held": (_("held by a rate limit"), Q(held=True)),
    "over_quota": (_("stopped by a quota"), Q(over_quota=True)),
}


def _decide(request: HttpRequest, ids: list[int]) -> HttpResponse:
    if not ids:
        messages.warning(request, _("Tick some responses first."))
    elif request.POST.get("do") == "exclude":
        exclude(ids)
        messages.success(request, _("Excluded: %d. Their words no longer count.") % len(ids))
    elif request.POST.get("do") == "include":
        Response.objects.filter(pk__in=ids).update(excluded=False, held=False)
        ask_for_harvest(request)
    return redirect(request.get_full_path())


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    survey = get_object_or_404(Survey, pk=pk)
    responses = survey.responses.order_by("-pk")
    if request.method == "POST":
        ticked = responses.filter(pk__in=map(number, request.POST.getlist("seen")[:PAGE]))
        return _decide(request, list(ticked.values_list("pk", flat=True)))
    if (only := request.GET.get("only", "")) in FILTERS:
        responses = responses.filter(FILTERS[only][1])
    if text := tidy(request.GET.get("q", "")):
        responses = responses.filter(Q(respondent__icontains=text) | Q(completion_code__icontains=text))
    context = {
        "section": "surveys",
        "survey": survey,
        "filters": FILTERS,
        "page": Paginator(responses, PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "admin/questionnaire/responses.html", context)


def page(request: HttpRequest, pk: int) -> HttpResponse:
    response = get_object_or_404(Response.objects.select_related("survey"), pk=pk)
    if request.POST.get("do") == "delete":
        withdraw(response)
        messages.success(request, _("Deleted the response, and the words that rested on it."))
        return redirect("research:responses", response.survey_id)
    if request.method == "POST":
        return _decide(request, [pk])
    answers = response.answers.select_related("segment__root").order_by("segment", "position")
    with reader() as ontology:
        read = [(answer, ontology.purpose(answer.purpose).match) for answer in answers]
    context = {"section": "surveys", "response": response, "survey": response.survey, "answers": read}
    return render(request, "admin/questionnaire/response.html", context)
