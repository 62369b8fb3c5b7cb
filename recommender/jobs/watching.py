"""Jobs that cannot wait for a schedule, and that a tap must not pay to ask for: workers look for them."""

import logging
import time

from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string

from recommender.jobs import queue, running
from recommender.jobs.models import Run, Stage
from recommender.jobs.registry import JOBS

PAUSE_S, PAUSE_AFTER_FAILURE_S = 1, 30
RUNS_KEPT = 100

logger = logging.getLogger(__name__)


def watch() -> None:
    while True:
        try:
            went_well = look()
        except Exception:
            logger.exception("The search for work failed.")
            connection.close()
            went_well = False
        time.sleep(PAUSE_S if went_well else PAUSE_AFTER_FAILURE_S)


def look() -> bool:
    """Start each job that is wanted. False if an urgent one failed."""
    went_well = True
    for name, job in JOBS.items():
        if job.wanted and import_string(job.wanted)():
            if job.urgent:
                went_well &= _perform_here(name)
            else:
                queue.enqueue(name)
    return went_well


def _perform_here(job: str) -> bool:
    """In this thread, because the queue may be hours of nightly work long."""
    run = queue.request(job)
    if not running.perform(run.pk):
        # A run whose worker died is in the way, and this one does all that it would have done.
        Run.objects.filter(job=job, stage=Stage.RUNNING, send_at__lte=timezone.now()).delete()
        return True
    done = Run.objects.filter(job=job, stage=Stage.DONE)
    done.filter(pk__in=list(done.order_by("-id").values_list("id", flat=True)[RUNS_KEPT:])).delete()
    return done.filter(pk=run.pk).exists()
