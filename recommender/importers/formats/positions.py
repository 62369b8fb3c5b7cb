"""Positions as tables give them: two columns, one column of both, WKT or GeoJSON."""

import re
from collections.abc import Collection, Sequence
from statistics import median_low
from typing import Any

import orjson

from recommender.importers.formats import shapes
from recommender.importers.formats.columns import MISSING, squash
from recommender.importers.formats.numbers import plain
from recommender.importers.formats.records import BadValue, Point, quoted

# Latitude, longitude, and for an outline the metres from there to its edge.
Position = tuple[float, float, int]

# For a `columns.Vocabulary`.
HEADINGS = {
    "lat": """latitude latitud latitudine breitengrad breite breedtegraad leveysaste breddegrad
        szerokość_geograficzna zeměpisná_šířka enlem широта 緯度 纬度 위도 geo_lat gps_lat lat_wgs84 wgs84_lat
        ylat lat_dd location_lat y_wgs84 wgs84_y point_y coord_y y_coord coordenada_y geo_y y north northing
        py *latitud _lat""",
    "lon": """longitude lng long longitud longitudine längengrad laengengrad länge lengtegraad pituusaste
        lengdegrad długość_geograficzna zeměpisná_délka boylam долгота 経度 经度 經度 경도 geo_lon geo_lng
        geo_long gps_lon gps_lng gps_long lon_wgs84 wgs84_lon xlong lon_dd location_lng location_lon x_wgs84
        wgs84_x point_x coord_x x_coord coordenada_x geo_x x east easting px *longitud _lon _lng""",
    "position": """coordinates coords lat_lon lat_lng lat_long latitude_longitude geo_point_2d geo_point
        geolocation gps gps_coordinates coordonnées coordonnées_gps coordonnées_géographiques géolocalisation
        coordenadas coordinate koordinaten coördinaten координаты 座標 lon_lat lng_lat wkt geometry geom
        the_geom geo_shape geo""",
}

_PART = r"(\d{1,12}(?:[.,]\d+)?)"
_DEGREES = re.compile(
    rf"([NSEW])? ?([-+])? ?{_PART} ?(?:[°ºo:度 ] ?"
    rf"(?:{_PART} ?(?:['′’:分 ] ?(?:{_PART} ?[\"′'’”秒]{{0,2}})?)?)?)?"
    r" ?([NSEW])?"
)
_PAIR_SEPARATORS = (r"\s*[;/|]\s*", r",\s+", r"(?<=\d[NS])\s*|(?<=[^\w,][NS]),?\s*", ",", r"\s+")
_WKT = re.compile(r"(?:SRID=\d+;)?(?:MULTI)?(POINT|LINESTRING|POLYGON) ?[ZM]{0,2} ?\(", re.IGNORECASE)
_LISTS_AROUND_LINES = {
    "MultiPoint": 0,
    "LineString": 0,
    "MultiLineString": 1,
    "Polygon": 1,
    "MultiPolygon": 2,
}
# Alone, or in brackets after an address.
_DECIMAL_PAIR = re.compile(r"(?:^|\()(-?\d{1,3}\.\d{2,}), ?(-?\d{1,3}\.\d{2,})\)?$")
_NEAR_M, _FAR_M = 100_000, 300_000


def _degrees(cell: str, axis: str, sides: str) -> float:
    try:
        if "_" not in cell and (value := float(cell.replace(",", "."))) == value:
            return value
    except ValueError:
        pass
    if not cell:
        raise BadValue(f"no position: the {axis} is missing")
    match = _DEGREES.fullmatch(plain(cell)[:60].removeprefix("'"))
    if not match:
        raise BadValue(f"the {axis} {quoted(cell)} is not a number of degrees")
    side = match[1] or match[6] or sides[0]
    if side not in sides:
        raise BadValue(f"latitude and longitude are swapped: the {axis} is {quoted(cell)}")
    whole, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.group(3, 4, 5))
    if max(minutes, seconds) > 60:
        raise BadValue(f"the {axis} {quoted(cell)} is not a number of degrees")
    return (whole + minutes / 60 + seconds / 3600) * (-1 if match[2] == "-" or side == sides[1] else 1)


def checked(lat: float, lon: float) -> Point:
    if abs(lat) <= 90 and abs(lon) <= 180:
        if not (lat or lon):
            raise BadValue("no position: 0, 0 stands for an unknown one")
        return round(lat, 7), round(lon, 7)
    said = f"latitude {lat:.10g}, longitude {lon:.10g}"
    if abs(lat) <= 180 and abs(lon) <= 90:
        raise BadValue(f"latitude and longitude look swapped, as the latitude is out of range ({said})")
    if min(abs(lat), abs(lon)) > 1000:
        raise BadValue(f"the position is out of range ({said}): it looks projected, not in WGS 84 degrees")
    axis = "longitude must be within ±180" if abs(lat) <= 90 else "latitude must be within ±90"
    raise BadValue(f"the position is out of range ({said}): {axis}")


def point(lat: str, lon: str) -> Point:
    """From two cells, in decimal degrees or in degrees, minutes and seconds."""
    return checked(_degrees(lat, "latitude", "NS"), _degrees(lon, "longitude", "EW"))


def _of_lines(lines: Sequence[Sequence[Sequence[Any]]], *, area: bool) -> Position:
    points = [[checked(float(corner[1]), float(corner[0])) for corner in line] for line in lines if line]
    if len(points) == len(points[0]) == 1:
        return *points[0][0], 0
    return shapes.centre(points, area=area)


def of_geometry(geometry: Any) -> Position:
    """From a GeoJSON geometry."""
    if not geometry:
        raise BadValue("no position: it has no geometry")
    try:
        if (sort := geometry["type"]) == "GeometryCollection":
            return of_geometry(geometry["geometries"][0])
        corners = geometry["coordinates"]
        if sort in ("Point", "MultiPoint"):
            return _of_lines([[corners] if sort == "Point" else corners[:1]], area=False)
        around = _LISTS_AROUND_LINES[sort]
        lines = [corners] if not around else corners if around == 1 else [r for p in corners for r in p]
        return _of_lines(lines, area="Polygon" in sort)
    except BadValue:
        raise
    except (LookupError, TypeError, ValueError, RecursionError):
        raise BadValue("no position: its geometry is empty or not GeoJSON") from None


def position(cell: str, *, lon_first: bool = False) -> Position:
    """From one cell: '60.17, 24.94', WKT or GeoJSON."""
    try:
        if cell.startswith("{"):
            return of_geometry(orjson.loads(cell))
        if shape := _WKT.match(cell):
            rings = re.findall(r"\(([^()]+)\)", cell)
            lines = [[corner.split() for corner in ring.split(",")] for ring in rings]
            return _of_lines(lines, area=shape[1].upper() == "POLYGON")
    except BadValue:
        raise
    except (ValueError, LookupError):
        raise BadValue(f"the position {quoted(cell)} cannot be read") from None
    if "\n" in cell and (last := _DECIMAL_PAIR.search(cell[-100:])):
        cell = last[0]
    for separator in _PAIR_SEPARATORS:
        if len(pair := re.split(separator, cell[:100].strip("()[] "))) == 2:
            return *point(*(pair[::-1] if lon_first else pair)), 0
    raise BadValue(f"the position {quoted(cell)} cannot be read" if cell else "no position")


def is_lon_first(heading: str) -> bool:
    return squash(heading).startswith(("lon", "lng"))


def column_among(rows: Sequence[Sequence[str]], width: int, taken: Collection[int]) -> int | None:
    """The one column whose cells are mostly positions, whatever its heading."""
    fitting = []
    for index in set(range(width)).difference(taken):
        cells = [row[index] for row in rows[:50] if index < len(row) and row[index].lower() not in MISSING]
        if 2 * sum(bool(_WKT.match(cell) or _DECIMAL_PAIR.search(cell[-100:])) for cell in cells) > len(
            cells
        ):
            fitting.append(index)
    return fitting[0] if len(fitting) == 1 else None


def middle(points: Sequence[Point]) -> Point | None:
    """Where a file's rows lie, if most of them lie together."""
    if len(points) < 3:
        return None
    centre = median_low(lat for lat, _ in points), median_low(lon for _, lon in points)
    near = sum(shapes.metres_between(*centre, *one) < _NEAR_M for one in points)
    return centre if 2 * near > len(points) else None


def refuse_if_swapped(lat: float, lon: float, centre: Point | None) -> None:
    """In much of the world both orders are on the globe, and only the other rows tell. centre: `middle`."""
    if (
        centre
        and abs(lon - centre[0]) < 1
        and shapes.metres_between(*centre, lon, lat) < _NEAR_M
        and shapes.metres_between(*centre, lat, lon) > _FAR_M
    ):
        raise BadValue(
            f"latitude and longitude look swapped: {lat:.10g}, {lon:.10g} is far from the other rows,"
            " and the reverse is among them"
        )
