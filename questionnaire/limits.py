"""A survey's rate limits."""

from dataclasses import dataclass

from django.http import HttpRequest

from ratelimits.addresses import address_of
from ratelimits.counting import DAY, HOUR, MINUTE, Limit


@dataclass(frozen=True)
class SharedLimit:
    """A limit for each address, and a higher one for the survey, which holds when addresses say nothing."""

    address: Limit
    survey: Limit

    def spend(self, request: HttpRequest, survey_id: int, amount: int = 1) -> bool:
        # The address comes first, so that one which is refused uses up nothing of the others' allowance.
        if (address := address_of(request)) and not self.address.spend(
            f"{survey_id} {self.address.bucket(address)}", amount
        ):
            return False
        return self.survey.spend(survey_id, amount)


STARTS = SharedLimit(Limit("starts", 300, HOUR), Limit("all starts", 3_000, HOUR))
WORDS = SharedLimit(Limit("words", 20_000, DAY), Limit("all words", 300_000, DAY))
SAVES = Limit("saves", 120, MINUTE)
