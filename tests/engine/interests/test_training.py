import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import LinearSVC

from recommender.engine.interests import training
from recommender.engine.interests.models import MODELS
from recommender.engine.interests.scoring import nudged, untrained
from recommender.engine.interests.training import Labels, train
from recommender.engine.interests.vectors import COUNTS, KEYWORDS, POPULARITY, PRIOR, SEGMENTS, Vectors

MUSIC, SPORT = COUNTS[:2]
JAZZ, GOAL = KEYWORDS[:2]


def vectors(*rows):
    cells = [(row, *cell) for row, some in enumerate(rows) for cell in some.items()]
    return Vectors.of(len(rows), *zip(*cells, strict=True))


def fitted(model, x, liked, weights=None, **options):
    size = len(liked)
    labels = Labels(np.zeros(size, int), np.arange(size), np.array(liked), np.array(weights or [1] * size))
    return train(model, x, labels, **options)[0].dense()


def test_the_papers_model_has_the_weights_worked_out_by_hand():
    # The margins 2m + s = 1 and m + 3s = -1 give (0.8, -0.6), which is 0.6·(2, 1) - 0.4·(1, 3).
    # Both multipliers are under C = 1, and the third item lies beyond its margin.
    x = vectors({MUSIC: 2, SPORT: 1}, {MUSIC: 1, SPORT: 3}, {MUSIC: 4, JAZZ: 1, PRIOR: 1})

    w = fitted("paper", x, [True, False, True])

    assert w[[MUSIC, SPORT]] == pytest.approx([0.8, -0.6], abs=1e-3)
    assert np.count_nonzero(w) == 2


def test_the_soft_margin_gives_up_a_contradiction():
    # m²/2 + max(0, 1 - 2m) + max(0, 1 + m) falls until m = 0.5 and rises after.
    assert fitted("paper", vectors({MUSIC: 2}, {MUSIC: 1}), [True, False])[MUSIC] == pytest.approx(
        0.5, abs=1e-3
    )


@pytest.mark.parametrize(("liked", "expected"), [(True, [0.12, 0.16]), (False, [-0.12, -0.16])])
def test_a_single_label_points_along_its_item(liked, expected):
    w = fitted("paper", vectors({MUSIC: 3, SPORT: 4}), [liked])

    assert w[[MUSIC, SPORT]] == pytest.approx(expected, abs=1e-3)


def test_a_label_with_less_weight_pulls_less():
    w = fitted("paper", vectors({MUSIC: 1}, {SPORT: 1}), [True, False], [1, 0.25])

    assert w[[MUSIC, SPORT]] == pytest.approx([1, -0.25], abs=1e-3)


def test_the_default_learns_only_what_the_prior_leaves():
    # The prior gives 0.7 of the like's margin, so 0.3 is left. The dislike takes its whole cost.
    w = fitted("default", vectors({PRIOR: 2, JAZZ: 1}, {GOAL: 1}), [True, False])

    assert w[[PRIOR, JAZZ, GOAL]] == pytest.approx([0.35, 0.3, -0.6], abs=1e-3)


def test_a_topic_gain_of_a_half_quarters_a_segments_weight():
    x = vectors({SEGMENTS[0]: 0.5, JAZZ: 0.5})

    assert fitted("default", x, [True], topic_gain=0.5)[[SEGMENTS[0], JAZZ]] == pytest.approx(
        [0.0375, 0.15], abs=1e-3
    )


@pytest.mark.parametrize("model", ["default", "paper", "keywords"])
def test_f8_no_labels_only_likes_and_one_of_each_all_train(model):
    x = vectors(*[{MUSIC: 1, JAZZ: 0.9}] * 6, {SPORT: 1, GOAL: 0.9})
    labels = Labels(np.array([2] * 6 + [3, 3]), np.array([*range(6), 0, 6]), np.arange(8) < 7, np.ones(8))

    weights = train(model, x, labels)

    assert untrained(model).scores(x).tolist() == [0] * 7
    assert np.sign(weights[2].scores(x))[[0, 6]].tolist() == [1, 0]
    assert np.sign(weights[3].scores(x))[[0, 6]].tolist() == [1, -1]


@pytest.mark.parametrize("model", MODELS)
def test_items_with_no_words_and_no_labels_at_all_teach_nothing(model):
    empty = Vectors.from_bytes([b""])

    assert fitted(model, empty, [True]).tolist() == untrained(model).dense().tolist()
    assert train(model, empty, Labels(*[np.zeros(0, int)] * 4)) == {}


def test_popularity_ignores_the_traveller():
    x = vectors({POPULARITY: -0.5, JAZZ: 1}, {POPULARITY: 0.25, PRIOR: 1})

    assert x.dot(fitted("popularity", x, [True, False])).tolist() == [-0.5, 0.25]


def test_only_the_largest_weights_are_kept(monkeypatch):
    monkeypatch.setattr(training, "MOST_WEIGHTS", 1)

    assert np.flatnonzero(fitted("paper", vectors({MUSIC: 3, SPORT: 4}), [False])).tolist() == [SPORT]


def test_a_nudge_stops_at_the_margin():
    x = vectors({MUSIC: 2})

    assert nudged("paper", untrained("paper"), x.take([0, 0]), [True, True]).scores(x).tolist() == [1]


def random_case(seed, block, travellers=6):
    rng = np.random.default_rng(seed)
    dense = (rng.integers(0, 4, (30, 8)) * (rng.random((30, 8)) < 0.5)) / 2
    rows, columns = np.nonzero(dense)
    owners = rng.permutation(np.repeat(7 * np.arange(travellers), rng.integers(1, 12, travellers)))
    size = len(owners)
    labels = Labels(owners, rng.integers(30, size=size), rng.random(size) < 0.6, rng.uniform(0.2, 2, size))
    return dense, Vectors.of(30, rows, block.start + columns, dense[rows, columns]), labels


@given(st.integers(0, 10_000))
def test_batched_training_equals_a_linear_svc_for_each_traveller(seed):
    dense, x, labels = random_case(seed, COUNTS)

    for traveller, weights in train("paper", x, labels).items():
        own = labels.travellers == traveller
        rows, signs, costs = dense[labels.items[own]], np.where(labels.liked[own], 1, -1), labels.weights[own]
        # Each label beside its mirror image, at half the cost, so that there are always two classes.
        svc = LinearSVC(loss="hinge", fit_intercept=False, tol=1e-7, max_iter=10**6, random_state=0)
        svc.fit(np.r_[rows, -rows], np.r_[signs, -signs], np.r_[costs, costs] / 2)
        assert weights.dense()[COUNTS[:8]] == pytest.approx(svc.coef_[0], abs=3e-3)


@given(st.integers(0, 10_000), st.sampled_from([1, 10, 2000]))
def test_with_priors_a_travellers_weights_do_not_depend_on_the_batch(seed, size):
    _dense, x, labels = random_case(seed, KEYWORDS)
    x = x.plus(range(30), [PRIOR] * 30, np.random.default_rng(seed).normal(size=30))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "LABELS_PER_BATCH", size)
        together = train("default", x, labels)

    assert sorted(together) == [0, 7, 14, 21, 28, 35]
    for traveller, weights in together.items():
        own = Labels(*(column[labels.travellers == traveller] for column in vars(labels).values()))
        assert np.abs(weights.dense() - train("default", x, own)[traveller].dense()).max() < 3e-3
