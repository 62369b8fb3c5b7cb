"""New actions, and where actions and concepts lead."""

from django.utils.translation import gettext as _

from ontology.editing.journal import Journal
from ontology.editing.judging import signed, verdict_of
from ontology.editing.placing import Node, attach, refuse_retired
from ontology.models import Action, Link, PlaceTarget, Term
from ontology.records import Judgement, OntologyError


def sensible_action(journal: Journal, task: Term, concept: Term) -> Action:
    """The action, made if need be. Using an unjudged one says that it makes sense."""
    refuse_retired(task, concept)
    values = signed(journal, Judgement.MAKES_SENSE)
    if not (action := Action.objects.filter(task=task.pk, concept=concept.pk).first()):
        action = journal.add(Action(task_id=task.pk, concept_id=concept.pk, **values))
    elif verdict_of(action) == Judgement.UNJUDGED:
        journal.change(action, **values)
    elif action.judgement == Judgement.DOES_NOT:
        raise OntologyError(
            _("“%(name)s” is judged not to make sense. Change that first.") % {"name": action}
        )
    journal.say(_("Added the action “%(name)s”"), name=action)
    return action


def add_way(journal: Journal, action: Action, *, task: Term, concept: Term) -> None:
    attach(journal, sensible_action(journal, task, concept), action)


def add_link(journal: Journal, action: Action, *, url: str, title: str) -> None:
    refuse_retired(action)
    if known := action.links.filter(url=url).first():
        if known.title == title:
            return
        raise OntologyError(
            _("That address is already here, as “%(name)s”. Remove it first.") % {"name": known}
        )
    journal.add(Link(action=action, url=url, title=title))
    journal.say(_("Linked “%(name)s” to %(url)s"), name=action, url=url)


def remove_link(journal: Journal, action: Action, *, row: int) -> None:
    for link in action.links.filter(pk=row):
        journal.remove(link)
        journal.say(_("Removed the link %(url)s from “%(name)s”"), name=action, url=link.url)


def _owner(node: Node) -> dict[str, int]:
    return {"concept_id" if isinstance(node, Term) else "action_id": node.pk}


def add_target(journal: Journal, node: Node, *, kind: str, feature: str, word: str) -> None:
    refuse_retired(node)
    values = {"kind": kind, "feature": feature, "word": word, **_owner(node)}
    if not PlaceTarget.objects.filter(**values).exists():
        target = journal.add(PlaceTarget(**values))
        journal.say(_("Let “%(name)s” lead to places: %(target)s"), name=node, target=target)


def remove_target(journal: Journal, node: Node, *, row: int) -> None:
    for target in PlaceTarget.objects.filter(pk=row, **_owner(node)):
        journal.remove(target)
        journal.say(_("Stopped “%(name)s” leading to places: %(target)s"), name=node, target=target)
