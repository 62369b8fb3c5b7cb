"""An ontology, or a part of one, as plain records. Tasks and concepts are named by URI, segments by slug."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import quote

from ontology.labels import fold

NAMESPACE = "urn:ontour:"


class Kind(StrEnum):
    TASK = "task"
    CONCEPT = "concept"


class Origin(StrEnum):
    MODEL = "model-written"
    EXPERT = "expert"
    IMPORTED = "imported"
    QUESTIONNAIRE = "questionnaire"


class Judgement(StrEnum):
    UNJUDGED = "unjudged"
    MAKES_SENSE = "yes"
    DOES_NOT = "no"


class WordStatus(StrEnum):
    """Counted words rest on their origin alone; the other two record an expert's decision."""

    COUNTED = "counted"
    APPROVED = "approved"
    BLOCKED = "blocked"


def uri_for(kind: str, name: str) -> str:
    """The URI that a task or concept gets from its first name, as in urn:ontour:task:look-for."""
    return f"{NAMESPACE}{kind}:{quote(fold(name).replace(' ', '-'), safe='')}"


class LabelRecord(NamedTuple):
    text: str
    language: str = "en"
    preferred: bool = False


class LinkRecord(NamedTuple):
    url: str
    title: str = ""


class TargetRecord(NamedTuple):
    """Places of a kind; with a feature, only those that have the word: ("shop", "category", "books")."""

    kind: str
    feature: str = ""
    word: str = ""


class ActionKey(NamedTuple):
    task: str
    concept: str


@dataclass(slots=True)
class TermRecord:
    """A task or a concept. Here and below, None means not stated, which a merge leaves alone."""

    uri: str
    labels: list[LabelRecord] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    targets: list[TargetRecord] = field(default_factory=list)
    retired: bool | None = None
    origin: str | None = None
    # A merge adds to the stored lists, unless the record is complete, as in an export: then it replaces them.
    complete: bool = field(default=False, compare=False)


@dataclass(slots=True)
class SegmentRecord:
    """Its name is the label of its root concept."""

    slug: str
    root: str
    position: int | None = None


@dataclass(slots=True)
class ActionRecord:
    task: str
    concept: str
    judgement: str | None = None
    achieved_by: list[ActionKey] = field(default_factory=list)
    links: list[LinkRecord] = field(default_factory=list)
    targets: list[TargetRecord] = field(default_factory=list)
    judged_by: str | None = None
    judged_at: datetime | None = None
    retired: bool | None = None
    origin: str | None = None
    complete: bool = field(default=False, compare=False)

    @property
    def key(self) -> ActionKey:
        return ActionKey(self.task, self.concept)


@dataclass(slots=True)
class WordRecord:
    segment: str
    text: str
    language: str = "en"
    status: str | None = None
    support: int | None = None
    origin: str | None = None


@dataclass(slots=True)
class Ontology:
    tasks: list[TermRecord] = field(default_factory=list)
    concepts: list[TermRecord] = field(default_factory=list)
    segments: list[SegmentRecord] = field(default_factory=list)
    actions: list[ActionRecord] = field(default_factory=list)
    words: list[WordRecord] = field(default_factory=list)


class OntologyError(ValueError):
    """Refused input or a refused edit. The message is for the expert."""
