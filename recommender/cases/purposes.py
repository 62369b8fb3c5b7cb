"""From something that a traveller wants to do, through the ontology, to a search for places."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Self

from django.utils import timezone
from django.utils.translation import gettext as _

from ontology import reading
from ontology.text.leads import Leads
from recommender.catalogue.coverage import kinds_around
from recommender.catalogue.listings import Spot, minute_of
from recommender.catalogue.nearby import Search, find_nearby
from recommender.catalogue.schema import Version
from recommender.catalogue.wording import sentence
from recommender.engine.preferences import Preference, any_of


def title_of(task: str, concept: str) -> str:
    return sentence(_("%(task)s %(thing)s") % {"task": task, "thing": concept})


@dataclass(frozen=True)
class Purpose:
    task_id: int
    concept_id: int
    title: str
    leads: Leads

    @classmethod
    def of(cls, task_id: int, concept_id: int) -> Self | None:
        with reading.reader() as reader:
            task, concept = reader.graph.terms.get(task_id), reader.graph.terms.get(concept_id)
            if not task or not concept:
                return None
            title = title_of(reading.name_of(task), reading.name_of(concept))
            return cls(task_id, concept_id, title, reader.leads(task_id, concept_id))

    @classmethod
    def typed(cls, text: str) -> Self | None:
        match = reading.read_purpose(text).match
        return cls.of(match.task.id, match.concept.id) if match else None

    @property
    def stored(self) -> dict[str, Any]:
        """What its case keeps, and its screens show."""
        links = [{"url": link.url, "title": link.title or link.url} for link in self.leads.links]
        return {"title": self.title, "links": links}

    def search(self, spot: Spot, at: int | None, version: Version) -> tuple[str, list[Preference]] | None:
        """The kind to search and its must: the first kind that has a match open nearby, or else the first."""
        words = defaultdict(list)
        for target in self.leads.targets:
            words[target.kind].append((target.feature, target.word))
        kinds = {kind.slug: kind for kind in kinds_around(spot, version)}
        # A target with no word stands for the whole kind.
        ways = [
            (slug, [] if ("", "") in some else [any_of(some)])
            for slug, some in words.items()
            if slug in kinds
        ]
        minute = at or minute_of(timezone.now())
        for slug, musts in ways if len(ways) > 1 else ():
            nearby = find_nearby(Search(slug, spot, kinds[slug].radius_m, minute, minute), version)
            if nearby.table.matching(musts).any():
                return slug, musts
        return next(iter(ways), None)
