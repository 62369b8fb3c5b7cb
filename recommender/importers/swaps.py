"""Noticing a file in which latitude and longitude are swapped in every row, so that no row stands out."""

import shlex
from collections.abc import Mapping, Sequence
from functools import cache

from recommender.catalogue.geography import MAX_RADIUS_M, cell_spans, zone_at
from recommender.catalogue.models import Cell, in_spans
from recommender.importers.formats.records import BadInput, Point
from recommender.importers.formats.shapes import metres_between

PROBES = 50


def _at_sea(lat: float, lon: float) -> bool:
    return zone_at(lat, lon).startswith("Etc/")


def _evidence(points: Sequence[Point], near: Point | None) -> str:
    @cache
    def known(lat: float, lon: float) -> bool:
        if near and metres_between(*near, lat, lon) < MAX_RADIUS_M:
            return True
        cells = Cell.objects.filter(in_spans(cell_spans(lat, lon, MAX_RADIUS_M), "id"))
        return any(cells.values_list("counts", flat=True))

    def most(fitting: int) -> bool:
        return 5 * fitting > 4 * len(points)

    reversible = [(lat, lon) for lat, lon in points if abs(lon) <= 90]
    coarse = [(round(lat, 1), round(lon, 1)) for lat, lon in reversible]
    if most(sum(known(lat, lon) for lat, lon in coarse)):
        return ""
    if most(sum(_at_sea(lat, lon) and not _at_sea(lon, lat) for lat, lon in reversible)):
        return "the places are at sea, and reversed they are on land"
    if most(sum(not known(lat, lon) and known(lon, lat) for lat, lon in coarse)):
        return "the guide has nothing where the places are, and reversed they are in an area that it knows"
    return ""


def refuse_if_all_swapped(
    points: Sequence[Point], headings: Mapping[str, str], near: Point | None = None
) -> None:
    """headings: of the columns, by field. near: where the operator says that the places are."""
    if not (evidence := _evidence(points[:PROBES], near)):
        return
    cause = f"latitude and longitude look swapped: {evidence}"
    if {"lat", "lon"} <= headings.keys():
        lat, lon = (
            shlex.quote(f"{axis}={headings[other]}") for axis, other in (("lat", "lon"), ("lon", "lat"))
        )
        cause += f". Exchange the two columns (--column {lat} --column {lon}, or as they are to insist)"
    elif "position" in headings:
        cause += ". If a column has the longitude first, give it the heading lon_lat"
    raise BadInput(cause)
