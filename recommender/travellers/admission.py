"""Anyone may become a traveller, but one address only so often."""

from django.conf import settings
from django.http import HttpRequest

from ratelimits.addresses import address_of, bucket
from ratelimits.counting import HOUR, Limit
from recommender.travellers.models import Traveller, create_traveller

NEWCOMERS = Limit("newcomers", 1000, HOUR, batch=10)


def admit(request: HttpRequest) -> tuple[Traveller, str]:
    address = address_of(request)
    NEWCOMERS.require(NEWCOMERS.bucket(address))
    return create_traveller(bucket(address, "origin") if settings.ONTOUR_RATE_LIMITS else None)
