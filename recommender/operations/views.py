"""/healthz for load balancers, and /metrics for Prometheus."""

import os
from collections.abc import Iterator

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from recommender.catalogue.models import Revision
from recommender.operations import standing
from recommender.operations.measuring import THIS_PROCESS
from recommender.operations.naming import database_cause

NOT_SET_UP = "the database is not set up"


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """Redis is not asked: travellers are served without it."""
    try:
        cause = None if Revision.objects.exists() else NOT_SET_UP
    except Error as error:
        cause = database_cause(error) or NOT_SET_UP
    if cause:
        return HttpResponse(f"unavailable: {cause}\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.ONTOUR_METRICS_TOKEN, request.headers.get("Authorization", "")
    if (token and constant_time_compare(given, f"Bearer {token}")) or standing.may_see(request.user):
        return HttpResponse(generate_latest(_Everything()), "text/plain; version=0.0.4; charset=utf-8")
    refusal = "Log in to the admin as an operator, or send ONTOUR_METRICS_TOKEN as a bearer token.\n"
    if request.user.is_authenticated:
        return HttpResponse(refusal, "text/plain", status=403)
    return HttpResponse(refusal, "text/plain", status=401, headers={"WWW-Authenticate": "Bearer"})


class _Everything(Collector):
    def collect(self) -> Iterator[Metric]:
        shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
        yield from (MultiProcessCollector(None) if shared else THIS_PROCESS).collect()
        # Requests are most worth seeing when the database is down.
        try:
            stored = list(_stored())
        except Error:
            stored = []
        yield GaugeMetricFamily("ontour_database_up", "1 if the database answers", bool(stored))
        yield from stored


def _stored() -> Iterator[Metric]:
    late = GaugeMetricFamily("ontour_job_late_seconds", "How long a due run has waited", labels=["name"])
    failed = GaugeMetricFamily("ontour_job_failures", "Failed runs not yet made good", labels=["name"])
    for job in standing.jobs():
        late.add_metric([job.name], job.waited.total_seconds())
        failed.add_metric([job.name], job.failures)
    yield from (late, failed)
    yield GaugeMetricFamily("ontour_worker_up", "1 if a job worker is running", standing.worker_is_running())
    yield GaugeMetricFamily(
        "ontour_failing_sources", "Sources whose last refresh failed", standing.failing_sources().count()
    )
