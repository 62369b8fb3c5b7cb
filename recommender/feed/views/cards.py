"""What the template is given about an item."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from recommender.catalogue import geography
from recommender.catalogue.events.dates import next_date
from recommender.catalogue.events.wording import DateWording
from recommender.catalogue.habits import Habits
from recommender.catalogue.listings import minute_of, moment_of
from recommender.content.models import BUILT_IN, EVENT, SITE, Domain, Item
from recommender.feed.stories import Story
from recommender.feed.whereabouts import Whereabouts
from recommender.frame.places import LONGEST_WALK
from recommender.frame.situation import Situation
from recommender.interests.models import Signal

Kind = Signal.Kind
SINGULAR = {EVENT: gettext_lazy("Event"), SITE: gettext_lazy("Site")}
BLURB = 160
WEEK = timedelta(days=6)


def dotted(ids: Sequence[int]) -> str:
    return ".".join(map(str, ids))


class Cards:
    def __init__(self, domains: dict[str, Domain], where: Whereabouts, habits: Habits) -> None:
        self.domains, self.where, self.habits, self.now = domains, where, habits, timezone.now()
        self.opened = reverse("feed-opened")

    def card(self, story: Story, page: Sequence[int]) -> dict[str, Any]:
        """page: the items around it, in order. Those above are passed over if it is opened."""
        item = story.item
        above = page[: page.index(item.pk)] if item.pk in page else []
        url = self._page_of(item) if story.venue else item.url
        return {
            "id": str(item.pk),
            "icon": item.domain_id if item.domain_id in BUILT_IN else "spark",
            "about": self._about(story),
            "title": item.title,
            "url": url,
            "outside": not story.venue,
            "ping": f"{self.opened}?items={dotted([*above, item.pk])}",
            # With nothing to open, the card has to say what it is.
            "blurb": "" if url else Truncator(item.text[: 2 * BLURB]).chars(BLURB),
            "reason": story.reason,
            "liked": Kind.MORE in story.said,
            "saved": Kind.SAVED in story.said,
            "rejected": Kind.LESS in story.said,
        }

    def _page_of(self, item: Item) -> str:
        here = self.where.here if self.where.exact else None
        query = Situation(here).query or ("sample=1" if item.sample else "")
        return reverse("place", args=[item.place_id]) + (f"?{query}" if query else "")

    def _about(self, story: Story) -> SafeString:
        item = story.item
        domain = self.domains.get(item.domain_id)
        parts = [str(SINGULAR.get(item.domain_id) or domain or item.domain_id), item.outlet]
        if item.starts_at:
            parts += [self._when(story, item.starts_at), self._distance(story)]
        elif domain and domain.ages:
            parts.append(self._age(item.ranked_at))
        if item.sample:
            parts.append(_("Fictional"))
        return mark_safe(" · ".join(map(conditional_escape, filter(None, parts))))

    def _age(self, moment: datetime) -> str:
        minutes = int((self.now - moment).total_seconds() // 60)
        if minutes < 60:
            return _("%s min ago") % minutes if minutes > 0 else _("just now")
        if minutes < 48 * 60:
            return _("%s h ago") % (minutes // 60)
        return date_format(moment, "j M" if moment.year == self.now.year else "j M Y")

    def _when(self, story: Story, start: datetime) -> str:
        item, minute = story.item, minute_of(self.now)
        if story.venue and (date := next_date(story.venue.dates or (), minute)):
            return DateWording(self.habits, story.venue.zone).brief(date, minute)
        if item.expires_at and item.expires_at <= self.now:
            return _("Over")
        if start > self.now:
            return self._time(start, day=True)
        if item.ends_at:
            ends_soon = item.ends_at - self.now < timedelta(hours=12)
            return format_html(_("On now, till {}"), self._time(item.ends_at, day=not ends_soon))
        return format_html(_("Started {}"), self._time(start, day=False))

    def _time(self, moment: datetime, *, day: bool) -> str:
        """Where the traveller's zone is not known, the page's script puts it on the phone's clock."""
        zone, minute, far = self.where.zone, minute_of(moment), moment - self.now > WEEK
        local = moment_of(minute, zone)
        text = self.habits.clock(local)
        if day:
            text = f"{date_format(local, 'j M' if far else 'l')} {text}"
        if zone:
            return text
        form = "" if not day else "date" if far else "weekday"
        return format_html('<time datetime="{}" data-utc="{}">{} UTC</time>', local.isoformat(), form, text)

    def _distance(self, story: Story) -> str:
        here = self.where.here
        if not (here and story.venue and self.where.exact):
            return ""
        metres = float(geography.distances_m(here.lat, here.lon, story.venue.lat, story.venue.lon))
        minutes = int(geography.walking_minutes(metres))
        return _("%s min walk") % minutes if minutes <= LONGEST_WALK else self.habits.distance(metres)
