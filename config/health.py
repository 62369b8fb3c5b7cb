from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from recommender.catalogue.models import Revision


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """200 when the database answers and has been set up, else 503."""
    try:
        ready = Revision.objects.exists()
    except Error:
        ready = False
    return HttpResponse("ok\n" if ready else "unavailable\n", "text/plain", status=200 if ready else 503)
