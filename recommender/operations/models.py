from django.db import models
from django.utils import timezone


class Installation(models.Model):
    """The one row of what machines that share no disk must agree on."""

    secret_key = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    restored_at = models.DateTimeField(null=True)
    worker_seen_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Installation of {self.created_at:%Y-%m-%d}"
