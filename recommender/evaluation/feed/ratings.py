"""A folder of items and ratings, on any scale."""

import math
from array import array
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recommender.engine.interests.community import Feedback
from recommender.engine.interests.terms import keywords_of, terms_of
from recommender.engine.interests.vectors import Floats, Integers
from recommender.evaluation.datasets import each_row, find_files
from recommender.evaluation.installation import RunFailed

FOLDS = 3
# Two-valued responses with fewer likes than this are impressions, not ratings.
RARE_CLICKS = 0.15


@dataclass(frozen=True)
class Items:
    rows: dict[str, int]
    terms: list[bytes]
    categories: list[list[str]]
    domains: list[str]
    sources: Integers

    @classmethod
    def read(cls, path: Path) -> Self:
        found = {row["item_id"].strip(): row for row in each_row(path, "item_id")}
        rows = list(found.values())
        categories = [list(filter(None, map(str.strip, row.get("category", "").split("|")))) for row in rows]
        found_items = cls(
            {key: number for number, key in enumerate(found)},
            [
                terms_of(row.get("title", ""), " ".join([row.get("text", ""), *tags]))
                for row, tags in zip(rows, categories, strict=True)
            ],
            categories,
            [row.get("domain", "") for row in rows],
            np.unique([row.get("source", "") for row in rows], return_inverse=True)[1],
        )
        if not any(map(keywords_of, found_items.terms)):
            raise RunFailed(f"{path} needs words in a column title or text.")
        return found_items


@dataclass(frozen=True)
class Ratings:
    """One entry for each user and item, by user. Users are numbered in the order of their ids' hashes."""

    items: Items
    users: Integers
    rated: Integers
    values: Floats
    # For each user.
    tuning: NDArray[np.bool_]
    folds: Integers
    least_liked: float
    left_out: int

    @classmethod
    def read(cls, folder: Path | None, least_liked: float | None = None) -> Self:
        if not folder:
            raise RunFailed("Give --data, a folder that holds items.csv.gz and ratings.csv.gz.")
        [of_items], [path] = (find_files(folder, "movies", f"{name}.csv.gz") for name in ("items", "ratings"))
        items = Items.read(of_items)
        ids, entries, left_out = _entries(path, items)
        hashes = np.array([int.from_bytes(sha256(key.encode()).digest()[:7]) for key in ids])
        users, rated = hashes.argsort().argsort()[entries[:, 0].astype(int)], entries[:, 1].astype(int)
        # Of two ratings of one item, the later line stands.
        lasts = len(users) - 1 - np.unique((users * len(items.terms) + rated)[::-1], return_index=True)[1]
        values, hashes = entries[lasts, 2], np.sort(hashes)
        least = _least_liked(values) if least_liked is None else least_liked
        if not values.min() < least <= values.max():
            raise RunFailed(
                f"{path} needs likes and dislikes, but its ratings run from {values.min():g} to "
                f"{values.max():g} and a like is {least:g} or more. A click log must list non-clicks too."
            )
        return cls(
            items, users[lasts], rated[lasts], values, hashes % 3 == 0, hashes // 3 % FOLDS, least, left_out
        )

    @cached_property
    def liked(self) -> NDArray[np.bool_]:
        return self.values >= self.least_liked

    @cached_property
    def of_user(self) -> list[Integers]:
        return np.split(np.arange(len(self.users)), np.flatnonzero(np.diff(self.users)) + 1)

    @cached_property
    def are_clicks(self) -> bool:
        return len(np.unique(self.values)) == 2 and self.liked.mean() < RARE_CLICKS

    def feedback(self, kept: NDArray[np.bool_]) -> Feedback:
        responses = 2 * (self.values[kept] - self.values.min()) / np.ptp(self.values) - 1
        return Feedback(
            self.users[kept], self.rated[kept], responses, np.full(len(responses), self.are_clicks)
        )


def _least_liked(values: Floats) -> float:
    """4 of five stars; on any other scale, the top quarter of the range."""
    return 4 if values.max() == 5 and values.min() < 4 else float(values.max() - np.ptp(values) / 4)


def _entries(path: Path, items: Items) -> tuple[list[str], Floats, int]:
    """The users' ids; user, item and rating for each row; and how many rows are blank or of no known item."""
    users: dict[str, int] = {}
    entries, left_out = array("d"), 0
    for number, row in enumerate(each_row(path, "user_id", "item_id", "rating"), 2):
        item = items.rows.get(row["item_id"].strip())
        if item is None or not row["rating"].strip():
            left_out += 1
            continue
        try:
            rating = float(row["rating"])
        except ValueError:
            rating = math.nan
        if not math.isfinite(rating):
            raise RunFailed(f"{path}, row {number}: the rating {row['rating'][:40]!r} is not a number.")
        entries.extend((users.setdefault(row["user_id"], len(users)), item, rating))
    if not entries:
        raise RunFailed(f"{path} has no rating whose item_id is in items.csv.gz.")
    return list(users), np.array(entries).reshape(-1, 3), left_out
