"""The live ontology in memory, laid out so that one entry can be replaced without touching the rest."""

from collections.abc import Iterator
from typing import NamedTuple

from ontology.labels import choose_label
from ontology.records import Judgement, Kind, LabelRecord, LinkRecord, TargetRecord
from ontology.text.phrases import PhraseBook
from ontology.text.tokens import content


class TermEntry(NamedTuple):
    id: int
    kind: str
    labels: tuple[LabelRecord, ...]
    parents: tuple[int, ...] = ()
    targets: tuple[TargetRecord, ...] = ()

    def name(self, language: str = "en", default: str = "en") -> str:
        return choose_label(self.labels, language, default)


class SegmentEntry(NamedTuple):
    id: int
    slug: str
    root: int
    position: int


class ActionEntry(NamedTuple):
    id: int
    task: int
    concept: int
    judgement: str
    achieved_by: tuple[int, ...] = ()
    links: tuple[LinkRecord, ...] = ()
    targets: tuple[TargetRecord, ...] = ()

    @property
    def sensible(self) -> bool:
        return self.judgement == Judgement.MAKES_SENSE


class Graph:
    """Holds nothing retired, so any id in an entry may be missing."""

    def __init__(self) -> None:
        self.terms: dict[int, TermEntry] = {}
        self.children: dict[int, set[int]] = {}
        self.segments: dict[int, SegmentEntry] = {}
        self.segment_at: dict[int, SegmentEntry] = {}
        self.actions: dict[int, ActionEntry] = {}
        # By concept, then by task.
        self.actions_on: dict[int, dict[int, ActionEntry]] = {}
        self.verbs, self.nouns = PhraseBook(), PhraseBook()
        # Concepts such as "swimming", under their verb.
        self.doings = PhraseBook()

    def _phrases(self, term: TermEntry) -> Iterator[tuple[PhraseBook, str]]:
        for label in term.labels:
            if not (words := content(label.text)):
                continue
            if term.kind == Kind.TASK:
                yield self.verbs, " ".join([words[0].verb, *(word.noun for word in words[1:])])
                continue
            yield self.nouns, " ".join(word.noun for word in words)
            if len(words) == 1 and words[0].text.endswith("ing") and words[0].text != words[0].verb:
                yield self.doings, words[0].verb

    def put_term(self, term: TermEntry) -> None:
        self.drop_term(term.id)
        self.terms[term.id] = term
        for book, phrase in self._phrases(term):
            book.add(phrase, term.id)
        for parent in term.parents:
            self.children.setdefault(parent, set()).add(term.id)

    def drop_term(self, pk: int) -> None:
        if term := self.terms.pop(pk, None):
            for book, phrase in self._phrases(term):
                book.remove(phrase, pk)
            for parent in term.parents:
                self.children[parent].discard(pk)

    def put_segment(self, segment: SegmentEntry) -> None:
        self.drop_segment(segment.id)
        self.segments[segment.id] = self.segment_at[segment.root] = segment

    def drop_segment(self, pk: int) -> None:
        if (segment := self.segments.pop(pk, None)) and self.segment_at.get(segment.root) == segment:
            del self.segment_at[segment.root]

    def put_action(self, action: ActionEntry) -> None:
        self.drop_action(action.id)
        self.actions[action.id] = self.actions_on.setdefault(action.concept, {})[action.task] = action

    def drop_action(self, pk: int) -> None:
        if (action := self.actions.pop(pk, None)) and self.action(action.task, action.concept) == action:
            del self.actions_on[action.concept][action.task]

    def action(self, task: int, concept: int) -> ActionEntry | None:
        return self.actions_on.get(concept, {}).get(task)

    def usable(self, action: ActionEntry) -> bool:
        return action.sensible and action.task in self.terms and action.concept in self.terms

    def live_segments(self) -> list[SegmentEntry]:
        live = (segment for segment in self.segments.values() if segment.root in self.terms)
        return sorted(live, key=lambda segment: (segment.position, segment.slug))

    def above(self, pk: int) -> dict[int, int | None]:
        """A term and its ancestors, nearest first, each with the child through which it was reached."""
        reached: dict[int, int | None] = {pk: None}
        queue = [pk]
        for child in queue:
            for parent in self.terms[child].parents:
                if parent in self.terms and parent not in reached:
                    reached[parent] = child
                    queue.append(parent)
        return reached

    def paths(self, concept: int) -> list[tuple[int, ...]]:
        """For each segment that holds a concept, the shortest way from it up to the root; nearest first."""
        reached = self.above(concept)
        paths = []
        for root in reached.keys() & self.segment_at.keys():
            path = [root]
            while (child := reached[path[-1]]) is not None:
                path.append(child)
            paths.append(tuple(reversed(path)))
        return sorted(paths, key=lambda path: (len(path), self.segment_at[path[-1]].position, path[-1]))
