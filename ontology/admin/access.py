"""Who may use the workbench."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.apps import AppConfig
from django.contrib import admin
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

EXPERTS = "Experts"
VIEW, CHANGE = "ontology.view_ontology", "ontology.change_ontology"


def experts() -> Group:
    """The group, made if it is missing. Once made, its permissions are the operator's to change."""
    with transaction.atomic():
        group, created = Group.objects.get_or_create(name=EXPERTS)
        if created:
            group.permissions.set(
                Permission.objects.filter(content_type__app_label="ontology", content_type__model="edit")
            )
    return group


def install_experts(app_config: AppConfig, **signal: Any) -> None:
    # After migrating backwards, or only another app, there is nowhere to put it.
    if {"auth_group", "ontology_edit"} <= set(connection.introspection.table_names()):
        # Django's own receiver may run after this one.
        create_permissions(app_config, verbosity=0)
        experts()


def guarded(view: Callable[..., HttpResponse], *, harmless: bool = False) -> Callable[..., HttpResponse]:
    """Behind the admin's login. Looking takes either permission; a POST takes CHANGE, unless harmless."""

    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        looking = harmless or request.method in ("GET", "HEAD")
        if request.user.has_perm(CHANGE) or (looking and request.user.has_perm(VIEW)):
            return view(request, **arguments)
        return render(request, "admin/ontology/forbidden.html", status=403)

    return admin.site.admin_view(checked)
