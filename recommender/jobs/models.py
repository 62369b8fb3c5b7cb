from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Stage(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")


class Run(models.Model):
    """One run of a job, from the moment it is due."""

    job = models.CharField(_("job"), max_length=50)
    # A JSON list, as text so that it can be part of a constraint.
    arguments = models.CharField(_("arguments"), max_length=200, default="[]")
    due_at = models.DateTimeField(_("due"), default=timezone.now, db_index=True)
    scheduled = models.BooleanField(_("scheduled"), default=False)
    stage = models.CharField(_("stage"), max_length=10, choices=Stage, default=Stage.WAITING)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    # If no more is heard of the run by then, its message or its worker is lost, and it is sent again.
    send_at = models.DateTimeField(_("next check"), default=timezone.now)
    started_at = models.DateTimeField(_("started"), null=True, blank=True)
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)
    outcome = models.TextField(_("outcome"), blank=True)

    class Meta:
        verbose_name = _("job run")
        verbose_name_plural = _("job runs")
        indexes = [models.Index(fields=["stage", "send_at"], name="runs_to_send")]
        constraints = [
            models.UniqueConstraint(
                fields=["job", "due_at"], condition=Q(scheduled=True), name="one_run_per_period"
            ),
            models.UniqueConstraint(
                fields=["job", "arguments"], condition=Q(stage="waiting", attempts=0), name="one_run_waiting"
            ),
            models.UniqueConstraint(
                fields=["job", "arguments"], condition=Q(stage="running"), name="one_run_at_a_time"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.job} {self.due_at:%Y-%m-%d %H:%M}"
