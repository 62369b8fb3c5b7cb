"""When items expire, and deleting those that have. A feed drops them by its own clock, with no job."""

from datetime import timedelta

from django.db import models, transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from recommender.content.models import Domain, Item, next_revision
from recommender.content.storing import BATCH


def apply_days_kept(domain: Domain) -> None:
    """After an operator has changed them."""
    items = Item.objects.filter(domain=domain, starts_at=None, sample=False)
    items.publish(expires_at=F("listed_at") + timedelta(days=domain.keep_days) if domain.keep_days else None)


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
            # An import that planned to bring one of them back must plan again.
            next_revision()
            counts = unwanted.filter(id__in=ids[start : start + BATCH]).only("id").delete()[1]
            deleted += counts.get(Item._meta.label, 0)
    return f"{deleted:,} expired items deleted."
