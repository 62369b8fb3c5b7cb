"""Counting and timing each request."""

import logging
from collections.abc import Callable
from functools import cache
from time import perf_counter

from django.http import HttpRequest, HttpResponse
from prometheus_client import CollectorRegistry, Counter, Histogram

from recommender.operations.naming import method_of, route_of

# Where `serve` notes when a request had arrived whole, so that its wait for the worker counts too.
ARRIVED = "ontour.arrived"

THIS_PROCESS = CollectorRegistry()
_requests = Counter(
    "ontour_requests", "Requests answered", ["route", "method", "status"], registry=THIS_PROCESS
)
_seconds = Histogram(
    "ontour_request_seconds",
    "Time from a request's arrival to its answer",
    ["route"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
    registry=THIS_PROCESS,
)
_access = logging.getLogger("recommender.access")


@cache
def _series(route: str, method: str, status: int) -> tuple[Counter, Histogram]:
    return _requests.labels(route, method, status), _seconds.labels(route)


def measured(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def measure(request: HttpRequest) -> HttpResponse:
        started = request.META.get(ARRIVED) or perf_counter()
        response = get_response(request)
        seconds, status = perf_counter() - started, response.status_code
        requests, times = _series(route_of(request), method_of(request), status)
        requests.inc()
        times.observe(seconds)
        _access.info("", extra={"request": request, "status_code": status, "ms": round(seconds * 1000, 1)})
        return response

    return measure
