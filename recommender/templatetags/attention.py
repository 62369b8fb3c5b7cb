from typing import Any

from django import template
from django.conf import settings

from recommender.operations import standing

SOURCES_SHOWN = 5

register = template.Library()


@register.inclusion_tag("admin/recommender/attention.html")
def attention(user: Any) -> dict[str, Any]:
    """What is wrong, among the things that this user may see."""
    found: dict[str, Any] = {}
    if standing.may_see(user):
        found["sees_jobs"] = True
        found["no_worker"] = not standing.worker_is_running()
        found["jobs"] = [job for job in standing.jobs() if job.late or job.failures]
        found["imports"] = list(standing.unfinished_imports())
        found["on_redis"] = bool(settings.REDIS_URL)
    if user.has_perm("recommender.view_source") or user.has_perm("recommender.change_source"):
        failing = standing.failing_sources()
        found["sources"] = list(failing[:SOURCES_SHOWN])
        found["more_sources"] = max(failing.count() - SOURCES_SHOWN, 0)
    return found
