"""Counts are kept in the database, which every worker and machine shares and no traveller can do without."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from threading import Lock

from cachetools import LRUCache
from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpResponse
from django.utils import timezone

from ratelimits.addresses import bucket
from ratelimits.models import Allowance

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
_SPENT = -1

# By key: what this worker has let through since it last settled, or _SPENT.
_unsettled: LRUCache[str, int] = LRUCache(20_000)
_lock = Lock()


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    period: timedelta
    # `require` settles with the database once in so many calls. Each worker can overshoot by that many.
    batch: int = 1

    def ends(self) -> int:
        """The end of this period, as a Unix time."""
        length = int(self.period.total_seconds())
        return (int(time.time()) // length + 1) * length

    def seconds_left(self) -> int:
        return int(self.ends() - time.time()) + 1

    def retry_after(self, refusal: HttpResponse) -> HttpResponse:
        refusal["Retry-After"] = self.seconds_left()
        return refusal

    def bucket(self, address: str | None) -> int:
        """What an address is counted under. It changes with each period."""
        return bucket(address, f"{self.name} {self.ends()}")

    def spend(self, who: object, amount: int = 1) -> bool:
        """Use some of this period's allowance, or none of it if too little is left."""
        if not settings.ONTOUR_RATE_LIMITS:
            return True
        key = self._key(who)
        left = Allowance.objects.filter(key=key, used__lte=self.most - amount)
        if left.update(used=F("used") + amount):
            return True
        expires_at = datetime.fromtimestamp(self.ends(), UTC)
        if Allowance.objects.get_or_create(key=key, defaults={"expires_at": expires_at})[1]:
            clear_expired()
        return bool(left.update(used=F("used") + amount))

    def give_back(self, who: object) -> None:
        Allowance.objects.filter(key=self._key(who), used__gt=0).update(used=F("used") - 1)

    def require(self, who: object) -> None:
        """Count one, or raise Exceeded. Most calls, and all after a refusal, cost no query."""
        if not settings.ONTOUR_RATE_LIMITS:
            return
        key = self._key(who)
        with _lock:
            if (owed := _unsettled.get(key, 0)) == _SPENT:
                raise Exceeded(self)
            _unsettled[key] = (owed + 1) % self.batch
        if owed + 1 == self.batch and not self.spend(who, self.batch):
            with _lock:
                _unsettled[key] = _SPENT
            raise Exceeded(self)

    def _key(self, who: object) -> str:
        return f"{self.name} {who} {self.ends()}"


class Exceeded(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit = limit


@transaction.atomic
def clear_expired() -> None:
    # Skipping locked rows keeps two requests that both tidy up from waiting for each other.
    old = Allowance.objects.filter(expires_at__lte=timezone.now())
    Allowance.objects.filter(pk__in=old.select_for_update(skip_locked=True)).delete()


def forget() -> None:
    _unsettled.clear()
