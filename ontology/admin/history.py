"""Who changed what, and taking it back."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import Resolver404, resolve, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from ontology.admin.operating import announce
from ontology.admin.trees import TREES
from ontology.editing.journal import recording
from ontology.editing.models import Edit, EditedRow
from ontology.editing.reverting import revert
from ontology.labels import tidy
from ontology.models import Segment
from ontology.records import OntologyError


def _edits(subject: str) -> QuerySet[Edit]:
    edits = Edit.objects.select_related("reverted_by")
    return edits.filter(pk__in=EditedRow.objects.filter(subject=subject).values("edit")) if subject else edits


def recent(subject: str) -> QuerySet[Edit]:
    return _edits(subject)[:5]


def page(request: HttpRequest) -> HttpResponse:
    edits = _edits(tidy(request.GET.get("of", "")))
    if text := tidy(request.GET.get("q", "")):
        edits = edits.filter(summary__icontains=text) | edits.filter(author__iexact=text)
    context = {"section": "history", "page": Paginator(edits, 50).get_page(request.GET.get("page"))}
    return render(request, "admin/ontology/history.html", context)


@require_POST
def revert_edit(request: HttpRequest, pk: int) -> HttpResponse:
    edit = get_object_or_404(Edit, pk=pk)
    try:
        with recording(request.user.get_username()) as journal:
            revert(journal, edit)
    except OntologyError as error:
        messages.error(request, str(error))
    else:
        announce(request, journal.edit)
    return redirect(_way_back(request.POST.get("next", "")))


def _way_back(url: str) -> str:
    """The page that the expert was on, unless the revert removed its subject."""
    history = reverse("workbench:history")
    try:
        match = resolve(url.partition("?")[0])
    except Resolver404:
        return history
    models = {name: tree.model for name, tree in TREES.items()} | {"segment": Segment}
    model, pk = models.get(match.url_name or ""), match.kwargs.get("pk")
    gone = pk and not (model and model.objects.filter(pk=pk).exists())
    return history if gone or not url_has_allowed_host_and_scheme(url, None) else url
