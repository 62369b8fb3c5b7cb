import hashlib
import secrets
from contextlib import suppress
from datetime import date
from functools import partial
from threading import Lock

from cachetools import LRUCache
from django.db import DatabaseError, connection, models, transaction
from django.db.models.functions import Now
from django.utils import timezone

from recommender.prepared import Prepared


class Traveller(models.Model):
    """Whoever holds a token. Only its hash is stored, so a copy of the database opens nobody's cases."""

    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    # The first visit of the last day on which they came.
    seen_at = models.DateTimeField(default=timezone.now, db_default=Now())
    # The bucket of the address that they first came from: see `voices`.
    origin = models.PositiveIntegerField(null=True, editable=False)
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
# By token's hash, the day that this worker knows to be in `seen_at`.
_seen: LRUCache[str, date] = LRUCache(20_000)
_lock = Lock()


def traveller_with(token: str) -> Traveller | None:
    """Being looked up counts as a visit, which costs one write a day."""
    if traveller := next(_holder.instances(hash_token(token)), None):
        if traveller.seen_at.date() < (now := timezone.now()).date():
            # A database that takes no writes can still be read.
            with suppress(DatabaseError), transaction.atomic():
                Traveller.objects.filter(pk=traveller.pk).update(seen_at=now)
                traveller.seen_at = now
        _remember(traveller)
    return traveller


def seen_today(token: str) -> bool:
    with _lock:
        return _seen.get(hash_token(token)) == timezone.now().date()


def _remember(traveller: Traveller) -> None:
    with _lock:
        _seen[traveller.token_hash] = traveller.seen_at.date()


def create_traveller(origin: int | None = None) -> tuple[Traveller, str]:
    """A new traveller, and the token that will never be seen again."""
    token = secrets.token_urlsafe(32)
    traveller = Traveller.objects.create(token_hash=hash_token(token), origin=origin)
    _remember(traveller)
    return traveller, token


def relearn(traveller_id: int) -> None:
    """Have a traveller's model refitted. A worker looks for such travellers each second."""
    # After the commit: erasure locks a traveller and then their cases, and a tap must not do the reverse.
    transaction.on_commit(partial(_count_change, traveller_id))


def _count_change(traveller_id: int) -> None:
    with connection.cursor() as cursor:
        table = Traveller._meta.db_table
        cursor.execute(f"UPDATE {table} SET unlearnt = unlearnt + 1 WHERE id = %s", [traveller_id])
