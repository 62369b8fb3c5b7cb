"""Telling which stored item a record describes, when feeds change their ids and use them again."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from hashlib import blake2b

from recommender.content.records import ItemRecord

LIKE = 0.75
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid)=[^&#]*&?")
_NUMBER = re.compile(r"\d+")


@dataclass(slots=True)
class Listed:
    """A record, with the keys by which to look for it."""

    record: ItemRecord
    # Records with the same `exact` are one item.
    exact: int
    # Each is None or blank if it is missing, or if the list gives it to several items.
    link: int | None
    source_id: str

    @property
    def key(self) -> int:
        return self.link or self.exact


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _page(url: str) -> str:
    """What the addresses of one page have in common."""
    if "?" in url:
        url = _TRACKING.sub("", url).rstrip("?&")
    return url.partition("://")[2].removeprefix("www.").rstrip("/")


def _when(record: ItemRecord) -> datetime | None:
    return record.starts_at or record.published_at


def exact_key(record: ItemRecord) -> int:
    when = _when(record)
    if record.starts_at:
        rest = f"{record.outlet} {record.place_id}"
    else:
        rest = _page(record.url) or ("" if when and not record.source_id else record.text)
    return _hash(f"{record.title.casefold()}\n{when and when.timestamp()}\n{rest}")


def _alike(one: str, other: str) -> bool:
    """Whether one title could be a correction of the other. Episode 2 is no correction of Episode 1."""
    if one == other:
        return True
    if _NUMBER.findall(one) != _NUMBER.findall(other):
        return False
    return SequenceMatcher(None, one.casefold(), other.casefold()).ratio() >= LIKE


def _redated(one: ItemRecord, other: ItemRecord) -> bool:
    return bool(_when(one) and _when(other)) and _when(one) != _when(other)


def _same_text(one: ItemRecord, other: ItemRecord) -> bool:
    return bool(one.text) and one.text == other.text


def same_by_link(new: ItemRecord, old: ItemRecord) -> bool:
    """For two with one link: a page such as /today holds another story each day."""
    own_id = new.source_id == old.source_id and new.source_id not in ("", new.url)
    return own_id or not _redated(new, old) or _same_text(new, old) or _alike(new.title, old.title)


def same_by_id(new: ItemRecord, old: ItemRecord, *, same_origin: bool) -> bool:
    """For two with one id, which may be no more than a row number or a slot in a schedule."""
    moved = bool(new.url and old.url) and _page(new.url) != _page(old.url)
    redated = _redated(new, old)
    if not same_origin:
        return not (moved or redated) and (new.title == old.title or _same_text(new, old))
    if new.starts_at:
        same_event = new.place_id is not None and new.place_id == old.place_id
        return same_event or _alike(new.title, old.title) or _same_text(new, old)
    if moved and redated:
        return new.title == old.title and new.text == old.text
    if moved:
        return new.title == old.title or (_alike(new.title, old.title) and new.text == old.text)
    return not redated or _same_text(new, old) or _alike(new.title, old.title)


def distinct(records: Iterable[ItemRecord]) -> list[Listed]:
    """The items of one list. Of two records of one item the later dated is kept, or else the first."""
    found: list[Listed] = []
    seen: dict[int, str] = {}
    by_id: dict[str, int] = {}
    for record in records:
        exact = exact_key(record)
        if seen.get(exact, record.source_id) != record.source_id and not (record.url or record.starts_at):
            # With no link to show that they are one, two ids in one list are two items.
            exact = _hash(f"{exact} {record.source_id}")
        if exact in seen:
            continue
        seen[exact] = record.source_id
        # Every showing of a series has the same link.
        link = _hash(_page(record.url)) if record.url and not record.starts_at else None
        listed = Listed(record, exact, link, record.source_id)
        if record.source_id and not record.starts_at:
            first = by_id.setdefault(record.source_id, len(found))
            if first < len(found) and found[first].link == link:
                earlier = found[first].record
                if _alike(earlier.title, record.title):
                    if (
                        earlier.published_at
                        and (record.published_at or earlier.published_at) > earlier.published_at
                    ):
                        found[first] = listed
                    continue
        found.append(listed)
    links, ids = Counter(one.link for one in found), Counter(one.source_id for one in found)
    for one in found:
        one.link = one.link if links[one.link] == 1 else None
        one.source_id = one.source_id if ids[one.source_id] == 1 else ""
    return found
