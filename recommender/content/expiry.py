"""Deleting items that have expired. A feed drops them at the moment itself, and needs no job for that."""

from django.db import models, transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from recommender.content.models import ContentRevision, Item
from recommender.content.storing import BATCH


def delete_lapsed() -> str:
    """An item that a protected key points to stays: what a traveller rated or saved is still learnt from."""
    unwanted = Item.objects.lapsed(timezone.now())
    for relation in Item._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.PROTECT:
            pointing = relation.field.model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            unwanted = unwanted.filter(~Exists(pointing))
    ids, deleted = list(unwanted.values_list("id", flat=True)), 0
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            # No import may be reviving one of them meanwhile.
            ContentRevision.objects.select_for_update().get()
            counts = unwanted.filter(id__in=ids[start : start + BATCH]).only("id").delete()[1]
            deleted += counts.get(Item._meta.label, 0)
    return f"{deleted:,} expired items deleted."
