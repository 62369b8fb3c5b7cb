"""TV listings in XMLTV."""

import re
from collections import defaultdict
from datetime import datetime
from itertools import pairwise
from xml.etree.ElementTree import Element

from recommender.content.records import ItemRecord, plain_text
from recommender.importers.formats.content.reading import Reading, instant
from recommender.importers.formats.content.xml_entries import Document, text_of
from recommender.importers.formats.records import quoted
from spreadsheets.dates import read_moment

# The format lets a time stop after any of its parts, and reads one with no offset as UTC.
_TIME = re.compile(r"(\d{4})(\d\d)(\d\d)(\d\d)?(\d\d)?(\d\d)?(?!\d)\s*(.*)")


def _time(written: str) -> datetime:
    if parts := _TIME.fullmatch(written.strip()):
        *numbers, zone = parts.groups("00")
        written = "{}-{}-{}T{}:{}:{}".format(*numbers) + zone
    if not (moment := instant(read_moment(written))):
        raise ValueError
    return moment


def _in_one_language(programme: Element, tag: str, language: str | None) -> list[str]:
    said = [part for part in programme.findall(tag) if text_of(part)]
    chosen = [part for part in said if part.get("lang") == language] or said
    return [plain_text(text_of(part)) for part in chosen]


def _record(programme: Element, starts_at: datetime, ends_at: datetime | None) -> ItemRecord:
    # Where there is a choice of languages, that of the first description keeps title and text together.
    first = next(iter(programme.findall("desc") + programme.findall("title")), programme)
    language, channel = first.get("lang"), programme.get("channel", "").strip()
    name = next(iter(_in_one_language(programme, "title", language)), "")
    texts = [text for tag in ("sub-title", "desc") for text in _in_one_language(programme, tag, language)[:1]]
    return ItemRecord(
        source_id=f"{channel}/{starts_at:%Y%m%d%H%M%S}",
        title=name,
        text=" – ".join(dict.fromkeys(text for text in texts if text != name)),
        url=text_of(programme.find("url")),
        outlet=channel,
        tags=", ".join(dict.fromkeys(_in_one_language(programme, "category", language))),
        starts_at=starts_at,
        ends_at=ends_at,
    )


def read_xmltv(document: Document, reading: Reading) -> None:
    for number, programme in document.entries():
        if programme.tag != "programme":
            continue
        start, stop = programme.get("start", ""), programme.get("stop", "").strip()
        try:
            starts_at = _time(written := start)
            ends_at = _time(written := stop) if stop else None
        except ValueError:
            reading.skip(number, f"{quoted(written)} is not a time like 20270612201500 +0200")
            continue
        if not programme.get("channel", "").strip():
            reading.skip(number, "it names no channel")
        elif ends_at and ends_at < starts_at:
            reading.skip(number, "it stops before it starts")
        else:
            reading.add(number, _record(programme, starts_at, None if ends_at == starts_at else ends_at))

    starts = defaultdict(set)
    for record in reading.records:
        starts[record.outlet].add(record.starts_at)
    following = {
        (channel, start): end
        for channel, times in starts.items()
        for start, end in pairwise(sorted(filter(None, times)))
    }
    names = {
        channel.get("id", "").strip(): plain_text(text_of(channel.find("display-name")))
        for channel in document.root.findall("channel")
    }
    reading.records = [
        record._replace(
            outlet=names.get(record.outlet) or record.outlet,
            ends_at=record.ends_at or (record.starts_at and following.get((record.outlet, record.starts_at))),
        )
        for record in reading.records
    ]
