"""Where an action leads: to places, and to links."""

from itertools import islice
from typing import NamedTuple

from ontology.records import LinkRecord, TargetRecord
from ontology.text.graph import ActionEntry, Graph

MOST_DESCENDANTS = 200


class Leads(NamedTuple):
    """Any one of the targets will do."""

    targets: tuple[TargetRecord, ...] = ()
    links: tuple[LinkRecord, ...] = ()


def usual_action(graph: Graph, concept: int) -> ActionEntry | None:
    """What people do with a thing when they do not say: an action on it, or on a broader concept."""

    def rank(action: ActionEntry) -> tuple[bool, bool, str]:
        # An action that overrides the concept's own places is an exception, like borrowing a book.
        exception = bool(action.targets) == bool(graph.terms[action.concept].targets)
        return not action.achieved_by, exception, graph.terms[action.task].name()

    for step in graph.above(concept):
        found = [action for action in graph.actions_on.get(step, {}).values() if graph.usable(action)]
        if step in graph.segment_at:
            # The grid's cells are too broad to stand for one thing in a segment.
            found = [action for action in found if action.achieved_by and step == concept]
        if found:
            return min(found, key=rank)
    return None


def _upwards(graph: Graph, task: int, concept: int) -> tuple[Leads, bool]:
    """The nearest leads, and whether an action with this task gave them."""
    places: tuple[TargetRecord, ...] = ()
    for step in graph.above(concept):
        action = graph.action(task, step)
        if action and action.sensible and (action.targets or action.links):
            # "Buy drinks" means shops, so of the places for wine it takes the shops and leaves the bars.
            kinds = {target.kind for target in action.targets}
            narrower = tuple(target for target in places if not kinds or target.kind in kinds)
            return Leads(narrower or action.targets or graph.terms[step].targets, action.links), True
        places = places or graph.terms[step].targets
    return Leads(places), False


def _downwards(graph: Graph, concept: int) -> Leads:
    targets: dict[TargetRecord, None] = {}
    queue = [concept]
    for step in islice(queue, MOST_DESCENDANTS):
        if own := graph.terms[step].targets:
            targets |= dict.fromkeys(own)
        else:
            queue += sorted(islice(graph.children.get(step, ()), MOST_DESCENDANTS))
    return Leads(tuple(targets))


def leads(graph: Graph, task: int, concept: int) -> Leads:
    """The action's own; else the concept's or the nearest ancestor's; else the descendants'."""
    if concept not in graph.terms:
        return Leads()
    found, by_task = _upwards(graph, task, concept)
    if not by_task and not graph.terms[concept].targets and (usual := usual_action(graph, concept)):
        found = _upwards(graph, usual.task, concept)[0]
    return found if any(found) else _downwards(graph, concept)
