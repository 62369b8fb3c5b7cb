"""Who may see which of these pages."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group
from django.db import connection
from django.http import HttpResponse

from ontology.admin import access

RESEARCHERS = "Researchers"
VIEW, CHANGE = "questionnaire.view_survey", "questionnaire.change_survey"

Guard = Callable[[Callable[..., HttpResponse]], Callable[..., HttpResponse]]
_guard = partial(access.guarded, refusal="admin/questionnaire/forbidden.html")
research: Guard = partial(_guard, look=[VIEW], change=[CHANGE])
# Researchers may look at the queue, but only experts change the ontology.
review: Guard = partial(_guard, look=[VIEW, CHANGE, access.VIEW])
either: Guard = partial(_guard, change=[CHANGE, access.CHANGE])


def researchers() -> Group:
    return access.group_with(RESEARCHERS, [VIEW, CHANGE])


def install_researchers(app_config: AppConfig, **signal: Any) -> None:
    if {"auth_group", "questionnaire_survey"} <= set(connection.introspection.table_names()):
        create_permissions(app_config, verbosity=0)
        researchers()
