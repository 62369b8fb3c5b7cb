"""Everyone's responses to items, for the community prior."""

from collections.abc import Sequence

import numpy as np

from recommender.engine.interests.community import Feedback
from recommender.engine.interests.vectors import Integers
from recommender.interests.labels import EXPLICIT, RULES, labels_of
from recommender.interests.models import Terms
from recommender.interests.vectorising import SAMPLE

_RESPONSE = np.dtype([("traveller", np.int64), ("item", np.int64), ("sign", np.float32), ("implicit", bool)])
# Impressions are counted by item alone, so they are all this traveller's.
ANYONE = 0
MOST_IMPRESSIONS = 1_000_000


def feedback_on(ids: Integers, domains: Sequence[str], chunks: Sequence[Sequence[int]]) -> Feedback | None:
    """ids: the items', rising. Travellers are read a chunk at a time, and only arrays are kept."""
    responses = np.concatenate([_responses(start, stop) for start, stop in chunks])
    if not len(responses):
        return None
    responses = np.concatenate([responses, _impressions(responses)])
    responses = responses[np.isin(responses["item"], ids)]
    rows = np.searchsorted(ids, responses["item"])
    # In the sample town everyone is somebody else, so that play there says nothing of real items.
    fictional = np.array([domain.startswith(SAMPLE) for domain in domains], bool)[rows]
    return Feedback(2 * responses["traveller"] + fictional, rows, responses["sign"], responses["implicit"])


def _responses(start: int, stop: int) -> np.ndarray:
    return np.fromiter(
        (
            (traveller, label.thing, 1 if label.strength > 0 else -1, RULES[label.cause].rank < EXPLICIT)
            for traveller, labels in labels_of(("range", (start, stop - 1))).items()
            for label in labels
            if label.thing > 0
        ),
        _RESPONSE,
    )


def _impressions(responses: np.ndarray) -> np.ndarray:
    """Each showing of an item, as taken up or not. Past the limit, every item keeps its rate on fewer."""
    rows = Terms.objects.filter(shown__gt=0).order_by("item").values_list("item", "shown")
    items, shown = np.array(rows, np.int64).reshape(-1, 2).T
    liked = np.sort(responses["item"][responses["sign"] > 0])
    taken = np.minimum(np.searchsorted(liked, items, "right") - np.searchsorted(liked, items), shown)
    share = min(1, MOST_IMPRESSIONS / max(shown.sum(), 1))
    outcomes = np.zeros(2 * len(items), _RESPONSE)
    outcomes["traveller"], outcomes["implicit"] = ANYONE, True
    outcomes["item"], outcomes["sign"] = np.tile(items, 2), np.repeat([1, -1], len(items))
    return np.repeat(outcomes, np.rint(share * np.r_[taken, shown - taken]).astype(int))
