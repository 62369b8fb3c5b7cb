"""A fixed grid of squares about 4.4 km wide. A square tells where somebody is, but no more exactly."""

import math
from typing import NamedTuple, Self

from recommender.catalogue.geography import METRES_PER_DEGREE

ROWS_PER_DEGREE = 25
ROWS = 180 * ROWS_PER_DEGREE
# A square's number is its row times this, plus its column.
ROW_STEP = 10_000
# The widest usual search, which someone on a square's very edge must still get.
MARGIN_M = 3000


class Box(NamedTuple):
    south: float
    west: float
    north: float
    east: float


def _columns(row: int) -> int:
    """Rows nearer the poles have fewer squares, so that all are about as wide."""
    return max(1, int(2 * ROWS * math.sin(math.pi * (row + 0.5) / ROWS)))


class Square(NamedTuple):
    row: int
    column: int

    @classmethod
    def at(cls, lat: float, lon: float) -> Self:
        row = min(int((lat + 90) * ROWS_PER_DEGREE), ROWS - 1)
        return cls(row, int((lon + 180) / 360 * _columns(row)) % _columns(row))

    @classmethod
    def numbered(cls, number: int) -> Self:
        return cls(*divmod(number, ROW_STEP))

    @property
    def number(self) -> int:
        return self.row * ROW_STEP + self.column

    @property
    def centre(self) -> tuple[float, float]:
        return (self.row + 0.5) / ROWS_PER_DEGREE - 90, (self.column + 0.5) * 360 / _columns(self.row) - 180

    @property
    def label(self) -> str:
        return "{:.2f}, {:.2f}".format(*self.centre)

    def boxes(self, margin_m: float = MARGIN_M) -> list[Box]:
        """The square with a margin all round: one box, or one on each side of the 180th meridian."""
        (lat, lon), margin = self.centre, margin_m / METRES_PER_DEGREE
        half_height = 0.5 / ROWS_PER_DEGREE + margin
        south, north = max(lat - half_height, -90), min(lat + half_height, 90)
        narrowest = math.cos(math.radians(max(abs(south), abs(north))))
        half_width = 180 / _columns(self.row) + margin / narrowest
        west, east = lon - half_width, lon + half_width
        if half_width >= 180:
            sides = [(-180.0, 180.0)]
        elif west < -180 or east > 180:
            sides = [((west + 180) % 360 - 180, 180), (-180, (east + 180) % 360 - 180)]
        else:
            sides = [(west, east)]
        return [Box(south, left, north, right) for left, right in sides]
