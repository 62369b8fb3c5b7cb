"""The segment classifier, on news that editors have put in categories."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from statistics import fmean

from ontology import starter
from ontology.text.reader import reader_of
from recommender.evaluation.datasets import find_files, read_rows
from recommender.evaluation.figures import Figure
from recommender.evaluation.installation import RunFailed

# The other categories name an audience, a tone or a region, not a topic.
SEGMENTS = {
    "BUSINESS": {"money"},
    "CRIME": {"law"},
    "CULTURE & ARTS": {"culture"},
    "EDUCATION": {"science"},
    "ENTERTAINMENT": {"tv", "film", "music"},
    "ENVIRONMENT": {"nature"},
    "FOOD & DRINK": {"food"},
    "HOME & LIVING": {"home"},
    "MONEY": {"money"},
    "PARENTING": {"family"},
    "POLITICS": {"politics"},
    "RELIGION": {"culture"},
    "SCIENCE": {"science"},
    "SPORTS": {"sport"},
    "STYLE & BEAUTY": {"fashion"},
    "TECH": {"technology"},
    "TRAVEL": {"excursion"},
    "WEDDINGS": {"family"},
    "WELLNESS": {"health"},
}


def first_segments(path: Path, *, for_tuning: bool) -> list[tuple[str, str]]:
    """Category and best segment, or "", of the items in one half of the file."""
    reader, found = reader_of(starter.load()), []
    for row in read_rows(path, "category", "headline", "short_description"):
        tuning = sha256(row["headline"].encode()).digest()[0] % 2 == 0
        if tuning == for_tuning and row["category"] in SEGMENTS:
            topics = reader.topics(f"{row['headline']}. {row['short_description']}")
            found.append((row["category"], topics[0].segment.slug if topics else ""))
    return found


def evaluate(data: Path | None) -> Iterator[Figure]:
    if not data:
        raise RunFailed("Give --data, a folder that holds huffpost.csv.gz.")
    [path] = find_files(data, "topics", "huffpost.csv.gz")
    if not (found := first_segments(path, for_tuning=False)):
        raise RunFailed(f"No item in the test half of {path} has a category that maps to a segment.")
    right = defaultdict(list)
    for category, segment in found:
        right[category].append(segment in SEGMENTS[category])
    yield Figure("Items in the test half", len(found), "items")
    share = sum(map(sum, right.values())) / len(found)
    yield Figure("Right segment first", 100 * share, "%", at_least=58)
    yield Figure("No segment", 100 * fmean(not segment for _category, segment in found), "%")
    for category, marks in sorted(right.items()):
        yield Figure(f"{category} ({len(marks)} items)", 100 * fmean(marks), "%")
