"""How reading and storing content grow in each format, beside feedparser and update_or_create."""

import csv
import json
import shutil
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from importlib.resources import files
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from recommender.content.models import NEWS, Item
from recommender.evaluation.figures import Figure
from recommender.evaluation.installation import Installation, temporary_installation
from recommender.importers.content import import_content

SIZES, QUICK_SIZES = (5000, 50_000), (20, 200)
START = datetime(2027, 1, 1, tzinfo=UTC)
CHANNELS = 100

Rows = Iterator[dict[str, Any]]


def _rows(count: int, series: str) -> Rows:
    """Titles of 8 words and texts of 40, drawn from the sample town's."""
    prose = files("recommender.content").joinpath("sample_items.txt").read_text("utf-8")
    words, random = [word for word in prose.split() if word.isalpha()], Random(f"{series}{count}")
    for number in range(count):
        yield {
            "id": f"{series}-{count}-{number}",
            "title": " ".join(random.choices(words, k=8)),
            "text": " ".join(random.choices(words, k=40)),
            "url": f"https://news.example/{series}/{count}/{number}",
            "published": START + timedelta(minutes=number),
        }


def _rss(file: TextIO, rows: Rows) -> None:
    entry = (
        "<item><guid>{id}</guid><title>{title}</title><link>{url}</link><pubDate>{date}</pubDate>"
        "<description>&lt;p&gt;{text}&lt;/p&gt;</description></item>\n"
    )
    file.write('<rss version="2.0"><channel><title>News</title>\n')
    file.writelines(entry.format(**row, date=format_datetime(row["published"])) for row in rows)
    file.write("</channel></rss>")


def _atom(file: TextIO, rows: Rows) -> None:
    entry = (
        '<entry><id>{id}</id><title>{title}</title><link href="{url}"/><summary>{text}</summary>'
        "<updated>{published:%Y-%m-%dT%H:%M:%SZ}</updated></entry>\n"
    )
    file.write('<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>\n')
    file.writelines(entry.format(**row) for row in rows)
    file.write("</feed>")


def _xmltv(file: TextIO, rows: Rows) -> None:
    entry = (
        '<programme start="{published:%Y%m%d%H%M%S} +0000" channel="{channel}">'
        "<title>{title}</title><desc>{text}</desc></programme>\n"
    )
    file.write("<tv>\n")
    file.writelines(entry.format(**row, channel=number % CHANNELS) for number, row in enumerate(rows))
    file.write("</tv>")


def _opml(file: TextIO, rows: Rows) -> None:
    file.write("<opml><body>\n")
    file.writelines('<outline text="{title}" xmlUrl="{url}"/>\n'.format(**row) for row in rows)
    file.write("</body></opml>")


def _csv(file: TextIO, rows: Rows) -> None:
    writer = csv.DictWriter(file, ["id", "title", "text", "url", "published"])
    writer.writeheader()
    writer.writerows(rows)


def _json_lines(file: TextIO, rows: Rows) -> None:
    file.writelines(json.dumps(row, default=str) + "\n" for row in rows)


WRITERS: dict[str, Callable[[TextIO, Rows], None]] = {
    "RSS": _rss,
    "Atom": _atom,
    "XMLTV": _xmltv,
    "OPML": _opml,
    "CSV": _csv,
    "JSON Lines": _json_lines,
}


def _ours(path: Path) -> int:
    report = import_content([str(path)])
    return report.created + report.unchanged


def _row_by_row(path: Path) -> int:
    import feedparser

    with path.open("rb") as file:
        entries = feedparser.parse(file).entries
    for entry in entries:
        published = datetime(*entry.updated_parsed[:6]).replace(tzinfo=UTC)  # noqa: DTZ001
        fields = {"title": entry.title, "text": entry.summary, "url": entry.link, "published_at": published}
        Item.objects.update_or_create(source_id=entry.id, defaults={"domain_id": NEWS, **fields})
    return len(entries)


def timings(name: str, small: int, large: int) -> str:
    """Processor seconds an entry, as JSON. It writes to the working folder and to the database."""

    def timed(load: Callable[[Path], int], count: int, series: str) -> float:
        with (path := Path(f"{series}-{count}")).open("w", encoding="utf-8", newline="") as file:
            WRITERS[name](file, _rows(count, series))
        started = time.process_time()
        loaded = load(path)
        return (time.process_time() - started) / loaded

    timed(_ours, 10, "warm")
    seconds = {"small": timed(_ours, small, "ours")}
    if name in ("RSS", "Atom"):
        timed(_row_by_row, 10, "warm-baseline")
        seconds["baseline"] = timed(_row_by_row, small, "baseline")
    return json.dumps(seconds | {"large": timed(_ours, large, "ours"), "again": timed(_ours, large, "ours")})


def measure(quick: bool) -> Iterator[Figure]:
    small, large = QUICK_SIZES if quick else SIZES
    with temporary_installation() as empty:
        for name in WRITERS:
            code = f"import {__name__}; print({__name__}.timings({name!r}, {small}, {large}))"
            with TemporaryDirectory(prefix="ontour-bench-") as folder:
                shutil.copytree(empty.folder, folder, dirs_exist_ok=True)
                run = Installation(Path(folder)).run("shell", "--no-imports", "--command", code)
            each = run.json()
            yield Figure(f"{name}, {small:,} entries", each["small"] * 1e6, "µs each")
            yield Figure(
                f"{name}, time each, {large:,} against {small:,}",
                each["large"] / each["small"],
                "x",
                at_most=1.3,
            )
            yield Figure(f"{name}, {large:,} entries again", each["again"] * 1e6, "µs each")
            yield Figure(f"{name}, {large:,} entries: peak memory", run.peak_bytes / 1e6, "MB", at_most=1000)
            if "baseline" in each:
                faster = each["baseline"] / each["small"]
                yield Figure(f"{name}, faster than feedparser and update_or_create", faster, "x", at_least=1)
