import hashlib
import secrets
from functools import partial

from django.db import connection, models, transaction
from django.utils import timezone

from recommender.prepared import Prepared


class Traveller(models.Model):
    """Whoever holds a token. Only its hash is stored, so a copy of the database opens nobody's cases."""

    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Standing needs, as [feature, word]: [["diet", "vegan"], ["wheelchair", "yes"]].
    needs = models.JSONField(default=list, blank=True)
    # The interests that they set themselves, as levels by segment's slug.
    interests = models.JSONField(default=dict, db_default={}, blank=True)
    # How many times their labels have changed since their model was fitted.
    unlearnt = models.PositiveIntegerField(default=0, db_default=0, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=models.Q(unlearnt__gt=0), name="travellers_to_learn")
        ]

    def __str__(self) -> str:
        return f"Traveller {self.pk}"


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


_holder = Prepared(lambda token_hash: Traveller.objects.filter(token_hash=token_hash).values_list(), str)


def traveller_with(token: str) -> Traveller | None:
    return next(_holder.instances(hash_token(token)), None)


def create_traveller() -> tuple[Traveller, str]:
    """A new traveller, and the token that will never be seen again."""
    token = secrets.token_urlsafe(32)
    return Traveller.objects.create(token_hash=hash_token(token)), token


def relearn(traveller_id: int) -> None:
    """Have a traveller's model refitted. A worker looks for such travellers each second."""
    # After the commit: erasure locks a traveller and then their cases, and a tap must not do the reverse.
    transaction.on_commit(partial(_count_change, traveller_id))


def _count_change(traveller_id: int) -> None:
    with connection.cursor() as cursor:
        table = Traveller._meta.db_table
        cursor.execute(f"UPDATE {table} SET unlearnt = unlearnt + 1 WHERE id = %s", [traveller_id])
