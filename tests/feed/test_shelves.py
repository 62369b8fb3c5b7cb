import numpy as np
import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.interests.scoring import Weights
from recommender.engine.interests.vectors import KEYWORDS, SEGMENTS, WIDTH, Vectors
from recommender.feed import bookmarks, shelves
from recommender.feed.agreement import with_agreement
from recommender.feed.ranking import Ranking
from recommender.feed.shelves import FACTS, Shelf
from recommender.feed.timeliness import Group, Offer
from recommender.feed.whereabouts import Whereabouts


def shelf_of(vectors):
    facts = np.zeros(len(vectors), FACTS)
    facts["id"] = facts["outlet"] = np.arange(len(vectors)) + 1
    return Shelf.of([(facts, vectors)])


def weights_of(columns, values):
    return Weights(Vectors.of(1, [0] * len(columns), columns, values).to_bytes()[0])


def test_a_score_is_the_dot_product_also_from_a_mapped_folder(tmp_path):
    shelf_of(Vectors.of(3, [0, 0, 2], [7000, 7001, 7001], [1, 0.5, 0.25])).save(tmp_path / "shelf")

    shelf = Shelf.mapped(tmp_path / "shelf")

    assert shelf.scores(weights_of([7000, 7001], [2, -1]))[shelf.rows_of([1, 2, 9, 3])].tolist() == [
        1.5,
        0,
        -0.25,
    ]


COLUMNS = st.sampled_from([0, SEGMENTS.start, SEGMENTS.start + 1, KEYWORDS.start, WIDTH - 1])


@given(
    st.lists(st.tuples(st.integers(0, 9), COLUMNS, st.integers(-8, 8)), max_size=40),
    st.dictionaries(COLUMNS, st.integers(-8, 8)),
)
def test_the_index_agrees_with_the_engines_own_scores(cells, given_weights):
    vectors = Vectors.of(10, *np.array(cells).reshape(-1, 3).T)
    weights = weights_of(list(given_weights), list(given_weights.values()))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shelves, "CHUNK", 3)
        patch.setattr(shelves, "BATCH", 2)
        shelf = shelf_of(vectors)
        assert shelf.scores(weights)[shelf.rows_of(range(1, 11))].tolist() == weights.scores(vectors).tolist()


def test_the_best_match_among_100_000_comes_first_though_it_is_the_stalest_and_shares_no_segment():
    size, needle, rare = 100_000, 61_234, WIDTH - 1
    rows = np.arange(size)
    words = np.where(rows == needle, rare, KEYWORDS.start + rows % 5000)
    segments = np.where(rows == needle, SEGMENTS.start + 1, SEGMENTS.start)
    shelf = shelf_of(Vectors.of(size, np.r_[rows, rows], np.r_[words, segments], np.full(2 * size, 0.5)))
    freshness = np.where(shelf.facts["id"] == needle + 1, 0, 1).astype(np.float32)
    offer = Offer(shelf, freshness, [Group(False, 0, 0, size)], rows[:0], shelf.facts[:0])
    weights = weights_of([SEGMENTS.start, rare], [0.5, 0.6])

    ranking = Ranking.of([offer], weights, Whereabouts(), sample=False, domain="")

    assert ranking.choose(10, np.random.default_rng(0), Vectors.stack([])).ids[0] == needle + 1


@given(st.sets(st.integers(1, 2**62), min_size=1, max_size=50))
def test_a_bookmark_gives_back_its_items(ids):
    assert bookmarks.read(bookmarks.write(ids)) == sorted(ids)


def test_the_longest_bookmark_fits_an_address():
    ids = np.random.default_rng(0).choice(1_000_000, bookmarks.MOST_SHOWN, replace=False)

    assert len(bookmarks.write(ids.tolist())) < 4500


@pytest.mark.parametrize("text", ["x", "é", "AAAA", bookmarks.write([5])[:-3], bookmarks.write(range(2001))])
def test_a_damaged_or_overlong_bookmark_is_refused(text):
    with pytest.raises(ValidationError, match="no place in the feed"):
        bookmarks.read(text)


def test_among_equal_matches_one_that_resembles_the_other_good_matches_gains():
    # Rows 0 to 9 share a word with each other and with row 31. Each has a word of its own too.
    shared = [*range(10), 31]
    vectors = Vectors.of(70, [*range(70), *shared], [*range(7000, 7070), *[8000] * 11], [0.5] * 81)
    scores = np.array([3] * 10 + [2] * 20 + [1] * 40, np.float32)

    lifted = with_agreement(vectors, scores)

    assert np.flatnonzero(lifted > scores).tolist() == shared
    assert with_agreement(vectors.take(range(50)), scores[:50]).tolist() == scores[:50].tolist()
