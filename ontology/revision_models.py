"""The tables through which workers learn that the ontology has changed (see revisions.py)."""

from uuid import uuid4

from django.db import models


class Revision(models.Model):
    """One row: the number of the last change. Editors take turns by locking it."""

    number = models.PositiveBigIntegerField(default=0)
    # Tells this revision from one with the same number before a restore or a rollback.
    stamp = models.UUIDField(default=uuid4)

    def __str__(self) -> str:
        return str(self.number)


class Change(models.Model):
    """What one revision touched, for workers to patch their indexes by."""

    number = models.PositiveBigIntegerField(primary_key=True)
    previous_stamp = models.UUIDField()
    # Lists of ids under "terms", "actions" and "segments"; null when anything may have changed.
    touched = models.JSONField(null=True)

    def __str__(self) -> str:
        return str(self.number)
