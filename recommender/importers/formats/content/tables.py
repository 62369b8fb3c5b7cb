"""Items as rows: CSV, TSV and XLSX, JSON Lines, and a JSON list."""

import io
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, BinaryIO

import orjson

from recommender.content.records import ItemRecord, plain_text, web_link
from recommender.importers.formats.columns import MISSING, squash
from recommender.importers.formats.content.reading import Reading, instant
from recommender.importers.formats.records import BadInput, BadValue, quoted
from spreadsheets import read_grid
from spreadsheets.dates import AmbiguousDate, DateError, order_of, read_moment, read_time
from spreadsheets.decoding import encoding_of
from spreadsheets.limits import MAX_LINE
from spreadsheets.reading import too_many_cells

# Where a row fills several columns of one meaning, the first named here counts.
COLUMNS = {
    "id": "id source_id item_id guid uid uuid article_id news_id identifier",
    "title": "title headline heading name programme program subject titel titre título titulo titolo "
    "タイトル",
    "text": "text description summary short_description abstract body content content_text content_html desc "
    "lead excerpt synopsis beschreibung texte descripción descripcion 本文",
    "url": "url link permalink href web_url article_url website uri",
    "outlet": "outlet channel publisher publication source source_name site",
    "tags": "tags category categories genre genres section keywords topic topics",
    "published": "published published_at pub_date date_published publication_date "
    "publish_date published_date datetime timestamp created created_at posted updated updated_at",
    "date": "date day datum fecha data 日付",
    "time": "time",
    "start": "start starts starts_at start_time start_date begin begins",
    "end": "end ends ends_at end_time end_date stop",
}
_MEANINGS = {
    squash(key): (name, rank) for name, keys in COLUMNS.items() for rank, key in enumerate(keys.split())
}
# Lines that people put around JSON Lines.
REMARKS = ("#", "//", "```")
LONGEST_JSON = 32 * 1024**2

Cells = dict[str, str]
Rows = Iterator[tuple[int, Cells]]


@lru_cache(1000)
def _meaning(heading: str) -> tuple[str, int] | None:
    return _MEANINGS.get(squash(heading))


def _named(cells: Iterator[tuple[str, Any]]) -> Cells:
    known = sorted(
        (meaning, text) for key, value in cells if (meaning := _meaning(key)) and (text := _text(value))
    )
    return {name: text for (name, _rank), text in reversed(known)}


def _text(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("name")
    if isinstance(value, list):
        return ", ".join(part for part in value if isinstance(part, str))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).strip() if isinstance(value, str | int | float) else ""


def _table_rows(file: BinaryIO, reading: Reading) -> Rows:
    # A cell may hold a whole article, of which only the start is kept.
    grid = read_grid(
        file, lambda key: (_meaning(key) or (None,))[0], "id, title, text, url", max_cell=MAX_LINE
    )
    meanings = {meaning[0] for heading in grid.headings if (meaning := _meaning(heading))}
    if meanings.isdisjoint(("title", "text")):
        raise BadInput(f"its header, on line {grid.header_line}, has neither a title nor a text column")
    reading.notes += grid.notes
    if unused := [quoted(heading) for heading in grid.headings if heading and not _meaning(heading)]:
        reading.notes.append(f"Columns not used: {', '.join(unused[:20])}.")
    for number, cells in grid.rows:
        if len(cells) > len(grid.headings):
            reading.skip(number, f"it {too_many_cells(len(cells), len(grid.headings))}")
        else:
            yield number, _named(zip(grid.headings, cells, strict=False))


def _whole_json(text: io.TextIOWrapper) -> list[Any]:
    if len(whole := text.read(LONGEST_JSON + 1)) > LONGEST_JSON:
        raise BadInput(
            f"it is one JSON value of over {LONGEST_JSON:,} characters; write one item on each line"
        )
    try:
        found = orjson.loads(whole)
    except orjson.JSONDecodeError as error:
        raise BadInput(f"its JSON is broken at line {error.lineno} ({error.msg})") from None
    return found if isinstance(found, list) else _wrapped(found)


def _wrapped(value: Any) -> list[Any]:
    """The items of a JSON Feed, or else the value as one item."""
    return value["items"] if isinstance(value, dict) and isinstance(value.get("items"), list) else [value]


def _json_values(text: io.TextIOWrapper, reading: Reading) -> Iterator[tuple[int, Any]]:
    first = text.read(1000).lstrip().partition("\n")[0].strip()
    text.seek(0)
    if first.startswith("[") or first == "{":
        reading.format, reading.unit = "JSON", "item"
        yield from enumerate(_whole_json(text), 1)
        return
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            raise BadInput(f"line {number} is longer than {MAX_LINE:,} characters")
        if not line.strip("\x1a \t\r\n") or line.startswith(REMARKS):
            continue
        try:
            value = orjson.loads(line.lstrip("\ufeff").rstrip(", \t\r\n"))
        except orjson.JSONDecodeError as error:
            reading.skip(number, f"it is not JSON ({error.msg})")
        else:
            yield from ((number, item) for item in _wrapped(value))


def _json_rows(file: BinaryIO, reading: Reading) -> Rows:
    with io.TextIOWrapper(file, encoding_of(file)) as text:
        for number, value in _json_values(text, reading):
            if isinstance(value, dict):
                yield number, _named(iter(value.items()))
            else:
                reading.skip(number, "it is not a JSON object")


def _moment(
    written: str, day: str, order: str | None, reading: Reading, *, end: bool = False
) -> datetime | None:
    """day: the date of a cell that gives only a time."""
    if written.lower() in MISSING:
        return None
    try:
        try:
            moment = read_moment(written, order)
        except AmbiguousDate:
            raise
        except DateError:
            if not day:
                raise
            moment = datetime.combine(read_moment(day, order), read_time(written))
    except AmbiguousDate as error:
        raise BadValue(f"{error}; choose with --dates dmy or --dates mdy") from None
    except DateError as error:
        raise BadValue(str(error)) from None
    found = instant(moment, reading.options.zone)
    return found + timedelta(days=1) if found and end and not isinstance(moment, datetime) else found


def _times(cells: Cells, order: str | None, reading: Reading) -> tuple[datetime | None, datetime | None]:
    day = cells.get("date", "")
    starts_at = _moment(cells.get("start", ""), day, order, reading)
    if not starts_at:
        return None, None
    ends_at = _moment(end := cells.get("end", ""), day or cells["start"], order, reading, end=True)
    if ends_at and ends_at < starts_at:
        try:
            read_time(end)
        except DateError:
            raise BadValue("it ends before it starts") from None
        ends_at += timedelta(days=1)
    return starts_at, ends_at


def _add(rows: Rows, reading: Reading) -> None:
    listed = []
    for row in rows:
        listed.append(row)
        reading.count(len(listed))
    dated = ("published", "date", "start", "end")
    order = reading.options.order or order_of(
        cells[name] for _, cells in listed for name in dated if name in cells
    )
    listed.reverse()
    while listed:
        number, cells = listed.pop()
        try:
            starts_at, ends_at = _times(cells, order, reading)
        except BadValue as error:
            reading.skip(number, str(error))
            continue
        day, published_at = cells.get("date", ""), None
        try:
            written = cells.get("published") or ("" if starts_at else cells.get("time", day))
            published_at = _moment(written, day if written != day else "", order, reading)
        except BadValue as error:
            reading.warn(number, f"{error}. It was stored with no date")
        url = web_link(link := cells.get("url", ""), reading.options.url)
        if not url and link.lower() not in MISSING:
            reading.warn(
                number, f"{quoted(link)} is not an http or https address. It was stored with no link"
            )
        title, text, outlet, tags = (
            plain_text(cells.get(name, "")) for name in ("title", "text", "outlet", "tags")
        )
        record = ItemRecord(
            cells.get("id", ""), title, text, url, outlet, tags, published_at, starts_at, ends_at
        )
        reading.add(number, record)


def read_rows(file: BinaryIO, reading: Reading) -> None:
    _add(_table_rows(file, reading), reading)


def read_json_lines(file: BinaryIO, reading: Reading) -> None:
    _add(_json_rows(file, reading), reading)
