"""Items as arrays, indexed by column, so that a traveller's weights touch only the cells that they share."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise, starmap
from mmap import mmap
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from recommender.engine.interests.scoring import Weights
from recommender.engine.interests.vectors import WIDTH, Floats, Integers, Vectors

# Domains and outlets are hashes, and times are epoch minutes. What an item lacks is NaN.
FACTS = np.dtype(
    [
        ("id", "i8"),
        ("sample", "?"),
        ("domain", "u4"),
        ("outlet", "u4"),
        ("ranked", "f8"),
        ("starts", "f8"),
        ("expires", "f8"),
        ("lat", "f4"),
        ("lon", "f4"),
    ]
)
Facts = NDArray[np.void]
Part = tuple[Facts, Vectors]
# Rows at a time, which bounds the memory for sorting their cells.
CHUNK = 2000
# Cells that are scored at a time: enough to outweigh a call, and few enough for the processor's cache.
BATCH = 64_000


@dataclass(frozen=True, eq=False)
class Shelf:
    """Rows lie in groups, each of one domain and one main segment, and all real or all samples."""

    facts: Facts
    group_starts: Integers
    # The ids in rising order, and the row of each.
    ids: Integers
    id_rows: Integers
    # The vectors, by row.
    starts: Integers
    cells: NDArray[np.void]
    # The same cells, by column. Each is 32 bits: its value, as a count of its column's steps, above its row.
    column_starts: Integers
    column_cells: Integers
    column_steps: Floats

    @classmethod
    def of(cls, parts: Iterable[Part]) -> Self:
        listed, segments = [np.empty(0, FACTS)], [np.empty(0, int)]

        def noted(facts: Facts, vectors: Vectors) -> Vectors:
            listed.append(facts)
            segments.append(vectors.main_segments())
            return vectors

        vectors = _stacked(starmap(noted, parts))
        facts = np.concatenate(listed)
        keys = np.array([np.concatenate(segments), facts["domain"], facts["sample"]])
        order = np.lexsort(keys)
        groups = np.flatnonzero(np.diff(keys[:, order], prepend=np.nan, append=np.nan).any(axis=0))
        facts, vectors = facts[order], _stacked(map(vectors.take, _chunks(order)))
        id_rows = np.argsort(facts["id"])
        ids = facts["id"][id_rows]
        return cls(facts, groups, ids, id_rows, vectors.starts, vectors.cells, *_by_column(vectors))

    def __len__(self) -> int:
        return len(self.facts)

    @cached_property
    def vectors(self) -> Vectors:
        return Vectors(self.starts, self.cells)

    def parts(self, rows: Integers) -> Iterator[Part]:
        return ((self.facts[some], self.vectors.take(some)) for some in _chunks(rows))

    def rows_of(self, ids: ArrayLike) -> Integers:
        """Ids that are not here are left out."""
        wanted = np.asarray(ids, np.int64)
        places = np.searchsorted(self.ids, wanted)
        inside = places < len(self)
        return self.id_rows[places[inside][self.ids[places[inside]] == wanted[inside]]]

    def scores(self, weights: Weights) -> Floats:
        """What `weights.scores(self.vectors)` gives, but for rounding, without reading the other columns."""
        scores, row = np.zeros(len(self), np.float32), weights.row
        columns = row.columns.astype(np.intp)
        starts, ends = self.column_starts[columns], self.column_starts[columns + 1]
        lengths, spans = ends - starts, list(map(slice, starts.tolist(), ends.tolist()))
        cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // BATCH, prepend=-1, append=-1)).tolist()
        factors, bits = row.values * self.column_steps[columns], len(self).bit_length()
        for first, last in pairwise(cuts):
            cells = np.concatenate([self.column_cells[span] for span in spans[first:last]])
            values = (cells >> bits).astype(np.float32)
            values *= np.repeat(factors[first:last], lengths[first:last])
            np.add.at(scores, (cells & (1 << bits) - 1).astype(np.intp), values)
        return scores

    def save(self, folder: Path) -> None:
        """The folder appears whole or not at all."""
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(mkdtemp(prefix="draft-", dir=folder.parent))
        try:
            for field in fields(self):
                with (draft / f"{field.name}.npy").open("wb") as file:
                    np.save(file, getattr(self, field.name))
                    file.flush()
                    os.fsync(file.fileno())
            # Another process may have got there first, with the same arrays.
            with suppress(OSError):
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    @classmethod
    def mapped(cls, folder: Path) -> Self:
        """Every process that maps a folder shares one copy of it in memory."""
        return cls(*(np.asarray(np.load(folder / f"{field.name}.npy", "r")) for field in fields(cls)))


def _chunks(rows: Integers) -> Iterator[Integers]:
    return (rows[at : at + CHUNK] for at in range(0, len(rows), CHUNK))


def _pages(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """An array that goes back to the system once it is dropped. The allocator would keep 40 MB of these."""
    return np.frombuffer(mmap(-1, size * np.dtype(dtype).itemsize + 1), dtype, size)


def _stacked(parts: Iterable[Vectors]) -> Vectors:
    lengths, cells = [np.zeros(1, int)], [Vectors.stack([]).cells]
    for part in parts:
        lengths.append(np.diff(part.starts))
        cells.append(np.concatenate([part.cells], out=_pages(len(part.cells), part.cells.dtype)))
    starts = np.concatenate(lengths).cumsum()
    return Vectors(starts, np.concatenate(cells, out=_pages(starts[-1], cells[0].dtype)))


def _by_column(vectors: Vectors) -> tuple[Integers, Integers, Floats]:
    """A counting sort. At 100,000 rows a value keeps 14 bits of its column's largest."""
    chunks, bits = list(_chunks(np.arange(len(vectors)))), len(vectors).bit_length()
    counts, largest = np.zeros(WIDTH, np.int64), np.zeros(WIDTH, np.float32)
    for part in map(vectors.take, chunks):
        counts += np.bincount(part.columns, minlength=WIDTH)
        np.maximum.at(largest, part.columns, np.abs(part.values))
    starts = np.concatenate([[0], np.cumsum(counts)])
    steps = np.ldexp(np.float32(1), np.frexp(largest)[1] + bits - 31)
    cells, free = _pages(starts[-1], np.int32), starts[:-1].copy()
    for rows in chunks:
        part = vectors.take(rows)
        order, counts = np.argsort(part.columns, kind="stable"), np.bincount(part.columns, minlength=WIDTH)
        places = np.repeat(free + counts - np.cumsum(counts), counts) + np.arange(len(order))
        values = (part.values / steps[part.columns]).astype(np.int32)
        cells[places] = (values << bits | rows[part.rows])[order]
        free += counts
    return starts, cells, steps
