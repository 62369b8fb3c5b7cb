"""Finding a loop in a hierarchy."""

from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from ontology.records import OntologyError

Node = TypeVar("Node", bound=Hashable)
SHOWN = 12


class LoopError(OntologyError):
    def __init__(self, message: str, names: Sequence[str]) -> None:
        self.names = list(names)
        shown = names if len(names) <= SHOWN else [*names[: SHOWN - 2], "…", *names[-2:]]
        super().__init__(message % {"loop": " → ".join(shown)})


def find_loop(parents: Mapping[Node, Iterable[Node]], changed: Container[Node] = ()) -> list[Node]:
    """A loop, from child to parent and back to its first node (a changed one, if it has any); else empty."""
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        ring = error.args[1][:0:-1]
        first = next((index for index, node in enumerate(ring) if node in changed), 0)
        return ring[first:] + ring[: first + 1]
    return []
