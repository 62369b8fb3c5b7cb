"""Places from the rows of a list, with what other tables say under the same id."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from statistics import fmean
from typing import Any

from recommender.catalogue.geography import country_of, zone_at
from recommender.catalogue.names import name_key
from recommender.importers.formats import list_hours, list_ids, positions, text
from recommender.importers.formats.columns import MISSING, index_of, listing, squash
from recommender.importers.formats.list_headings import FLAGS, translations
from recommender.importers.formats.list_kinds import likely_kind, verdict_of
from recommender.importers.formats.osm_kinds import Verdict, judge
from recommender.importers.formats.osm_tags import Column, names_of, record_of
from recommender.importers.formats.prices import currency_of
from recommender.importers.formats.records import (
    BadInput,
    BadRow,
    BadValue,
    Entry,
    Problem,
    Reason,
    Record,
    Skipped,
    quoted,
)
from recommender.importers.formats.sheets import Choices, Sheet, answer
from spreadsheets.reading import too_many_cells

# A row of a sheet: its line, its cells, and the filled ones by field.
Row = tuple[Sheet, int, list[str], dict[str, str]]

_TAGS = {"address": "addr:street", "house_number": "addr:housenumber"}
_TAGS |= {name: name for name in ("phone", "website", "description", "stars")}
_SETS = ("cuisine", "diet", "amenities")
# What a record holds of each field, where that has another name.
_STORED_AS = {
    **dict.fromkeys(list_hours.FIELDS, ("hours",)),
    **{name: ("diet" if "diet" in tag else "amenities",) for name, (tag, _) in FLAGS.items()},
    "wheelchair": ("wheelchair",),
    "cuisine": ("cuisine", "diet"),
    "kind": ("category",),
}
_UNSETTLED = list_ids.prefix(list_ids.UNSETTLED)


class SideTable:
    """A table with ids and no positions, of which several rows may describe one place."""

    def __init__(self, sheet: Sheet, id_headings: Sequence[str]) -> None:
        for heading in id_headings:
            if (index := index_of(heading, sheet.headings)) is not None:
                sheet.found["id"] = index
        if "id" not in sheet.found:
            raise BadInput(f"it has no coordinates, and no id to be joined on. {_columns(sheet)}")
        self.sheet, self.joined = sheet, set[str]()
        self.rows: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
        self.faults = []
        for line, cells in sheet.rows():
            if len(cells) > len(sheet.headings):
                cause = f"it {too_many_cells(len(cells), len(sheet.headings))}"
                self.faults.append(sheet.fault(line, cells, cause, skipped=False))
            else:
                self.rows[list_ids.given(cells[sheet.found["id"]])].append((line, cells))

    def about(self, own_id: str) -> list[Row]:
        if own_id in self.rows:
            self.joined.add(own_id)
        return [(self.sheet, *row, self.sheet.filled(row[1])) for row in self.rows.get(own_id, ())]


def _columns(sheet: Sheet) -> str:
    return f"Its columns are {listing(sheet.headings)}"


def refuse_unplaced(sheet: Sheet) -> BadInput:
    lacking = " and ".join(axis for axis in ("lat", "lon") if axis not in sheet.found)
    return BadInput(
        f"no column was found for {lacking}, so its rows have no coordinates. Name them with --column"
        f" lat=HEADING --column lon=HEADING, or give it with the list that it adds to. {_columns(sheet)}"
    )


@lru_cache(maxsize=20_000)
def _currency_at(lat: float, lon: float) -> str:
    return currency_of(country_of(zone_at(lat, lon)))


def _merged(column: Column, values: list[Any]) -> Any:
    """One value from those of several rows."""
    if len(values) == 1 or column.type in ("nominal", "text"):
        return values[0]
    if column.type == "set":
        return sorted({word for words in values for word in words})
    return round(fmean(values), 2) if column.type == "real" else round(fmean(values))


class ListReader:
    def __init__(self, sheet: Sheet, choices: Choices, sides: Sequence[SideTable] = ()) -> None:
        if "name" not in sheet.found:
            raise BadInput(f"no column was found for name. Add --column name=HEADING. {_columns(sheet)}")
        self.sheet, self._choices, self._sides = sheet, choices, sides
        sheets = [sheet, *(side.sheet for side in sides)]
        fields = {name for one in sheets for name in one.found}
        self._translations = translations(sheet.headings)
        self._osm_keys = {}
        if not {"amenity", "tourism"}.isdisjoint(sheet.headings):
            keys = ("amenity", "tourism", "shop", "historic", "leisure")
            self._osm_keys = {key: at for at, key in enumerate(sheet.headings) if key in keys}
        self.unused = sheet.unused([*self._translations.values(), *self._osm_keys.values()])
        # The features and fields that the list speaks for; a place keeps its others.
        self.stated = {stored for name in fields for stored in _STORED_AS.get(name, (name,))}
        self.stated |= {column.feature for one in sheets for column in one.features}
        self.likely_kind = likely_kind(sheet.name, {*fields, *map(squash, sheet.headings)})
        self.guessed = 0
        self.first_fault: Problem | None = None
        self.points = []
        for _, cells in sheet.sample:
            with suppress(BadValue):
                self.points.append(sheet.position(sheet.filled(cells + [""] * len(sheet.headings)))[:2])
        self._middle = positions.middle(self.points)
        # The line, the name's key and the position of each id.
        self.seen: dict[str, tuple[int, str, float, float]] = {}

    def entries(self) -> Iterator[Entry]:
        """Their ids have the scope `list_ids.UNSETTLED`."""
        sheet = self.sheet
        for line, cells in sheet.rows():
            row = sheet.filled(cells)
            own_id = list_ids.given(text.line(row["id"])) if "id" in row else ""
            faults: list[BadRow] = []
            try:
                yield self._entry(own_id, (sheet, line, cells, row), faults)
                yield from faults
            except BadValue as error:
                fault = sheet.fault(line, cells, str(error), skipped=True, source_id=_UNSETTLED + own_id)
                self.first_fault = self.first_fault or fault.problem
                yield fault

    def _entry(self, own_id: str, main: Row, faults: list[BadRow]) -> Record | Skipped:
        sheet, line, cells, row = main
        if len(cells) > len(sheet.headings):
            raise BadValue(f"it {too_many_cells(len(cells), len(sheet.headings))}")
        if len(own_id) > list_ids.ID_LENGTH:
            raise BadValue(f"the id is longer than {list_ids.ID_LENGTH} characters")
        # “Nan” and “Unknown” are names too.
        written = cells[sheet.found["name"]]
        named = {"name": written if "name" in row or written.istitle() else ""}
        for code, at in self._translations.items():
            if cells[at].lower() not in MISSING:
                named[f"name:{code}"] = cells[at]
        name, names = names_of(named)
        if not name:
            raise BadValue("no name")
        lat, lon, reach_m = sheet.position(row)
        positions.refuse_if_swapped(lat, lon, self._middle)
        rows = [main, *(one for side in self._sides for one in side.about(own_id))] if own_id else [main]
        footprint: dict[str, Any] = {"reach_m": reach_m} if reach_m else {}
        verdict = self._verdict(rows, footprint)
        key = name_key(name) or name
        own_id = own_id or list_ids.made_up(key, lat, lon)
        first = self.seen.setdefault(own_id, (line, key, lat, lon))
        if first[0] != line:
            if list_ids.is_own(own_id) and first[1:] != (key, lat, lon):
                raise BadValue(f"the id {quoted(own_id)} is already that of {sheet.unit} {first[0]}")
            return Skipped(_UNSETTLED + own_id, Reason.REPEATED)
        self.guessed += "guessed" in footprint
        tags: dict[str, str] = {}
        features: dict[Column, list[Any]] = {}
        rules: list[str] = []
        for one in rows:
            self._read(one, verdict.kinds[0], (lat, lon), tags, features, rules, faults)
        if rules:
            tags["opening_hours"] = rules[0] if len(rules) == 1 else ", ".join(dict.fromkeys(rules))
        record = record_of(_UNSETTLED + own_id, tags, verdict, (name, names), (lat, lon, footprint))
        for column, values in features.items():
            had = record.features.get(column.feature)
            record.features[column.feature] = _merged(column, [*values, had] if had else values)
        return record

    def _verdict(self, rows: list[Row], footprint: dict[str, Any]) -> Verdict:
        _, _, cells, row = rows[0]
        for *_, other in rows[1:]:
            row = other | row
        said, kind = row.get("kind", ""), self._choices.kind
        verdict = verdict_of(row.get("category", "") or said)
        if self._osm_keys:
            judged = judge({key: cells[at] for key, at in self._osm_keys.items() if cells[at]})
            verdict = judged if isinstance(judged, Verdict) else verdict
        if said:
            known = self._choices.kinds
            exact = tuple(sorted({known[word] for word in text.words(said) if word in known}))
            if exact and "category" not in row:
                verdict = Verdict(exact, (), 1)
            if kinds := exact or verdict_of(said).kinds:
                return verdict._replace(kinds=kinds)
            if not kind:
                slugs = ", ".join(dict.fromkeys(known.values()))
                raise BadValue(f"the kind {quoted(said)} is none of {slugs}; --kind gives such rows one")
        if kind:
            return Verdict((kind,), *verdict[1:])
        if not verdict.kinds:
            footprint["guessed"] = True
            return Verdict((self.likely_kind,), *verdict[1:])
        return verdict

    def _read(
        self,
        one: Row,
        kind: str,
        point: tuple[float, float],
        tags: dict[str, str],
        features: dict[Column, list[Any]],
        rules: list[str],
        faults: list[BadRow],
    ) -> None:
        """Add what a row says. A cell that cannot be read costs only its own value."""
        sheet, line, cells, row = one

        def unknown(heading: str, error: object) -> None:
            faults.append(sheet.fault(line, cells, f"{heading} is left unknown: {error}", skipped=False))

        for name, cell in row.items():
            try:
                if name in _TAGS:
                    tags.setdefault(_TAGS[name], cell)
                elif name == "cuisine":
                    tags[name] = f"{tags[name]};{cell}" if name in tags else cell
                elif name == "price" and sheet.prices:
                    # Looking the country up takes longer than the rest of the row.
                    amount = not (sheet.prices.in_bands and len(cell) == 1) and any(map(str.isdigit, cell))
                    currency = _currency_at(round(point[0], 2), round(point[1], 2)) if amount else ""
                    band = sheet.prices.band(cell, kind, currency)
                    features.setdefault(Column(name, name, "integer"), []).append(band)
                elif name in FLAGS:
                    tags.setdefault(FLAGS[name][0], answer(cell))
                elif name in _SETS and (words := text.words(cell)):
                    features.setdefault(Column(name, name, "set"), []).append(words)
            except BadValue as error:
                unknown(name, error)
        if not list_hours.FIELDS.isdisjoint(row):
            try:
                rules.append(rule := list_hours.hours_of(row))
                if not list_hours.understood(rule):
                    unknown("hours", f"{quoted(rule)} is not understood")
            except BadValue as error:
                unknown("hours", error)
        for column, at in sheet.features.items():
            try:
                if cells[at].lower() not in MISSING and (value := sheet.value(column, cells[at])) is not None:
                    features.setdefault(column, []).append(value)
            except BadValue as error:
                unknown(column.feature, error)
