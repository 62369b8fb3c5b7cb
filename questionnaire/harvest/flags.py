"""Responses that a researcher should look at. A flag excludes nothing."""

from collections import defaultdict
from statistics import median

from questionnaire.harvest.gathering import Gathering
from questionnaire.models import Response

SECONDS_PER_ENTRY = 1
SHARE_OF_MEDIAN = 1 / 3


def flag(gathering: Gathering) -> None:
    """Rushed: quicker than typing allows, or far quicker than the others. Duplicate: as an earlier one."""
    seen, duplicates = set(), set()
    seconds: dict[int, dict[int, float]] = defaultdict(dict)
    finished = Response.objects.filter(finished_at__isnull=False).order_by("finished_at", "pk")
    for pk, survey, imported, start, end in finished.values_list(
        "pk", "survey", "imported", "started_at", "finished_at"
    ):
        if fingerprint := gathering.fingerprints[pk]:
            if fingerprint in seen:
                duplicates.add(pk)
            seen.add(fingerprint)
        if end and not imported:
            seconds[survey][pk] = (end - start).total_seconds()
    rushed = set()
    for times in seconds.values():
        least = median(times.values()) * SHARE_OF_MEDIAN
        rushed |= {
            pk for pk, taken in times.items() if taken < max(least, gathering.entries[pk] * SECONDS_PER_ENTRY)
        }
    for name, wanted in (("rushed", rushed), ("duplicate", duplicates)):
        flagged = set(Response.objects.filter(**{name: True}).values_list("pk", flat=True))
        Response.objects.filter(pk__in=wanted - flagged).update(**{name: True})
        Response.objects.filter(pk__in=flagged - wanted).update(**{name: False})
