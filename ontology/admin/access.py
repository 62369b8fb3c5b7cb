"""Who may use the workbench."""

from collections.abc import Callable, Sequence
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


def group_with(name: str, permissions: Sequence[str]) -> Group:
    """The group, made if it is missing. Once made, its permissions are the operator's to change."""
    with transaction.atomic():
        group, created = Group.objects.get_or_create(name=name)
        if created:
            for app, codename in (permission.split(".") for permission in permissions):
                group.permissions.add(
                    *Permission.objects.filter(content_type__app_label=app, codename=codename)
                )
    return group


def experts() -> Group:
    return group_with(EXPERTS, [VIEW, CHANGE])


def install_experts(app_config: AppConfig, **signal: Any) -> None:
    # After migrating backwards, or only another app, there is nowhere to put it.
    if {"auth_group", "ontology_edit"} <= set(connection.introspection.table_names()):
        # Django's own receiver may run after this one.
        create_permissions(app_config, verbosity=0)
        experts()


def guarded(
    view: Callable[..., HttpResponse],
    *,
    harmless: bool = False,
    look: Sequence[str] = (VIEW,),
    change: Sequence[str] = (CHANGE,),
    refusal: str = "admin/ontology/forbidden.html",
) -> Callable[..., HttpResponse]:
    """Behind the admin's login. Looking takes any permission; a POST takes `change`, unless harmless."""

    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        looking = harmless or request.method in ("GET", "HEAD")
        if any(map(request.user.has_perm, [*change, *look] if looking else change)):
            return view(request, **arguments)
        return render(request, refusal, status=403)

    return admin.site.admin_view(checked)
