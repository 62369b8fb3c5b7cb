"""Uploading lists of places: choose files, check the preview, follow the import."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.http import content_disposition_header

from ontology.admin.files import ENVELOPE
from recommender.admin import upload_forms
from recommender.admin.upload_forms import FilesForm, MappingForm
from recommender.importers import uploads
from recommender.importers.formats.records import BadInput
from recommender.importers.models import Upload
from spreadsheets import CONTENT_TYPES

SHOWN = 10
SHOWN_PROBLEMS = 50
PAGE = "admin:recommender_upload_change"


@admin.register(Upload)
class UploadAdmin(admin.ModelAdmin):
    list_display = ["name", "uploaded_at", "stage"]
    ordering = ["-id"]
    actions = None

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """An import makes places and changes them."""
        return request.user.has_perms(["recommender.add_place", "recommender.change_place"])

    has_view_permission = has_change_permission = has_module_permission = has_add_permission

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        download = self.admin_site.admin_view(self.download)
        return [
            path("<int:pk>/rejected.csv", download, name="recommender_upload_rejected"),
            *super().get_urls(),
        ]

    def _upload(self, request: HttpRequest, pk: object) -> Upload:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if not (upload := self.get_object(request, str(pk))):
            raise Http404
        return upload

    def download(self, request: HttpRequest, pk: int) -> HttpResponse:
        file = get_object_or_404(self._upload(request, pk).files, rejected=True)
        headers = {"Content-Disposition": content_disposition_header(True, file.name)}
        return HttpResponse(bytes(file.content), content_type=CONTENT_TYPES["csv"], headers=headers)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = FilesForm(request.POST, request.FILES) if request.method == "POST" else FilesForm()
        if form.is_valid():
            try:
                return redirect(PAGE, uploads.receive(form.cleaned_data["chosen"]).pk)
            except BadInput as error:
                form.add_error("chosen", str(error))
        size = upload_forms.MOST_MEGABYTES
        response = render(request, "admin/uploads/choose.html", {"form": form, "size": size})
        response["Upload-Limit"] = size * 1024**2 + ENVELOPE
        return response

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        upload = self._upload(request, object_id)
        kept = set(upload.files.values_list("rejected", flat=True))
        problems = sorted(upload.report.get("problems", ()), key=lambda problem: not problem["skipped"])
        context = {"upload": upload, "has_rejected": True in kept, "problems": problems[:SHOWN_PROBLEMS]}
        if upload.stage == Upload.Stage.RUNNING:
            response = render(request, "admin/uploads/upload.html", context)
            response["Refresh"] = "2"
            return response
        if "retire" in request.POST and upload.stage == Upload.Stage.ASKING:
            uploads.start(upload, force_retire=True, dry_run=upload.options["dry_run"])
            return redirect(PAGE, upload.pk)
        if False in kept:
            shown = uploads.preview(upload)
            form = MappingForm(shown.sheets, upload.options, request.POST or None)
            if form.is_valid():
                if "preview" in request.POST:
                    idle = Upload.objects.filter(pk=upload.pk, stage=upload.stage)
                    idle.update(options=form.options, stage=Upload.Stage.PREVIEW, report={}, error="")
                else:
                    uploads.start(upload, **form.options, dry_run="check" in request.POST)
                return redirect(PAGE, upload.pk)
            rows = [(record, _features(record.features)) for record in shown.records[:SHOWN]]
            context |= {"form": form, "preview": shown, "rows": rows, "early": shown.problems[:SHOWN]}
        return render(request, "admin/uploads/upload.html", context)


def _features(values: dict[str, Any]) -> list[str]:
    return [
        f"{name}: {', '.join(value) if isinstance(value, list) else value}" for name, value in values.items()
    ]
