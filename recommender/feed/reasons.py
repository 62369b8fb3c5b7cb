"""Why an item is in a feed, in a few words that are true of it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from uuid import UUID

from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from ontology import reading
from recommender.catalogue.listings import minute_of
from recommender.content.models import Item
from recommender.engine.interests.scoring import Cause, Evidence, evidence
from recommender.engine.interests.vectors import Vectors
from recommender.feed.stories import Story
from recommender.interests.levels import NEUTRAL
from recommender.interests.models import Signal
from recommender.interests.taste import Taste

Kind = Signal.Kind
NEW = timedelta(days=1)


@lru_cache(maxsize=8)
def _segment_names(_edition: UUID, _language: str, _minute: int) -> dict[str, str]:
    """By slug. Reading them costs a tenth of a page, so a new name takes up to a minute to show."""
    with reading.reader() as reader:
        graph = reader.graph
        return {segment.slug: reading.name_of(graph.terms[segment.root]) for segment in graph.live_segments()}


def reasons_for(
    stories: Sequence[Story], vectors: Vectors, explored: Sequence[bool], taste: Taste, now: datetime
) -> list[str]:
    causes = evidence(taste.edition.space, taste.weights, vectors)
    names = _segment_names(taste.edition.stamp, get_language(), minute_of(now))
    return [
        _own_signal(story)
        or (_("Something different to try") if tried and found.cause != Cause.SEGMENT else "")
        or _cause(found, names, taste)
        or _timely(story.item, now)
        for story, found, tried in zip(stories, causes, explored, strict=True)
    ]


def _own_signal(story: Story) -> str:
    if Kind.LESS in story.said:
        return _("You asked for less like this")
    if Kind.MORE in story.said:
        return _("You asked for more like this")
    if Kind.SAVED in story.said:
        return _("You saved this")
    return _("You opened this") if Kind.OPENED in story.said else ""


def _cause(found: Evidence, names: dict[str, str], taste: Taste) -> str:
    match found.cause:
        case Cause.SEGMENT if found.name in names:
            return _interest(found.name, names[found.name], taste)
        case Cause.WORD:
            return _("“%s” matches your interests") % found.name
        case Cause.TASTE:
            return _("Suits travellers with tastes like yours")
        case Cause.POPULAR:
            return _("Other travellers liked it")
        case Cause.PROMISING:
            return _("Similar things have been liked here")
    return ""


def _interest(slug: str, name: str, taste: Taste) -> str:
    """Nothing, if the traveller's bar for that interest is low."""
    if slug in taste.stated:
        return _("You said you like %s") % name if taste.stated[slug] > NEUTRAL else ""
    if slug in taste.planned:
        return _("Your trip plan lists %s") % name
    learnt = taste.learnt.get(slug)
    if learnt and learnt.level < NEUTRAL:
        return ""
    causes = learnt.causes if learnt else {}
    cause, count = max(causes.items(), key=lambda pair: pair[1], default=("", 0))
    match cause:
        case Kind.MORE:
            text = _("You asked for more about %(name)s")
        case Kind.SAVED:
            text = ngettext(
                "You saved an item about %(name)s", "You saved %(count)s items about %(name)s", count
            )
        case Kind.OPENED:
            text = ngettext(
                "You opened an item about %(name)s", "You opened %(count)s items about %(name)s", count
            )
        case "chosen":
            text = ngettext(
                "You chose a place for %(name)s", "You chose %(count)s places for %(name)s", count
            )
        case _:
            text = _("For your interest in %(name)s")
    return text % {"name": name, "count": count}


def _timely(item: Item, now: datetime) -> str:
    if item.starts_at and not (item.expires_at and item.expires_at <= now):
        if item.starts_at > now:
            return _("It’s coming up")
        return _("It’s on now") if item.ends_at else _("It has started")
    return _("New in the last day") if now - item.ranked_at < NEW else _("For variety")
