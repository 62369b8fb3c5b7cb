from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Installation(models.Model):
    """The one row of what machines that share no disk must agree on."""

    secret_key = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    restored_at = models.DateTimeField(null=True)
    worker_seen_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Installation of {self.created_at:%Y-%m-%d}"


class UnfinishedImport(models.Model):
    """An import that a command has begun. The command removes the row when it is done."""

    ADVICE = _("Unless it is still running, run it again to finish.")

    command = models.CharField(primary_key=True, max_length=200)
    began_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"ontour {self.command}"
