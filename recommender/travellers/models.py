import hashlib
import secrets

from django.db import models
from django.utils import timezone

from recommender.prepared import Prepared


class Traveller(models.Model):
    """Whoever holds a token. Only its hash is stored, so a copy of the database opens nobody's cases."""

    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Standing needs, as [feature, word]: [["diet", "vegan"], ["wheelchair", "yes"]].
    needs = models.JSONField(default=list, blank=True)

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
