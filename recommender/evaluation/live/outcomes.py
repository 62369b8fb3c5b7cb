"""What each traveller did, outside the sample town: their conversations (section 6) and their feed."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Count, F, Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from recommender.cases.models import Case, Status
from recommender.interests.models import Signal
from recommender.studies.models import Study

LATEST_CASES = 1000
ONWARD = ("critique", "more", "relax")


class Measure(NamedTuple):
    """One count of a traveller's, divided by another."""

    name: str
    label: Any
    part: str
    per: str
    share: bool = True


FUNNEL = (
    Measure("select_first", _("Select on the first screen"), "selected_at_once", "cases"),
    Measure("go_on", _("Go on from the first screen"), "went_on", "cases"),
    Measure("quit_first", _("Quit at the first screen"), "quit_at_once", "cases"),
    Measure("select_at_all", _("Select in the end"), "choices", "cases"),
    Measure("critiques_to_choice", _("Critiques to a choice"), "critiques", "choices", share=False),
    Measure("seconds_to_choice", _("Seconds to a choice"), "seconds", "choices", share=False),
)
FEED = (
    Measure("feed_opened", _("Feed items opened"), "opened", "items_shown"),
    Measure("feed_liked", _("Feed items liked or saved"), "liked", "items_shown"),
    Measure("feed_rejected", _("Feed items rejected"), "rejected", "items_shown"),
)
RESPONSES = {"opened": ["opened"], "liked": ["more", "saved"], "rejected": ["less"]}


@dataclass(slots=True)
class Record:
    arm: int | None = None
    counts: Counter[str] = field(default_factory=Counter)

    def value(self, measure: Measure) -> float | None:
        if not (whole := self.counts[measure.per]):
            return None
        # A program may respond to items that no feed has shown it.
        return min(self.counts[measure.part] / whole, 1 if measure.share else float("inf"))


def of_everyone() -> list[Record]:
    """From the latest cases only, so that its cost is bounded."""
    latest = _ended().order_by("-id").values("id")[:LATEST_CASES]
    records: defaultdict[int, Record] = defaultdict(Record)
    for case in _summaries(Case.objects.filter(pk__in=latest)).iterator():
        records[case["traveller"]].counts.update(_counts(case))
    return list(records.values())


def of_study(study: Study) -> list[Record]:
    """In order of joining, without those who have done nothing that is measured. Three queries."""
    members = study.members.order_by("id").values_list("traveller", "arm", "items_shown")
    records = {traveller: Record(arm, Counter(items_shown=shown)) for traveller, arm, shown in members}
    for case in _summaries(_ended().filter(arm__study=study)).iterator():
        # Linking two devices can bring in cases that were held in another arm.
        if (record := records.get(case["traveller"])) and record.arm == case["arm"]:
            record.counts.update(_counts(case))
    for counts in _responses(study).iterator():
        if record := records.get(counts.pop("traveller")):
            record.counts.update(counts)
    return [record for record in records.values() if record.counts["cases"] or record.counts["items_shown"]]


def _ended() -> QuerySet[Case]:
    return Case.objects.filter(sample=False).exclude(status=Status.OPEN)


def _summaries(cases: QuerySet[Case]) -> QuerySet[Case, Any]:
    return cases.values("id", "traveller", "arm", "status", "created_at").annotate(
        critiques=Count("turns", filter=Q(turns__move__do="critique")),
        onward=Count("turns", filter=Q(turns__move__do__in=ONWARD)),
        blank=Count("turns", filter=Q(turns__cycle=1, turns__shown=[])),
        ended_at=Max("turns__created_at"),
    )


def _counts(case: dict[str, Any]) -> dict[str, Any]:
    # A first screen with no place on it is the same in every arm, and offers no choice.
    if case["blank"]:
        return {}
    if case["status"] != Status.SELECTED:
        return {"cases": 1, "went_on" if case["onward"] else "quit_at_once": 1}
    return {
        "cases": 1,
        "went_on" if case["onward"] else "selected_at_once": 1,
        "choices": 1,
        "critiques": case["critiques"],
        "seconds": (case["ended_at"] - case["created_at"]).total_seconds(),
    }


def _responses(study: Study) -> QuerySet[Signal, Any]:
    signals = Signal.objects.filter(
        traveller__memberships__study=study,
        at__gte=F("traveller__memberships__joined_at"),
        at__lte=study.ended_at or timezone.now(),
        item__sample=False,
    )
    counts = {
        name: Count("item", filter=Q(kind__in=kinds), distinct=True) for name, kinds in RESPONSES.items()
    }
    return signals.values("traveller").annotate(**counts)
