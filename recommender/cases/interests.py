"""The interests that lift places on a first screen: the trip's, and those that the traveller has shown."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from django.db.models import Subquery
from django.utils.translation import get_language

from ontology import reading
from ontology.models import Revision
from recommender.cases.models import Case
from recommender.catalogue.builtin import CATEGORY, EVENT, TOPIC
from recommender.catalogue.spelling import word
from recommender.engine.features import Op
from recommender.engine.preferences import Preference
from recommender.engine.table import Table
from recommender.interests import levels
from recommender.interests.models import Edition, Weights
from recommender.interests.places import targets_under
from recommender.plans.interests import segments_of
from recommender.plans.models import Trip
from recommender.prepared import Prepared

# For each segment's name, the (feature, word) pairs that mark its places.
Marks = dict[str, list[tuple[str, str]]]

# A taste for cooking shows says nothing about which restaurant.
BROWSED = ("see", EVENT, "shop")
# A segment that this marks follows its venues into every kind: most are bars.
LIVE_MUSIC = ("amenities", "live_music")
# Worth a look for someone who asks for a concert, but too seldom musical to be offered unasked.
ANY_STAGE = {(CATEGORY, "theatre"), (CATEGORY, "arts_centre")}
MOST_SHOWN = 2

_in_use = Weights.objects.filter(edition__stage=Edition.Stage.LIVE).values("interests")
_stamp_and_learnt = Prepared(
    lambda traveller: Revision.objects.values_list(
        "stamp", Subquery(_in_use.filter(traveller=traveller)[:1])
    ),
    int,
)


def interests_for(case: Case, trip: Trip | None, table: Table) -> tuple[Marks, Marks]:
    """The trip's, and the traveller's own keenest that tell some of these places from the rest. One query."""
    [[stamp, learnt]], language = _stamp_and_learnt(case.traveller_id), get_language()
    planned: Marks = {}
    for slug in trip.interests if trip else ():
        planned |= _marks(slug, case.kind_id, False, stamp, language)
    # Choices made in the sample town say nothing about a real one.
    known = {
        slug: one.level for slug, one in levels.restore(learnt).items() if case.sample or not one.fictional
    }
    known |= case.traveller.interests
    own: Marks = {}
    for slug in sorted(known, key=lambda slug: (-known[slug], slug)):
        if known[slug] < levels.KEEN or len(own) >= MOST_SHOWN:
            break
        for name, words in _marks(slug, case.kind_id, True, stamp, language).items():
            if name not in planned and (telling := list(_telling(words, table))):
                own[name] = telling
    return planned, own


def _telling(words: list[tuple[str, str]], table: Table) -> Iterator[tuple[str, str]]:
    for feature, value in words:
        if 0 < table.judge(Preference(feature, Op.WITH, value)).met.sum() < len(table):
            yield feature, value


@lru_cache(maxsize=1024)
def _marks(slug: str, kind: str, own: bool, *_edition: Any) -> Marks:
    """One that covers the whole kind marks none."""
    found = {}
    for segment in segments_of([slug]):
        with reading.reader() as reader:
            name = reading.name_of(reader.graph.terms[segment.root_id])
            targets = [target for target, _concept in targets_under(reader.graph, segment.root_id)]
        everywhere = {(target.feature, target.word) for target in targets if target.word}
        words = {(target.feature, target.word) for target in targets if target.kind == kind}
        if kind == EVENT:
            words = {(TOPIC, word(segment.slug))}
        elif own and LIVE_MUSIC in everywhere:
            words = everywhere - ANY_STAGE
        elif own and kind not in BROWSED:
            continue
        if words and ("", "") not in words:
            found[name] = sorted(words)
    return found
