"""The purpose matcher, on sentences that were set aside, or on requests grouped by intent."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from ontology import starter
from ontology.text.reader import Reader, reader_of
from recommender.evaluation.datasets import find_files, read_rows
from recommender.evaluation.figures import Figure

HELD_OUT = Path(__file__).with_name("held_out_purposes.csv")
TUNING = Path(__file__).with_name("tuning_purposes.csv")


def _segment(reader: Reader, text: str) -> str:
    match = reader.purpose(text).match
    return match.segment.slug if match else ""


def labelled(reader: Reader, path: Path) -> Iterator[Figure]:
    """A file of `purpose,segment`, where the segment of an aimless purpose is empty."""
    pairs = [
        (row["segment"], _segment(reader, row["purpose"])) for row in read_rows(path, "purpose", "segment")
    ]
    aimed = [(wanted, found) for wanted, found in pairs if wanted]
    aimless = [found for wanted, found in pairs if not wanted]
    yield Figure("Purposes with a segment", len(aimed), "purposes")
    if aimed:
        yield Figure(
            "Right segment", 100 * fmean(wanted == found for wanted, found in aimed), "%", at_least=90
        )
        yield Figure("Wrong segment", 100 * fmean(found not in (wanted, "") for wanted, found in aimed), "%")
        yield Figure("No match", 100 * fmean(not found for _wanted, found in aimed), "%")
    yield Figure("Aimless purposes", len(aimless), "purposes")
    if aimless:
        yield Figure("Aimless purposes that match", 100 * fmean(map(bool, aimless)), "%", at_most=5)


def by_intent(reader: Reader, path: Path) -> Iterator[Figure]:
    """A file of `text,intent`. Intents are not segments, so this tells what matches and not what is right."""
    intents: dict[str, list[str]] = defaultdict(list)
    for row in read_rows(path, "text", "intent"):
        intents[row["intent"]].append(_segment(reader, row["text"]))
    name = path.name.partition(".")[0]
    matched = fmean(bool(segment) for found in intents.values() for segment in found)
    yield Figure(f"{name}: all requests", 100 * matched, "% match")
    for intent, found in sorted(intents.items()):
        commonest = "".join(
            f" (of {len(found)}, {count} {segment})"
            for segment, count in Counter(filter(None, found)).most_common(1)
        )
        yield Figure(f"{name}: {intent}{commonest}", 100 * fmean(map(bool, found)), "% match")


def evaluate(data: Path | None) -> Iterator[Figure]:
    reader = reader_of(starter.load())
    if data:
        for path in find_files(data, "purposes", "*.csv*"):
            yield from (by_intent if "intent" in read_rows(path)[0] else labelled)(reader, path)
        return
    if len(HELD_OUT.read_text(encoding="utf-8").splitlines()) > 1:
        yield from (replace(one, label=f"Held out: {one.label}") for one in labelled(reader, HELD_OUT))
    else:
        yield Figure("Held out: Purposes with a segment", 0, "purposes")
    for one in labelled(reader, TUNING):
        # The matcher was fitted to these, so they meet no target.
        yield Figure(f"Tuning: {one.label}", one.value, one.unit)
