"""An item as a source describes it, and the cleaning that every item gets. No Django."""

import html
import re
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from recommender.catalogue.spelling import line

TITLE_LENGTH = TAGS_LENGTH = 300
TEXT_LENGTH = 5000
OUTLET_LENGTH = 100
ID_LENGTH = 500
URL_LENGTH = 2000

_INLINE = "a|abbr|b|big|cite|code|em|font|i|mark|q|s|small|span|strong|sub|sup|time|u"
_BLOCK = (
    "article|audio|blockquote|body|br|button|center|div|embed|figcaption|figure|form|h[1-6]|hr|html|iframe"
    "|img|input|li|link|meta|object|ol|p|pre|script|section|style|svg|table|tbody|td|th|tr|ul|video"
)
_ATTRIBUTES = r"""(?:[\s/](?:="[^"<]*"|='[^'<]*'|[^<>])*+)?>"""
_KNOWN_TAG = re.compile(rf"</?(?:{_INLINE}|{_BLOCK}){_ATTRIBUTES}", re.IGNORECASE)
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)", re.IGNORECASE | re.DOTALL)
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE}){_ATTRIBUTES}", re.IGNORECASE)
_TAG = re.compile(rf"</?[a-z!?][\w:-]*+{_ATTRIBUTES}", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
_PLAIN_URL = re.compile(r"https?://[a-zA-Z0-9][a-zA-Z0-9.-]*(?:/[a-zA-Z0-9/._~%?&=#+,:;@!-]*)?")


class ItemRecord(NamedTuple):
    """Fields are named as on `Item`. Texts are plain, and times aware."""

    source_id: str
    title: str
    text: str = ""
    url: str = ""
    outlet: str = ""
    tags: str = ""
    published_at: datetime | None = None
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    place_id: int | None = None
    # Only where it is not the item's end, or the domain's days kept.
    expires_at: datetime | None = None

    def cleaned(self) -> "ItemRecord":
        return ItemRecord(
            line(self.source_id, ID_LENGTH),
            line(self.title, TITLE_LENGTH),
            line(self.text, TEXT_LENGTH),
            web_link(self.url),
            line(self.outlet, OUTLET_LENGTH),
            line(self.tags, TAGS_LENGTH),
            *self[6:],
        )


def html_text(markup: str) -> str:
    """The words of some HTML. The result is text, and is escaped like any other where it is shown."""
    if "<" in markup:
        markup = _TAG.sub(" ", _INLINE_TAG.sub("", _UNSEEN.sub(" ", markup)))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), markup).strip()


def plain_text(text: str) -> str:
    """The words of a field that should be plain but often holds HTML. 'List<T>' stays as it is."""
    if _KNOWN_TAG.search(text):
        return html_text(text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).strip()


def web_link(link: str, base: str = "") -> str:
    """An absolute http or https address, or nothing."""
    if len(link) <= URL_LENGTH and _PLAIN_URL.fullmatch(link):
        return link
    if not (link := line(link, URL_LENGTH + 1)):
        return ""
    try:
        parts = urlsplit(f"http://{link}" if link.startswith("www.") else urljoin(base, link))
        _ = parts.port
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r'[\s\\<>"]', parts.netloc):
        return ""
    link = re.sub(r'[\s"<>\\`]', lambda unsafe: quote(unsafe[0]), parts.geturl())
    return link if len(link) <= URL_LENGTH else ""
