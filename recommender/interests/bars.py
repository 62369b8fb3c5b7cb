"""A traveller's interests in words: each one's level, and where that comes from."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy

from recommender.catalogue.wording import sentence
from recommender.interests.labels import Cause
from recommender.interests.levels import HIGHEST, LOWEST, NEUTRAL, STEP
from recommender.interests.taste import Taste, taste_of
from recommender.plans.interests import Interests
from recommender.travellers.models import Traveller

STRONGEST, WEAKEST = 4, 2
DEEDS: dict[str, Any] = {
    Cause.MORE: ngettext_lazy("%(n)s thing you liked", "%(n)s things you liked", "n"),
    Cause.LESS: ngettext_lazy("%(n)s thing you turned down", "%(n)s things you turned down", "n"),
    Cause.SAVED: ngettext_lazy("%(n)s thing you saved", "%(n)s things you saved", "n"),
    Cause.OPENED: ngettext_lazy("%(n)s thing you opened", "%(n)s things you opened", "n"),
    Cause.PASSED: ngettext_lazy("%(n)s thing you passed over", "%(n)s things you passed over", "n"),
    Cause.CHOSEN: ngettext_lazy("%(n)s place you chose", "%(n)s places you chose", "n"),
    Cause.BAGGED: ngettext_lazy("%(n)s place in your bag", "%(n)s places in your bag", "n"),
    Cause.RATED_WELL: ngettext_lazy("%(n)s place you rated well", "%(n)s places you rated well", "n"),
    Cause.RATED_BADLY: ngettext_lazy("%(n)s place you rated badly", "%(n)s places you rated badly", "n"),
}


class Bar(NamedTuple):
    slug: str
    name: str
    level: int
    # "stated", "learnt", "trip" or "none".
    origin: str
    caption: str

    @property
    def less(self) -> int:
        return max(self.level - STEP, LOWEST)

    @property
    def more(self) -> int:
        return min(self.level + STEP, HIGHEST)


def bars_of(traveller: Traveller | None) -> list[Bar]:
    """One for every segment, highest first, and then in the ontology's order."""
    taste = taste_of(traveller)
    levels = taste.levels
    bars = [
        Bar(one.slug, sentence(one.root.label()), levels.get(one.slug, NEUTRAL), *_source(one.slug, taste))
        for one in Interests().live
    ]
    return sorted(bars, key=lambda bar: (-bar.level, bar.origin == "none"))


def telling(bars: list[Bar]) -> list[Bar]:
    """The few that say most, of those that say anything."""
    known = [bar for bar in bars if bar.origin != "none"]
    liked = [bar for bar in known if bar.level >= NEUTRAL]
    return liked[:STRONGEST] + known[len(liked) :][-WEAKEST:]


def _source(slug: str, taste: Taste) -> tuple[str, str]:
    if slug in taste.stated:
        return "stated", _("Set by you")
    if slug in taste.planned:
        return "trip", _("From your trip plan")
    if slug not in taste.learnt:
        return "none", _("No leaning yet")
    causes = sorted(taste.learnt[slug].causes.items(), key=lambda pair: (-pair[1], pair[0]))
    deeds = dict(zip(("first", "second"), (DEEDS[cause] % {"n": n} for cause, n in causes), strict=False))
    captions = [
        _("From %(first)s"),
        _("From %(first)s and %(second)s"),
        _("From %(first)s, %(second)s and more"),
    ]
    return "learnt", captions[min(len(causes), len(captions)) - 1] % deeds
