import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.interests.arranging import arrange
from recommender.engine.interests.building import build_edition
from recommender.engine.interests.terms import terms_of

MUSIC_THEN_SPORT = [f"{word} x{n} y{n} z{n}" for n, word in enumerate(["guitar"] * 20 + ["tennis"] * 20)]


@pytest.fixture(scope="module")
def read(reader):
    edition = build_edition(reader, [terms_of(title) for title in MUSIC_THEN_SPORT])
    return lambda titles: edition.vectors([terms_of(title) for title in titles])


def picks(vectors, scores, k, sources=None, seed=0, shown=None):
    sources = np.arange(len(vectors)) if sources is None else np.array(sources)
    return arrange(vectors, np.array(scores, float), sources, k, np.random.default_rng(seed), shown)


def rows(*arguments, **options):
    return [pick.row for pick in picks(*arguments, **options)]


def test_a_story_is_told_once_and_not_again_on_a_later_page(read):
    x = read(
        ["Ferry service resumes after storm", "Ferry services resume after the storm", "Ferry fares rise"]
    )

    assert rows(x, [2, 3, 1], 3) == [1, 2]
    assert rows(x, [2, 3, 1], 3, shown=x.take([0])) == [2]


def test_items_with_no_keywords_are_not_the_same_story(read):
    assert rows(read(["", "The"]), [1, 2], 5) == [1, 0]


def test_equal_scores_alternate_between_segments(read):
    assert sorted(row < 20 for row in rows(read(MUSIC_THEN_SPORT), [0] * 40, 6)) == [False] * 3 + [True] * 3


def test_a_clear_interest_leads_but_does_not_fill_the_list(read):
    found = rows(read(MUSIC_THEN_SPORT), [1] * 20 + [0] * 20, 16)

    assert max(found[:5]) < 20 <= max(found)


def test_one_outlet_or_domain_does_not_fill_the_list(read):
    x = read(["a1", "a2", "a3", "a4"])

    assert rows(x, [10, 9.99, 9.98, 0], 3, sources=[[1, 2, 3, 4], [1, 1, 2, 3]]) == [0, 2, 1]


def test_every_eighth_pick_explores(read):
    found = picks(read(MUSIC_THEN_SPORT), range(40), 20)

    assert [at for at, pick in enumerate(found) if pick.explored] == [7, 15]


@given(st.lists(st.floats(-5, 5, width=16), max_size=40), st.integers(0, 40), st.integers(0, 99))
def test_a_longer_list_extends_the_shorter_and_loses_no_item(read, scores, k, seed):
    x = read(MUSIC_THEN_SPORT[: len(scores)])

    whole = rows(x, scores, 50, seed=seed)

    assert whole[:k] == rows(x, scores, k, seed=seed)
    assert sorted(whole) == list(range(len(scores)))
