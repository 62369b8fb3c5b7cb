"""RSS 0.9 to 2.0 and Atom, and OPML's lists of them."""

from datetime import datetime
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element

from recommender.catalogue.spelling import line
from recommender.content.records import ItemRecord, html_text, plain_text, web_link
from recommender.importers.formats.content.reading import Reading, Subscription, instant
from recommender.importers.formats.content.xml_entries import Document, text_of
from recommender.importers.formats.records import quoted
from spreadsheets.dates import DateError, read_moment

DATES = ("pubDate", "published", "dc:date", "issued", "atom:published", "updated", "modified", "atom:updated")
TEXTS = ("description", "summary", "content:encoded", "content", "dc:description", "itunes:summary")
BASE = "xml:base"
NAME_LENGTH, ADDRESS_LENGTH = 100, 1000


def _words(element: Element | None) -> str:
    if element is None:
        return ""
    kind = element.get("type", "")
    if len(element):
        # XHTML, whose tags are elements of the feed.
        for inner in element.iter():
            name = inner.tag.rpartition(":")[2]
            if name in ("script", "style"):
                inner.text = ""
            elif name in ("p", "div", "br", "li", "td", "h1", "h2", "h3"):
                inner.text, inner.tail = f" {inner.text or ''}", f" {inner.tail or ''}"
        return text_of(element)
    if kind == "text":
        return text_of(element)
    return (html_text if "html" in kind else plain_text)(element.text or "")


def _link(parent: Element, relation: str = "alternate") -> Element | None:
    links = [
        link
        for link in (*parent.findall("link"), *parent.findall("atom:link"))
        if link.get("rel", "alternate") == relation and (link.get("href") or text_of(link))
    ]
    return min(links, key=lambda link: "html" not in link.get("type", "html"), default=None)


def _address(link: Element | None, base: str) -> str:
    if link is None:
        return ""
    return web_link(link.get("href") or text_of(link), web_link(link.get(BASE, ""), base) or base)


def _head(root: Element, url: str) -> tuple[str, str]:
    """The feed's name, and the address against which its links are read."""
    channel = next(iter(root.findall("channel")), root)
    base = url or _address(_link(channel, "self"), "") or _address(_link(channel), "")
    for element in dict.fromkeys((root, channel)):
        base = web_link(element.get(BASE, ""), base) or base
    return _words(channel.find("title")) or urlsplit(base).hostname or "", base


def _published(parts: dict[str, Element], number: int, reading: Reading) -> datetime | None:
    fault = ""
    for name in DATES:
        if written := text_of(parts.get(name)):
            try:
                return instant(read_moment(written))
            except DateError as error:
                fault = fault or f"{error}. It was stored with no date"
    if fault:
        reading.warn(number, fault)
    return None


def read_feed(document: Document, reading: Reading) -> None:
    head = None
    for number, entry in document.entries():
        if entry.tag not in ("item", "entry"):
            continue
        outlet, base = head = head or _head(document.root, reading.options.url)
        base = web_link(entry.get(BASE, ""), base) or base
        parts = {part.tag: part for part in reversed(entry)}
        own_id = text_of(parts.get("guid", parts.get("id"))) or entry.get("rdf:about", "")
        url = _address(_link(entry), base)
        if not url and "guid" in parts and parts["guid"].get("isPermaLink", "true").lower() == "true":
            url = web_link(own_id)
        if not url and "enclosure" in parts:
            url = web_link(parts["enclosure"].get("url", ""), base)
        texts = (_words(parts[name]) for name in TEXTS if name in parts)
        text = next(filter(None, texts), "") or _words(next(entry.iter("media:description"), None))
        tags = (
            part.get("label") or part.get("term") or text_of(part)
            for part in entry
            if part.tag in ("category", "dc:subject")
        )
        record = ItemRecord(
            source_id=own_id or url,
            title=_words(parts.get("title", parts.get("dc:title"))),
            text=text,
            url=url,
            outlet=outlet,
            tags=plain_text(", ".join(dict.fromkeys(filter(None, tags)))),
            published_at=_published(parts, number, reading),
        )
        reading.add(number, record)


def read_opml(document: Document, reading: Reading) -> None:
    for number, outline in document.entries():
        said = {name.lower(): value.strip() for name, value in outline.items()}
        if "xmlurl" not in said:
            continue
        written = said["xmlurl"].replace("feed://", "http://", 1).removeprefix("feed:")
        url = web_link(written, reading.options.url)
        if not url or len(url) > ADDRESS_LENGTH:
            reading.skip(number, f"{quoted(written)} is not an http or https address")
            continue
        name = plain_text(said.get("title") or said.get("text", ""))
        reading.subscriptions.append(Subscription(url, line(name, NAME_LENGTH)))
        reading.count(len(reading.subscriptions))
