"""Answering while the database is away or a disk is full."""

import errno
import sys

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from recommender.frame.errors import failure
from recommender.operations.naming import database_cause

RETRY_AFTER_S = 10


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, whether a view or a middleware raised it."""
    if cause := _first_cause(sys.exception()):
        detail = _("Try again in a moment. The cause: %s.") % cause
        response = failure(request, 503, _("The guide is unavailable"), detail)
        response["Retry-After"] = RETRY_AFTER_S
        return response
    return failure(
        request, 500, _("Something went wrong"), _("It was not your doing. Try again in a moment.")
    )


def _first_cause(error: BaseException | None) -> str | None:
    """Rolling back after a failure often fails too, and says less."""
    if error is None:
        return None
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the server's disk is full"
    return _first_cause(error.__context__) or database_cause(error)
