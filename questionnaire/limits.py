"""Rate limits, counted in the database so that they hold across workers and machines."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from questionnaire.models import Allowance


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    period: timedelta

    def ends(self) -> datetime:
        now = timezone.now()
        return now - (now - datetime(2000, 1, 1, tzinfo=UTC)) % self.period + self.period

    def spend(self, who: object, amount: int = 1) -> bool:
        """Use some of this period's allowance, or none of it if too little is left."""
        if not settings.ONTOUR_RATE_LIMITS:
            return True
        ends = self.ends()
        key = f"{self.name} {who} {ends.timestamp():.0f}"
        if Allowance.objects.get_or_create(key=key, defaults={"expires_at": ends})[1]:
            # Skipping locked rows keeps two requests that both tidy up from waiting for each other.
            with transaction.atomic():
                old = Allowance.objects.filter(expires_at__lte=timezone.now())
                Allowance.objects.filter(pk__in=old.select_for_update(skip_locked=True)).delete()
        left = Allowance.objects.filter(key=key, used__lte=self.most - amount)
        return bool(left.update(used=F("used") + amount))


@dataclass(frozen=True)
class SharedLimit:
    """A limit for each address, and a higher one for the survey, which holds when addresses say nothing."""

    address: Limit
    survey: Limit

    def spend(self, request: HttpRequest, survey_id: int, amount: int = 1) -> bool:
        # The address comes first, so that one which is refused uses up nothing of the others' allowance.
        if (address := address_of(request)) and not self.address.spend(
            f"{survey_id} {_bucket(address, self.address)}", amount
        ):
            return False
        return self.survey.spend(survey_id, amount)


HOUR, DAY = timedelta(hours=1), timedelta(days=1)
STARTS = SharedLimit(Limit("starts", 300, HOUR), Limit("all starts", 3_000, HOUR))
WORDS = SharedLimit(Limit("words", 20_000, DAY), Limit("all words", 300_000, DAY))
SAVES = Limit("saves", 120, timedelta(minutes=1))


def address_of(request: HttpRequest) -> str | None:
    """The visitor's address, or None behind a proxy that does not tell it."""
    # Each proxy appends whom it heard from. Whatever stands before our proxies' entries may be made up.
    chain = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR", "")]
    try:
        address = ip_address(chain[-1 - settings.ONTOUR_PROXIES].strip())
    except (IndexError, ValueError):
        return None
    if isinstance(address, IPv6Address):
        # One subscriber has a whole /64.
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def _bucket(address: str, limit: Limit) -> str:
    # 16 bits: even with the secret key, a bucket stands for 65,536 IPv4 addresses.
    return salted_hmac(limit.name, f"{address} {limit.ends()}", algorithm="sha256").hexdigest()[:4]
