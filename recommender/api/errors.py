from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from rest_framework.response import Response
from rest_framework.views import exception_handler

from recommender.cases.models import Case
from recommender.cases.refusals import Conflict, Refused


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """The features' refusals, in the shape of DRF's own: {field: [message]}."""
    if isinstance(error, Refused):
        return Response({error.field: [error.message]}, status=409 if isinstance(error, Conflict) else 400)
    if isinstance(error, ValidationError):
        return Response(error.message_dict, status=400)
    if isinstance(error, Case.DoesNotExist):
        return Response({"detail": _("You have no case with that id.")}, status=404)
    return exception_handler(error, context)
