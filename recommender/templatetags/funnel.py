from typing import Any

from django import template

from recommender.admin.studies import plots
from recommender.admin.studies.access import may_look
from recommender.evaluation.live import outcomes
from recommender.evaluation.live.comparing import mean_over
from recommender.evaluation.live.intervals import ENOUGH
from recommender.studies.models import Study

register = template.Library()


@register.inclusion_tag("admin/studies/_home.html")
def funnel(user: Any) -> dict[str, Any]:
    """How everyone's latest searches went, for those who may see studies."""
    if not may_look(user):
        return {}
    records = [record for record in outcomes.of_everyone() if record.counts["cases"]]
    return {
        "allowed": True,
        "study": Study.objects.filter(started_at__isnull=False, ended_at=None).first(),
        "cases": sum(record.counts["cases"] for record in records),
        "people": len(records),
        "too_few": len(records) < ENOUGH,
        "bars": [
            (plots.measured(measure, [(measure.label, mean_over(records, measure))])[0], measure.share)
            for measure in outcomes.FUNNEL
        ],
    }
