"""The history of the ontology."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Edit(models.Model):
    """One step of one expert, however many rows it wrote."""

    # A name, not a user, so that it outlives the account.
    author = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)
    summary = models.TextField()
    # Chosen by the browser, so that a step which is sent twice is made once.
    key = models.CharField(max_length=40, blank=True, db_index=True)
    reverts = models.OneToOneField("self", models.CASCADE, null=True, related_name="reverted_by")
    revertible = models.BooleanField(default=True)

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()
        permissions = [
            ("view_ontology", _("Can look at the ontology’s workbench")),
            ("change_ontology", _("Can change the ontology")),
        ]

    def __str__(self) -> str:
        return self.summary


class EditedRow(models.Model):
    """A row before and after an edit; null where it did not exist."""

    edit = models.ForeignKey(Edit, models.CASCADE, related_name="rows")
    table = models.CharField(max_length=20)
    row_id = models.BigIntegerField(db_index=True)
    # The term, action or segment on whose page the edit is listed, such as "terms:12".
    subject = models.CharField(max_length=30, db_index=True)
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.table} {self.row_id}"


class Upload(models.Model):
    """A file between its preview and its import. It waits here because machines share no disk."""

    author = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)
    name = models.CharField(max_length=255)
    compressed = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
