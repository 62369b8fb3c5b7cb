"""One traveller on several devices. They share the token, so a tap still costs one lookup by its hash."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from ontology.links import public_link
from recommender.accounts.merging import merge
from recommender.accounts.models import DeviceLink
from recommender.cases.refusals import Refused
from recommender.travellers.models import Traveller, hash_token

LINK_MINUTES = 10


@dataclass(frozen=True)
class Invitation:
    code: str
    expires_at: datetime

    def url(self, request: HttpRequest) -> str:
        return public_link(request, reverse("join", args=[self.code]))


@transaction.atomic
def invite(token: str) -> Invitation:
    """A link for the token's traveller, which ends any earlier one."""
    traveller = Traveller.objects.select_for_update().get(token_hash=hash_token(token))
    now = timezone.now()
    made = Invitation(secrets.token_urlsafe(16), now + timedelta(minutes=LINK_MINUTES))
    (DeviceLink.objects.filter(traveller=traveller) | DeviceLink.objects.filter(expires_at__lte=now)).delete()
    DeviceLink.objects.create(
        traveller=traveller,
        code_hash=hash_token(made.code),
        sealed_token=_masked(token.encode(), made.code),
        expires_at=made.expires_at,
    )
    return made


def link_with(code: str) -> DeviceLink:
    if link := _live(code).first():
        return link
    raise _spent()


@transaction.atomic
def join(code: str, current: Traveller | None) -> str:
    """Use a link up, and give its token. What the `current` traveller has is added to the link's."""
    link = link_with(code)
    both = Traveller.objects.filter(pk__in=[link.traveller_id, *([current.pk] if current else [])])
    # In order, so that two devices that open each other's links cannot deadlock.
    locked = {traveller.pk: traveller for traveller in both.select_for_update().order_by("pk")}
    # Of two who race for a link, only one deletes it.
    if not _live(code).delete()[0]:
        raise _spent()
    owner = locked.pop(link.traveller_id)
    for joining in locked.values():
        # Its own link would hand out a token that is about to end.
        DeviceLink.objects.filter(traveller=joining).delete()
        merge(joining, owner)
    return _masked(bytes(link.sealed_token), code).decode()


@transaction.atomic
def sign_out_others(token: str, retry_key: str) -> str | None:
    """Replace a token, and end its link. None if the token is not known.

    The new token follows from the old and the caller's random `retry_key`, so that if the answer is lost
    on the way, asking again gets it; otherwise a weak signal could lock every device out.
    """
    fresh = salted_hmac(__name__, f"{token} {retry_key}", algorithm="sha256").hexdigest()
    if Traveller.objects.filter(token_hash=hash_token(token)).update(token_hash=hash_token(fresh)):
        DeviceLink.objects.filter(traveller__token_hash=hash_token(fresh)).delete()
    return fresh if Traveller.objects.filter(token_hash=hash_token(fresh)).exists() else None


def _live(code: str) -> QuerySet[DeviceLink]:
    return DeviceLink.objects.filter(code_hash=hash_token(code), expires_at__gt=timezone.now())


def _spent() -> Refused:
    message = _("A link works once, for %s minutes. Make a new one on the other device, under You.")
    return Refused("code", message % LINK_MINUTES)


def _masked(secret: bytes, code: str) -> bytes:
    """Seals and unseals: a one-time pad, drawn from a random code that is used for nothing else."""
    pad = hashlib.shake_256(code.encode()).digest(len(secret))
    return bytes(a ^ b for a, b in zip(secret, pad, strict=True))
