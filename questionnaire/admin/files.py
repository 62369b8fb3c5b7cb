"""Downloading a survey's answers, and uploading those gathered elsewhere."""

from tempfile import TemporaryFile
from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from ontology.admin.files import ENVELOPE
from questionnaire.admin import forms
from questionnaire.admin.access import CHANGE
from questionnaire.admin.queue import ask_for_harvest
from questionnaire.exchange import exporting
from questionnaire.exchange.importing import import_responses
from questionnaire.models import Survey
from spreadsheets import CONTENT_TYPES, TableError, write_table

# More would take more memory than a web worker may keep.
MAX_ROWS = 40_000


def download(request: HttpRequest, pk: int, suffix: str) -> Any:
    survey = get_object_or_404(Survey, pk=pk)
    if suffix not in CONTENT_TYPES:
        raise Http404
    # Written to disk first: a failure then gives an error rather than half a file.
    file = TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        write_table(file, suffix, exporting.HEADER, exporting.rows(survey))
    except TableError as error:
        file.close()
        messages.error(request, str(error))
        return redirect("research:survey", pk)
    file.seek(0)
    name = f"{survey.slug}-{timezone.now().date()}.{suffix}"
    return FileResponse(file, as_attachment=True, filename=name, content_type=CONTENT_TYPES[suffix])


def upload(request: HttpRequest) -> HttpResponse:
    form = forms.Upload(request.POST, request.FILES) if request.method == "POST" else forms.Upload()
    report = None
    if form.is_valid():
        file, survey = form.cleaned_data["file"], form.cleaned_data["survey"]
        try:
            report = import_responses(
                file.file,
                survey=survey.slug if survey else "",
                dry_run="check" in request.POST,
                max_rows=MAX_ROWS,
            )
        except TableError as error:
            form.add_error(
                None, _("%(name)s: %(error)s Nothing was changed.") % {"name": file.name, "error": error}
            )
        else:
            if not report.dry_run:
                ask_for_harvest(request)
    context = {"section": "files", "form": form, "refused": form, "report": report}
    response = render(request, "admin/questionnaire/files.html", context)
    if request.user.has_perm(CHANGE):
        response["Upload-Limit"] = forms.MAX_UPLOAD + ENVELOPE
    return response
