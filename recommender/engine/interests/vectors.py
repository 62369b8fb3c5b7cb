"""Sparse rows over one layout of columns, which every feed model shares. A score is a dot product."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]

PRIOR, POPULARITY = 0, 1
# Where an item lies among the community's tastes.
TASTES = range(2, 256)
# The paper's vector: how many words of each segment.
COUNTS = range(256, 1280)
SEGMENTS = range(1280, 2304)
CONCEPTS = range(2304, 6144)
# An edition's own words come first; the words that it lacks share the rest by hash.
KEYWORDS = range(6144, 2**16)
WIDTH = KEYWORDS.stop
NO_SEGMENT = -1

_CELL = np.dtype([("column", "<u2"), ("value", "<f2")])


def within(columns: Integers, block: range) -> NDArray[np.bool_]:
    return (columns >= block.start) & (columns <= block.stop - 1)


@dataclass(frozen=True, eq=False)
class Vectors:
    """Row i has the cells starts[i] to starts[i + 1], by rising column. A cell takes four bytes."""

    starts: Integers
    cells: NDArray[np.void]

    @classmethod
    def of(cls, size: int, rows: ArrayLike, columns: ArrayLike, values: ArrayLike) -> Self:
        """From cells in any order. Cells at the same place add up."""
        keys = np.asarray(rows, np.int64) * WIDTH + np.asarray(columns, np.int64)
        keys, places = np.unique(keys, return_inverse=True)
        cells = np.empty(len(keys), _CELL)
        cells["column"], cells["value"] = keys % WIDTH, np.bincount(places, np.asarray(values, float))
        return cls(np.searchsorted(keys, np.arange(size + 1) * WIDTH), cells)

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
        return [whole[start:end] for start, end in zip(ends, ends[1:], strict=False)]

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
    crowded = np.flatnonzero(np.bincount(rows)[rows] > limit)
    order = crowded[np.lexsort((-np.abs(values[crowded]), rows[crowded]))]
    kept[order] = np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < limit
    return kept
