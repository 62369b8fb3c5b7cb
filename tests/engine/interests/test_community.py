import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.engine.interests.building import build_edition
from recommender.engine.interests.community import Feedback, with_community
from recommender.engine.interests.edition import Edition
from recommender.engine.interests.terms import terms_of
from recommender.engine.interests.vectors import POPULARITY, PRIOR, TASTES

ITEMS = 120
# Even items are zorblax and odd ones blorp; the segment changes every second item.
TERMS = [
    terms_of(f"{('zorblax', 'blorp')[item % 2]} {('guitar', 'tennis')[item // 2 % 2]} x{item}")
    for item in range(ITEMS)
]
IDS = range(1000 + ITEMS, 1000, -1)


@pytest.fixture(scope="module")
def plain(reader):
    return build_edition(reader, TERMS)


def learn(plain, entries, *, impressions=False):
    travellers, items, responses = map(np.array, zip(*entries, strict=True))
    feedback = Feedback(travellers, items, responses, np.full(len(items), impressions))
    edition = with_community(plain, plain.vectors(TERMS), ["news"] * ITEMS, IDS, feedback)
    return Edition.from_bytes(edition.to_bytes())


def old(edition):
    return edition.vectors(TERMS, ["news"] * ITEMS, IDS)


def new(edition, domain="news"):
    return edition.vectors([terms_of("zorblax"), terms_of("blorp")], [domain] * 2, [1, 2])


def crowd(respond, travellers=80):
    rng = np.random.default_rng(0)
    return [
        (traveller, item, 1 if respond(traveller, item, rng) else -1)
        for traveller in range(travellers)
        for item in rng.choice(ITEMS, 40, replace=False)
    ]


def test_a_new_item_gets_the_prior_of_its_words_but_not_in_a_domain_with_no_feedback(plain):
    edition = learn(plain, crowd(lambda _traveller, item, _rng: item % 2 == 0))

    good, bad = new(edition).column(PRIOR)

    assert good > 0.5 > -0.5 > bad
    assert new(edition, "tv").to_bytes() == plain.vectors([terms_of("zorblax"), terms_of("blorp")]).to_bytes()


def test_random_feedback_gives_next_to_no_prior_and_no_tastes(plain):
    edition = learn(plain, crowd(lambda _traveller, _item, rng: rng.random() < 0.5))

    assert np.abs(new(edition).column(PRIOR)).max() < 0.05
    assert (len(old(edition).only(TASTES).cells), edition.topic_gain) == (0, 1)


def test_someone_who_only_likes_still_lifts_an_item(plain):
    prior = old(learn(plain, [(1, 5, 1)])).column(PRIOR)

    assert np.flatnonzero(prior).tolist() == [5]
    assert prior[5] > 0


def test_impressions_are_centred_on_the_click_rate_and_shrunk(plain):
    # One click in two: 10 impressions are worth 10 ratings, so the sums ±6 are divided by 10 + 5.
    entries = [(0, 0, 1)] * 8 + [(0, 0, -1)] * 2 + [(0, 1, 1)] * 2 + [(0, 1, -1)] * 8

    popularity = old(learn(plain, entries, impressions=True)).column(POPULARITY)

    assert popularity[:3] == pytest.approx([0.4, -0.4, 0], abs=1e-3)


def test_two_camps_put_new_items_on_opposite_sides_and_turn_down_useless_segments(plain):
    edition = learn(plain, crowd(lambda traveller, item, _rng: item % 2 == traveller // 2 % 2))

    tastes = new(edition).only(TASTES)

    assert tastes.dot(tastes.dense(0))[1] < -0.05
    assert edition.topic_gain == pytest.approx(0.4)


def test_segments_keep_their_weight_where_travellers_go_by_them(plain):
    edition = learn(plain, crowd(lambda traveller, item, _rng: item // 2 % 2 == traveller // 2 % 2))

    assert edition.topic_gain == 1


@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.integers(0, 30), st.sampled_from([-1, 0, 1])), min_size=1, max_size=80
    ),
    st.booleans(),
)
def test_any_feedback_gives_finite_vectors(plain, entries, impressions):
    assert np.isfinite(old(learn(plain, entries, impressions=impressions)).values).all()
