"""Uploads, with a preview before the import, and downloads."""

import multiprocessing
import zlib
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from datetime import timedelta
from typing import Any, TypeVar

import django
from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from ontology.admin.access import CHANGE
from ontology.admin.operating import announce
from ontology.editing import importing
from ontology.editing.models import Upload
from ontology.exchange import FORMATS, export_bytes
from ontology.labels import tidy
from ontology.models import Term
from ontology.records import OntologyError
from ontology.report import Report

MAX_BYTES = 50 * 1024**2
# What the form's other fields and the multipart framing may add.
ENVELOPE = 64 * 1024
TOO_LARGE = _("The file is larger than 50 MB.")
KEPT = timedelta(days=1)
# Past these sizes the work takes more memory than a web worker may keep.
LIGHT_BYTES, LIGHT_TERMS = 2 * 1024**2, 5000

Result = TypeVar("Result")


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        max_length=255,
        widget=forms.FileInput({"class": "field", "data-limit": MAX_BYTES, "data-too-large": TOO_LARGE}),
    )
    replace = forms.BooleanField(required=False)

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > MAX_BYTES:
            raise forms.ValidationError(TOO_LARGE)
        return self.cleaned_data["file"]


def _run(size: int, work: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
    """Do heavy work in a process of its own, which takes its memory with it when it ends."""
    if size <= LIGHT_BYTES and Term.objects.count() <= LIGHT_TERMS:
        return work(*args, **kwargs)
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), django.setup, max_tasks_per_child=1
    ) as pool:
        try:
            return pool.submit(importing.plainly, work, *args, **kwargs).result()
        except BrokenExecutor as error:
            raise OntologyError(_("The work was stopped, probably for lack of memory.")) from error


def _preview(request: HttpRequest, upload: Upload, report: Report, replace: bool) -> HttpResponse:
    context = {"upload": upload, "report": report, "replace": replace, "seen": importing.fingerprint(report)}
    return render(request, "admin/ontology/preview.html", {"section": "files", **context})


def page(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file, replace = form.cleaned_data["file"], form.cleaned_data["replace"]
        name, packer = tidy(file.name), zlib.compressobj(1)
        compressed = b"".join([*map(packer.compress, file.chunks()), packer.flush()])
        upload = Upload(author=request.user.get_username(), name=name, compressed=compressed)
        try:
            report = _run(file.size, importing.preview, upload, replace)
        except OntologyError as error:
            form.add_error(
                None, _("%(name)s: %(error)s Nothing was changed.") % {"name": name, "error": error}
            )
        else:
            Upload.objects.filter(at__lt=timezone.now() - KEPT).delete()
            upload.save()
            return _preview(request, upload, report, replace)
    response = render(
        request, "admin/ontology/files.html", {"section": "files", "form": form, "refused": form}
    )
    if request.user.has_perm(CHANGE):
        # The server asks for this with HEAD before it reads a large body.
        response["Upload-Limit"] = MAX_BYTES + ENVELOPE
    return response


@require_POST
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    author, replace = request.user.get_username(), "replace" in request.POST
    if not (upload := Upload.objects.filter(pk=pk, author=author).first()):
        messages.warning(request, _("That upload has been imported already, or has expired."))
        return redirect("workbench:files")
    size = len(zlib.decompressobj().decompress(upload.compressed, LIGHT_BYTES + 1))
    try:
        done = _run(size, importing.import_previewed, upload, request.POST.get("seen"), replace)
    except OntologyError as error:
        messages.error(
            request, _("%(name)s: %(error)s Nothing was changed.") % {"name": upload.name, "error": error}
        )
        return redirect("workbench:files")
    if isinstance(done, Report):
        messages.warning(
            request, _("The ontology has changed since the preview. This is what the file would do now.")
        )
        return _preview(request, upload, done, replace)
    upload.delete()
    announce(request, done)
    return redirect("workbench:history")


def download(request: HttpRequest, suffix: str) -> HttpResponse:
    if suffix not in FORMATS:
        raise Http404
    try:
        response = HttpResponse(_run(0, export_bytes, suffix), content_type=FORMATS[suffix])
    except OntologyError as error:
        messages.error(request, str(error))
        return redirect("workbench:files")
    response["Content-Disposition"] = (
        content_disposition_header(True, f"ontology-{timezone.now().date()}.{suffix}") or ""
    )
    return response
