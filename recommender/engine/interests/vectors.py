"""Sparse rows over one layout of columns, which every feed model shares. A score is a dot product."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]

# The log of a text's length tells the prior a bare listing from a full account.
PRIOR, POPULARITY, LENGTH = 0, 1, 2
# Where an item lies among the community's tastes.
TASTES = range(8, 256)
# The paper's vector: how many words of each segment.
COUNTS = range(256, 1280)
SEGMENTS = range(1280, 2304)
CONCEPTS = range(2304, 6144)
TOPICS = range(SEGMENTS.start, CONCEPTS.stop)
# An edition's own words, then its pairs of words. The words that it lacks share the rest by hash.
KEYWORDS = range(6144, 2**16)
WIDTH = KEYWORDS.stop
NO_SEGMENT = -1

_CELL = np.dtype([("column", "<u2"), ("value", "<f2")])


def within(columns: Integers, block: range) -> NDArray[np.bool_]:
    columns = np.ascontiguousarray(columns)
    return (columns >= block.start) & (columns <= block.stop - 1)


def distinct(rows: Integers, columns: Integers) -> tuple[Integers, Integers, Integers]:
    """The distinct places as rows and columns, in order, and for each cell the number of its place."""
    # Sorting each key with its cell's number in the low bits is several times faster than an argsort.
    bits = len(rows).bit_length()
    packed = (rows.astype(np.int64) << 16 | columns) << bits | np.arange(len(rows))
    packed.sort()
    keys, first, places = packed >> bits, np.ones(len(rows), bool), np.empty(len(rows), np.int32)
    first[1:] = keys[1:] != keys[:-1]
    places[packed & ((1 << bits) - 1)] = np.cumsum(first, dtype=np.int32) - 1
    keys = keys[np.flatnonzero(first)]
    return keys >> 16, keys & 0xFFFF, places


@dataclass(frozen=True, eq=False)
class Vectors:
    """Row i has the cells starts[i] to starts[i + 1], by rising column. A cell takes four bytes."""

    starts: Integers
    cells: NDArray[np.void]

    @classmethod
    def of(cls, size: int, rows: ArrayLike, columns: ArrayLike, values: ArrayLike) -> Self:
        """From cells in any order. Cells at the same place add up."""
        owners, columns, places = distinct(np.asarray(rows, np.int64), np.asarray(columns, np.int64))
        return cls.in_order(size, owners, columns, np.bincount(places, np.asarray(values, float)))

    @classmethod
    def in_order(cls, size: int, rows: Integers, columns: Integers, values: ArrayLike) -> Self:
        cells = np.empty(len(rows), _CELL)
        cells["column"], cells["value"] = columns, values
        return cls(np.searchsorted(rows, np.arange(size + 1)), cells)

    @classmethod
    def from_bytes(cls, rows: Sequence[bytes]) -> Self:
        starts = np.cumsum([0, *map(len, rows)]) // _CELL.itemsize
        return cls(starts, np.frombuffer(b"".join(rows), _CELL))

    @classmethod
    def stack(cls, parts: Sequence["Vectors"]) -> Self:
        lengths = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        return cls(np.cumsum(lengths), np.concatenate([np.empty(0, _CELL), *(part.cells for part in parts)]))

    def to_bytes(self) -> list[bytes]:
        whole, ends = self.cells.tobytes(), (self.starts * _CELL.itemsize).tolist()
        return [whole[start:end] for start, end in pairwise(ends)]

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def rows(self) -> Integers:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    @property
    def columns(self) -> Integers:
        return self.cells["column"]

    @cached_property
    def values(self) -> Floats:
        return self.cells["value"].astype(np.float32)

    def take(self, rows: ArrayLike) -> Self:
        chosen = np.asarray(rows, np.intp)
        lengths = self.starts[chosen + 1] - self.starts[chosen]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        places = np.repeat(self.starts[chosen] - starts[:-1], lengths) + np.arange(starts[-1])
        return type(self)(starts, self.cells.take(places))

    def where(self, kept: NDArray[np.bool_]) -> Self:
        places = np.flatnonzero(kept)
        return type(self)(np.searchsorted(places, self.starts), self.cells.take(places))

    def only(self, block: range) -> Self:
        return self.where(within(self.columns, block))

    def plus(self, rows: ArrayLike, columns: ArrayLike, values: ArrayLike) -> Self:
        pairs = ((self.rows, rows), (self.columns, columns), (self.values, values))
        return self.of(len(self), *(np.concatenate([old, np.asarray(new)]) for old, new in pairs))

    def sums(self, of_cells: Floats) -> Floats:
        return np.bincount(self.rows, of_cells, len(self)).astype(float, copy=False)

    def dense(self, row: int) -> Floats:
        cells, dense = self.cells[self.starts[row] : self.starts[row + 1]], np.zeros(WIDTH, np.float32)
        dense[cells["column"]] = cells["value"]
        return dense

    def dot(self, dense: Floats) -> Floats:
        return self.sums(self.values * dense.take(self.columns))

    def column(self, column: int) -> Floats:
        cells = self.only(range(column, column + 1))
        return cells.sums(cells.values)

    def main_segments(self) -> Integers:
        """For each row, the position of its strongest segment in the edition's list, or NO_SEGMENT."""
        block, found = self.only(SEGMENTS), np.full(len(self), NO_SEGMENT)
        order = np.lexsort((-block.values, block.rows))
        filled = np.diff(block.starts) > 0
        found[filled] = block.columns[order[block.starts[:-1][filled]]] - SEGMENTS.start
        return found


def strongest(rows: Integers, values: Floats, limit: int) -> NDArray[np.bool_]:
    """Which cells are among the `limit` largest of their row. rows: rising."""
    kept = np.ones(len(rows), bool)
    if not (rows[limit:] == rows[:-limit]).any():
        return kept
    crowded = np.flatnonzero(np.bincount(rows)[rows] > limit)
    order = crowded[np.lexsort((-np.abs(values[crowded]), rows[crowded]))]
    kept[order] = np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < limit
    return kept
