"""Training everyone: a new edition is built beside the one in use, and replaces it only when whole."""

from collections.abc import Callable
from datetime import timedelta
from itertools import pairwise

import numpy as np
from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from ontology import reading, revisions
from recommender.engine.interests.building import build_edition
from recommender.engine.interests.community import with_community
from recommender.interests import editions, fitting, refitting, vectorising
from recommender.interests.editions import BATCH, Loaded, Stage
from recommender.interests.feedback import feedback_on
from recommender.interests.models import Edition, ItemVector, Weights
from recommender.interests.upkeep import outgrown, training_under_way
from recommender.jobs import queue
from recommender.travellers.models import Traveller

TRAVELLERS_PER_CHUNK = 1000
NO_END = 2**62
KEPT = timedelta(days=14)
# How long a page or a chunk may still be reading an edition that has been replaced.
GRACE = timedelta(minutes=1)


def retrain() -> str:
    """The job: it reads the items, and leaves the travellers to as many workers as there are."""
    if training_under_way():
        return "The last training is still under way."
    edition = _begin()
    with transaction.atomic():
        for start, stop in edition.chunks:
            queue.enqueue("train_chunk", edition.pk, start, stop)
    return f"Training run {edition.pk}: items: {edition.items}; chunks: {len(edition.chunks)}"


def retrain_here(progress: Callable[[int, int], None] = lambda done, total: None) -> Edition:
    """The same in this process. It returns the edition then in use, which is its own or a later one."""
    edition = _begin()
    for done, (start, stop) in enumerate(edition.chunks):
        progress(done, len(edition.chunks))
        train_chunk(edition.pk, start, stop)
    refitting.learn()
    return Edition.objects.defer("arrays").get(stage=Stage.LIVE)


def after_import() -> None:
    """Make new items rankable now. A new edition for many travellers is left to the workers."""
    editions.current()
    if outgrown() and not Traveller.objects.all()[TRAVELLERS_PER_CHUNK:].exists():
        retrain_here()
    vectorising.catch_up()


def _begin() -> Edition:
    editions.current()
    _clear_away()
    edition = Edition.objects.create(
        vocabulary=revisions.current().number, revision=vectorising.content_revision()
    )
    try:
        _read_items(edition)
    except BaseException:
        Edition.objects.filter(pk=edition.pk).update(stage=Stage.ABANDONED, finished_at=timezone.now())
        raise
    return edition


def _read_items(edition: Edition) -> None:
    ids, terms, domains = list[int](), list[bytes](), list[str]()
    for texts in vectorising.texts():
        ids += texts.ids
        terms += texts.terms
        domains += texts.domains
    with reading.reader() as reader:
        space = build_edition(reader, terms)
    vectors, chunks = space.vectors(terms), _chunks()
    del terms
    if feedback := feedback_on(np.array(ids), domains, chunks):
        space = with_community(space, vectors, domains, ids, feedback)
    for start in range(0, len(ids), BATCH):
        some = slice(start, start + BATCH)
        batch = space.with_feedback(vectors.take(np.arange(len(ids))[some]), domains[some], ids[some])
        vectorising.store_vectors(edition.pk, ids[some], batch)
    edition.items, edition.chunks = len(ids), chunks
    # A later run may have overtaken it, and then it stays abandoned.
    Edition.objects.filter(pk=edition.pk, stage=Stage.READING).update(
        stage=Stage.TRAINING,
        arrays=space.to_bytes(),
        items=len(ids),
        last_item=max(ids, default=0),
        chunks=chunks,
    )


def _chunks() -> list[list[int]]:
    """The last has no end, so whoever arrives meanwhile is in one too."""
    ids = list(Traveller.objects.order_by("id").values_list("id", flat=True))
    bounds = [0, *ids[TRAVELLERS_PER_CHUNK::TRAVELLERS_PER_CHUNK], NO_END]
    return [[start, stop] for start, stop in pairwise(bounds)]


def train_chunk(edition_id: int, start: int, stop: int) -> str:
    training = Edition.objects.filter(pk=edition_id, stage=Stage.TRAINING).defer("arrays")
    if not (edition := training.first()) or [start, stop] not in edition.chunks:
        return "Nothing was left to do."
    loaded, among = Loaded(edition.pk, edition.revision, edition.stamp), ("range", (start, stop - 1))
    lessons = fitting.Lessons.read(among)
    vectorising.catch_up([loaded])
    # A row that is there already is a refit's, which has seen newer signals or is about to.
    fitting.store(fitting.fit(loaded, lessons, list(lessons.labels), present=False), among, replace=False)
    travellers, labels = len(lessons.labels), sum(map(len, lessons.labels.values()))
    with transaction.atomic():
        # Chunks that end together take turns on the edition in use and on their own.
        rows = (
            Edition.objects.filter(stage__in=[Stage.LIVE, Stage.TRAINING]).order_by("id").select_for_update()
        )
        left = dict(rows.values_list("id", "chunks")).get(edition_id, [])
        if [start, stop] in left:
            left.remove([start, stop])
            training.update(chunks=left, travellers=F("travellers") + travellers, labels=F("labels") + labels)
            if not left:
                _swap_in(edition_id)
    return f"Travellers: {travellers}; labels: {labels}"


def _swap_in(edition_id: int) -> None:
    now = timezone.now()
    Edition.objects.filter(stage=Stage.LIVE).update(stage=Stage.REPLACED)
    overtaken = Edition.objects.filter(pk__lt=edition_id, stage__in=[Stage.READING, Stage.TRAINING])
    overtaken.update(stage=Stage.ABANDONED, finished_at=now, chunks=[])
    Edition.objects.filter(pk=edition_id).update(stage=Stage.LIVE, finished_at=now)


def _clear_away() -> None:
    served = Edition.objects.filter(
        stage__in=[Stage.LIVE, Stage.REPLACED], finished_at__lt=timezone.now() - GRACE
    )
    settled = served.aggregate(last=Max("id", default=0))["last"]
    dead = Edition.objects.filter(stage__in=[Stage.REPLACED, Stage.ABANDONED], pk__lt=settled)
    for model in (ItemVector, Weights):
        rows = model.objects.filter(edition__in=dead)
        # In batches, so that travellers' writes get their turn.
        while model.objects.filter(pk__in=rows.values_list("pk", flat=True)[:BATCH]).delete()[0]:
            pass
    dead.filter(started_at__lt=timezone.now() - KEPT).delete()
    dead.exclude(arrays=b"").update(arrays=b"")
