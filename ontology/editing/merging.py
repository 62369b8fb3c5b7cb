"""Making one of two. The one that goes is retired rather than deleted, so that its URI stays known."""

from typing import Any

from django.utils.translation import gettext as _

from ontology.editing.journal import Journal
from ontology.editing.judging import verdict_of
from ontology.editing.naming import add_labels
from ontology.editing.placing import Node, hand_over_edges, refuse_retired
from ontology.models import Action, Segment, Term
from ontology.records import Judgement, Kind


def merge(journal: Journal, node: Any, heir: Any) -> None:
    """Where the two disagree, the heir's name and judgements stand."""
    refuse_retired(node, heir)
    journal.say(_("Merged “%(name)s” into “%(heir)s”"), name=node, heir=heir)
    if isinstance(node, Term):
        _merge_terms(journal, node, heir)
    else:
        _merge_actions(journal, node, heir)


def _merge_terms(journal: Journal, term: Term, heir: Term) -> None:
    _absorb(journal, term, heir)
    add_labels(journal, heir, term.labels.values_list("text", "language", "preferred"))
    _hand_over(journal, "concept_id", term, heir, "targets", "kind", "feature", "word")
    side, other = ("task_id", "concept_id") if term.kind == Kind.TASK else ("concept_id", "task_id")
    twins = {getattr(action, other): action for action in Action.objects.filter(**{side: heir.pk})}
    for action in Action.objects.filter(retired=False, **{side: term.pk}):
        if twin := twins.get(getattr(action, other)):
            _merge_actions(journal, action, twin)
        else:
            journal.change(action, **{side: heir.pk})
    if segment := Segment.objects.filter(root=term.pk).first():
        if kept := Segment.objects.filter(root=heir.pk).first():
            _hand_over(journal, "segment_id", segment, kept, "words", "language", "text")
        else:
            journal.change(segment, root_id=heir.pk)


def _merge_actions(journal: Journal, action: Action, heir: Action) -> None:
    if verdict_of(heir) == Judgement.UNJUDGED:
        columns = ("judgement", "judged_by", "judged_at", "origin", "retired")
        journal.change(heir, **{name: getattr(action, name) for name in columns})
    _absorb(journal, action, heir)
    _hand_over(journal, "action_id", action, heir, "links", "url")
    _hand_over(journal, "action_id", action, heir, "targets", "kind", "feature", "word")


def _absorb(journal: Journal, node: Node, heir: Node) -> None:
    hand_over_edges(journal, node, heir)
    journal.change(node, retired=True)


def _hand_over(journal: Journal, column: str, owner: Any, heir: Any, relation: str, *identity: str) -> None:
    """Give the heir those of the owner's rows that it has no equal of."""
    known = set(getattr(heir, relation).values_list(*identity))
    rows = getattr(owner, relation).all()
    new = [row for row in rows if tuple(getattr(row, name) for name in identity) not in known]
    journal.change(*new, **{column: heir.pk})
