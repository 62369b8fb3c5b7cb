"""Loading feeds, listings and tables of items, and lists of sources."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime

from django.utils.http import parse_header_parameters
from django.utils.text import slugify

from recommender.content.models import NEWS, TV, Domain, Item, Source
from recommender.content.storing import BATCH, Listing, Store, withdraw
from recommender.importers.fetching import FetchError, Reply, fetch
from recommender.importers.formats.content.detecting import read_content
from recommender.importers.formats.content.reading import OPML, XMLTV, Options, Reading
from recommender.importers.formats.files import checked_path
from recommender.importers.formats.records import BadInput, quoted
from recommender.importers.report import BaseReport

Progress = Callable[[str, int, int | None], None]
_PASSWORD = re.compile(r"(?<=://)[^/?#]*@")


@dataclass
class Report(BaseReport):
    """A source from an OPML file counts like an item."""

    # Programmes that a newer listing has put something else in place of.
    withdrawn: int = 0
    new_sources: int = 0
    domains: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return self.counts(*["withdrawn"] * bool(self.withdrawn)) + "."


def _quiet(_step: str, _done: int, _total: int | None) -> None:
    pass


def read_reply(reply: Reply, options: Options) -> Reading:
    # Relative links are read against this address, and must not carry its password to travellers.
    url = _PASSWORD.sub("", reply.url, count=1)
    charset = parse_header_parameters(reply.content_type[:200])[1].get("charset", "")
    return read_content(io.BytesIO(reply.body or b""), url, replace(options, url=url, charset=charset))


def _read(name: str, options: Options, progress: Progress) -> tuple[str, Reading]:
    """The origin, and what it holds."""
    shown = _PASSWORD.sub("", name, count=1)
    options = replace(options, progress=lambda entries: progress(f"Reading {shown}", entries, None))
    options.progress(0)
    if re.match(r"[a-z][a-z0-9+.-]+://", name, re.IGNORECASE):
        try:
            return shown[:1000], read_reply(fetch(name), options)
        except FetchError as error:
            raise BadInput(f"Cannot fetch {shown}. {error}") from error
    path = checked_path(name)
    try:
        with path.open("rb") as file:
            origin = str(path.resolve()).encode(errors="replace").decode()
            return origin[-1000:], read_content(file, name, options)
    except OSError as error:
        raise BadInput(f"Cannot import {name}: {str(error.strerror).lower()}.") from error


def _domain_named(name: str) -> Domain:
    """Not yet saved, if it is new."""
    slug = slugify(name)
    if not 0 < len(slug) <= 30:
        raise BadInput(f"{quoted(name)} cannot name a domain; use up to 30 letters, digits or hyphens.")
    known = Domain.objects.filter(slug=slug).first() or Domain.objects.filter(label__iexact=name).first()
    return known or Domain(slug=slug, label=slug.replace("-", " ").replace("_", " ").capitalize())


def _subscribe(reading: Reading, domain: Domain | None, report: Report, seen: set[str]) -> None:
    for start in range(0, len(reading.subscriptions), BATCH):
        batch, new = reading.subscriptions[start : start + BATCH], []
        known = set(Source.objects.filter(url__in=[url for url, _ in batch]).values_list("url", flat=True))
        for url, name in batch:
            if url in seen:
                report.merged += 1
            elif url in known:
                report.unchanged += 1
            else:
                new.append(Source(url=url, name=name, domain=domain))
            seen.add(url)
        report.created += len(new)
        report.new_sources += len(new)
        if not report.dry_run:
            Source.objects.bulk_create(new, ignore_conflicts=True)


def _displaced(reading: Reading, listing: Listing, store: Store) -> list[int]:
    """Stored programmes that start within the hours which a listing covers for their channel, unlisted."""
    spans: dict[tuple[str, str], tuple[datetime, datetime]] = {}
    for record in reading.records:
        if start := record.starts_at:
            channel, end = (record.source_id.rpartition("/")[0], record.outlet), record.ends_at or start
            first, last = spans.get(channel, (start, end))
            spans[channel] = min(first, start), max(last, end)
    stored = Item.objects.live(store.now).filter(domain=listing.domain, via=listing.via, sample=False)
    return [
        item
        for item, source_id, outlet, starts_at in stored.values_list("id", "source_id", "outlet", "starts_at")
        if item not in store.listed
        and (span := spans.get((source_id.rpartition("/")[0], outlet)))
        and starts_at
        and (span[0] <= starts_at < span[1] or starts_at == span[0])
    ]


def load(
    readings: Sequence[tuple[str, Reading]],
    store: Store,
    domain: Domain | None,
    via: Source | None = None,
    progress: Progress = _quiet,
) -> Report:
    """readings: each with its origin."""
    report = Report(dry_run=store.dry_run)
    subscribed: set[str] = set()
    for origin, reading in readings:
        report.problems += sorted(reading.problems)
        report.skipped += sum(problem.skipped for problem in reading.problems)
        report.notes += [f"{reading.name}: {note}" for note in reading.notes]
        if reading.format == OPML:
            _subscribe(reading, domain, report, subscribed)
            continue
        into = domain or Domain.objects.get(slug=TV if reading.format == XMLTV else NEWS)
        report.domains = sorted({*report.domains, into.slug})
        listing, step, total = Listing(into, origin, via), f"Storing {reading.name}", len(reading.records)
        store.add(reading.records, listing, lambda done: progress(step, done, total))  # noqa: B023
        if reading.format == XMLTV:
            displaced = _displaced(reading, listing, store)
            report.withdrawn += len(displaced)
            for start in range(0, 0 if store.dry_run else len(displaced), BATCH):
                withdraw(Item.objects.filter(id__in=displaced[start : start + BATCH]))
            if over := sum(bool(one.ends_at and one.ends_at <= store.now) for one in reading.records):
                report.notes.append(f"{reading.name}: programmes that are over, and so in no feed: {over:,}.")
    for outcome, count in asdict(store.counts).items():
        setattr(report, outcome, getattr(report, outcome) + count)
    return report


def import_content(
    names: Sequence[str],
    *,
    domain: str | None = None,
    options: Options | None = None,
    dry_run: bool = False,
    progress: Progress = _quiet,
) -> Report:
    """Every file is read to its end before anything is written, so a broken one changes nothing."""
    into = None if domain is None else _domain_named(domain)
    readings = [_read(name, options or Options(), progress) for name in names]
    new = into is not None and into._state.adding
    if into and new and not dry_run:
        Domain.objects.bulk_create([into], ignore_conflicts=True)
    report = load(readings, Store(dry_run=dry_run), into, progress=progress)
    if new:
        report.notes.append(
            f"The domain “{into}” is new. Its items do not expire until you give it days kept."
        )
    return report
