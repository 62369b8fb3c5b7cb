"""Importing places: read every file first, then write in short transactions."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from recommender.catalogue.models import Kind
from recommender.catalogue.names import name_key
from recommender.importers import features, merging, rows
from recommender.importers.changes import carry_out
from recommender.importers.formats import osm_tags, text
from recommender.importers.formats.files import checked_path, read_file
from recommender.importers.formats.records import BadInput, Entry, Reason, Record, Signpost
from recommender.importers.formats.shapes import metres_between
from recommender.importers.landmarks import add_landmarks
from recommender.importers.matching import Group, match
from recommender.importers.retiring import Retirement
from recommender.importers.staging import Stage
from recommender.importers.tuning import bulk_work

# Places in one transaction, which keeps a tap waiting for about 10 ms a thousand. Every commit rewrites index
# pages all over the catalogue, so a large import takes larger batches to stay linear.
BATCH = 5000
LARGEST_BATCH = 12_000
LANDMARK_BATCH = 1000
SOURCE_LENGTH = 60

# Told the step, how many objects it has done, and how many there are if that is known.
Progress = Callable[[str, int, int | None], None]


@dataclass
class Report:
    """Each record read is created, updated, unchanged, merged into another, or skipped."""

    created: int = 0
    updated: int = 0
    unchanged: int = 0
    merged: int = 0
    skipped: int = 0
    retired: int = 0
    landmarks: int = 0
    kinds: Counter[str] = field(default_factory=Counter)
    skipped_by_reason: Counter[str] = field(default_factory=Counter)
    dry_run: bool = False


class Loader:
    """Takes entries from any reader with `read`, and stores them with `write`."""

    def __init__(self, kind: str | None, source: str, progress: Progress) -> None:
        self.kind, self.source, self.progress = kind, source, progress
        self.places, self.signposts = Stage(Record), Stage(Signpost)
        self.skipped: Counter[str] = Counter()
        # Listed by the source but not loaded, and so not to be retired.
        self.passed_over: set[str] = set()
        self.kinds_with: dict[str, set[str]] = defaultdict(set)

    def close(self) -> None:
        self.places.close()
        self.signposts.close()

    def read(self, step: str, entries: Iterable[Entry], columns: Sequence[osm_tags.Column] = ()) -> None:
        count = 0
        for count, entry in enumerate(entries, 1):
            if isinstance(entry, Signpost):
                self.signposts.add(entry._replace(source_id=f"{entry.source_id} {entry.name}"))
            elif not isinstance(entry, Record):
                self._skip(*entry)
            elif self.kind and self.kind not in entry.kinds:
                self._skip(entry.source_id, Reason.OTHER_KIND)
            else:
                if "/-" in entry.source_id:
                    entry = self._with_own_id(entry)
                if self.source:
                    entry = entry._replace(source=self.source)
                self.places.add(entry, cut="cut" in entry.footprint)
                for column in columns:
                    if column.feature in entry.features:
                        self.kinds_with[column.feature].update(entry.kinds)
            if count % BATCH == 0:
                self.progress(step, count, None)
        self.progress(step, count, count)

    def _skip(self, source_id: str, reason: Reason) -> None:
        self.skipped[reason.value] += 1
        if self.source and reason in (Reason.OTHER_KIND, Reason.UNPLACED):
            self.passed_over.add(source_id)

    def _with_own_id(self, record: Record) -> Record:
        """Editors number new objects from -1 in every file, so such an id may belong to another place."""
        holder = self.places.get(record.source_id)
        if not holder:
            stored = rows.stored_places(rows.place_ids([record.source_id]).values())
            holder = stored[0].record if stored else record
        metres = metres_between(record.lat, record.lon, holder.lat, holder.lon)
        same_name = name_key(record.name) == name_key(holder.name)
        if metres <= (merging.FARTHEST_M if same_name else 1):
            return record
        mark = zlib.crc32(f"{record.name} {record.lat:.1f} {record.lon:.1f}".encode())
        return record._replace(source_id=f"{record.source_id}{mark:010}")

    def _listed(self, source_id: str) -> bool:
        return source_id in self.passed_over or source_id in self.places

    def _retirement(self) -> Retirement | None:
        # Files with no place at all are a failed export, not a town that has closed.
        retires = self.source and (self.places.added or self.skipped)
        return Retirement(self.source, self.kind, self._listed) if retires else None

    def refuse_sweeping_retirement(self, stated: Collection[str]) -> None:
        if retirement := self._retirement():
            batches = self.places.batches(BATCH)
            retirement.refuse_if_sweeping(group for batch in batches for group in match(batch, stated))

    def write(self, stated: Collection[str], *, dry_run: bool) -> Report:
        """stated: the features that the files speak for; a place keeps its others."""
        outcomes: Counter[str] = Counter()
        kinds: Counter[str] = Counter()
        unwritten: list[Group] = []
        total = len(self.places)
        for batch in self.places.batches(min(max(total // 50, BATCH), LARGEST_BATCH)):
            changes = carry_out(partial(match, batch, stated, unwritten), dry_run=dry_run)
            outcomes += changes.outcomes
            kinds.update(changes.kinds)
            if dry_run:
                # Batches move north, so older ones fall out of reach.
                reach = batch[-1].lat - 0.04
                unwritten = [group for group in unwritten + changes.created if group.parts[0].lat > reach]
            self.progress("Saving places", outcomes.total(), total)
        if retirement := self._retirement():
            outcomes["retired"] = retirement.carry_out(dry_run=dry_run)
        done, signposts = 0, len(self.signposts)
        for posts in self.signposts.batches(LANDMARK_BATCH):
            outcomes["landmarks"] += add_landmarks(posts, dry_run=dry_run)
            self.progress("Saving landmarks", done := done + len(posts), signposts)
        skipped = self.skipped + Counter({Reason.REPEATED.value: self.places.added - total})
        return Report(
            **outcomes, skipped=skipped.total(), kinds=kinds, skipped_by_reason=skipped, dry_run=dry_run
        )


def import_places(
    files: Sequence[str],
    *,
    kind: str | None = None,
    source: str | None = None,
    feature_options: Sequence[str] = (),
    force_retire: bool = False,
    dry_run: bool = False,
    progress: Progress = lambda *_: None,
) -> Report:
    """Load files into the catalogue. Raises `BadInput`, before anything is written, if one cannot be used."""
    kinds = list(Kind.objects.values_list("slug", flat=True))
    if kind is not None and kind not in kinds:
        raise BadInput(f"--kind {kind}: there is no such kind. Use one of {', '.join(kinds)}.")
    if source is not None and not 0 < len(source := text.line(source)) <= SOURCE_LENGTH:
        raise BadInput(f"--source needs a name of 1 to {SOURCE_LENGTH} characters.")
    columns = features.parse_columns(feature_options)
    paths = [checked_path(name) for name in files]
    with bulk_work(), closing(Loader(kind, source or "", progress)) as loader:
        for path in paths:
            loader.read(f"Reading {path.name}", read_file(path, columns), columns)
        for column in columns:
            if column.feature not in loader.kinds_with:
                raise BadInput(
                    f"--feature {column.key}: no place has that tag with a value of type {column.type}."
                )
        stated = osm_tags.FEATURES | {column.feature for column in columns}
        if not force_retire:
            loader.refuse_sweeping_retirement(stated)
        for column in () if dry_run else columns:
            features.define(column, loader.kinds_with[column.feature])
        return loader.write(stated, dry_run=dry_run)


def import_bytes(name: str, content: bytes, **options: Any) -> Report:
    """`import_places` for a download, which messages call by this name."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "download")).write_bytes(content)
        try:
            return import_places([str(path)], **options)
        except BadInput as error:
            raise type(error)(str(error).replace(str(path), name)) from error
