"""Asking for jobs, and finding those that are due."""

import json
import logging
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from recommender.jobs.models import Run, Stage
from recommender.jobs.registry import JOBS, last_due, periods

# How long a run may go unheard of.
PATIENCE = timedelta(minutes=1)
KEPT = timedelta(days=14)
MOST_SENT = 1000

logger = logging.getLogger(__name__)


def request(job: str, *arguments: int | str) -> Run:
    """Record that a job is due. Asking again before it has started gives the same run."""
    if job not in JOBS:
        raise KeyError(job)
    waiting = {"job": job, "arguments": json.dumps(arguments), "stage": Stage.WAITING, "attempts": 0}
    return Run.objects.get_or_create(**waiting, defaults={"send_at": timezone.now() + PATIENCE})[0]


def enqueue(job: str, *arguments: int | str) -> Run:
    """Have a worker run a job, once the transaction commits."""
    run = request(job, *arguments)
    transaction.on_commit(partial(send, run.pk))
    return run


def send(run_id: int) -> None:
    try:
        # Loaded on first use, which spares Celery to a web worker that never asks for a job.
        import_string(settings.ONTOUR_CELERY_APP).send_task("perform", [run_id], retry=False)
    except Exception as error:
        logger.error("The broker cannot be reached, so run %s will be sent later: %s", run_id, error)


def send_due() -> None:
    """Send the runs of this period that are not recorded yet, and those that have gone unheard of."""
    now = timezone.now()
    for job, period in periods().items():
        run = {"job": job, "due_at": last_due(period, now), "scheduled": True}
        if not Run.objects.filter(**run).exists():
            # Another scheduler may get there first, or the last period's run may still be waiting.
            Run.objects.bulk_create([Run(**run, send_at=now)], ignore_conflicts=True)
            old = Run.objects.filter(finished_at__lt=now - KEPT)
            old.exclude(scheduled=True, due_at__gte=now - max(periods().values())).delete()
    late = Run.objects.filter(stage__in=[Stage.WAITING, Stage.RUNNING], send_at__lte=now)
    if ids := list(late.order_by("send_at", "id").values_list("id", flat=True)[:MOST_SENT]):
        late.filter(id__in=ids).update(stage=Stage.WAITING, send_at=now + PATIENCE)
        for run_id in ids:
            send(run_id)
