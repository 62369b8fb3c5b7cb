"""What an operator should know of how a list was read."""

from recommender.catalogue.geography import zone_at
from recommender.importers.formats.columns import listing
from recommender.importers.formats.files import Opened
from recommender.importers.formats.lists import ListReader
from recommender.importers.formats.records import BadInput, quoted

PROBES = 50


def _at_sea(lat: float, lon: float) -> bool:
    return abs(lat) > 90 or zone_at(lat, lon).startswith("Etc/")


def refuse_if_all_swapped(reader: ListReader) -> None:
    """No row stands out when every row is swapped, but a town is seldom in the open sea."""
    sheet, points = reader.sheet, reader.points[:PROBES]
    swapped = sum(_at_sea(lat, lon) and not _at_sea(lon, lat) for lat, lon in points)
    if 5 * swapped > 4 * len(points) and {"lat", "lon"}.isdisjoint(sheet.chosen):
        cause = "latitude and longitude look swapped: the places are at sea, and reversed they are on land"
        if {"lat", "lon"} <= sheet.found.keys():
            cause += f". Add --column lat={sheet.heading('lon')} --column lon={sheet.heading('lat')}"
            cause += ", or name the columns as they are to insist"
        raise BadInput(cause)


def notes_on(file: Opened, *, columns: bool = True) -> list[str]:
    """Call it once the file has been read."""
    if not (sheet := file.sheet):
        return []
    read = [
        f"{field} from {quoted(sheet.heading(field))}"
        for field in sorted(sheet.found, key=sheet.found.__getitem__)
    ]
    read += [f"the feature {column.feature}" for column in sheet.features]
    notes = [*sheet.notes, *[f"Read {', '.join(read)}."] * columns]
    if columns and (unused := file.reader.unused if file.reader else sheet.unused()):
        notes.append(f"Not read: {listing(unused)}.")
    if sheet.prices and sheet.prices.has_bare_numbers:
        notes.append(
            "Prices that are bare numbers were read as bands from 1 to 4. For amounts, add --price-bands."
            if sheet.prices.in_bands
            else "Prices that are bare numbers were read as amounts."
        )
    if file.reader and file.reader.guessed:
        kind = file.reader.likely_kind
        notes.append(
            f"Rows with no kind ({file.reader.guessed:,}) were taken as “{kind}”; --kind gives another."
        )
    if file.side:
        notes.append(f"Joined to {len(file.side.joined):,} places; its other ids are not in the list.")
    return [f"{sheet.name}: {note}" for note in notes]
