"""Where a task, a concept or an action stands in its hierarchy."""

from typing import Any

from django.utils.translation import gettext as _

from ontology.editing.journal import Journal, Stale, last_author, listed
from ontology.hierarchy import Edges, descendants, refuse_loop
from ontology.models import AchievedBy, Action, Broader, Term
from ontology.records import OntologyError

Node = Term | Action


def edges_of(node: Node) -> Edges:
    return Broader if isinstance(node, Term) else AchievedBy


def subject_of(node: Node) -> str:
    return f"{'terms' if isinstance(node, Term) else 'actions'}:{node.pk}"


def parents_of(node: Node) -> list[Any]:
    if isinstance(node, Term):
        return list(node.parents.order_by("name"))
    return list(node.achieves.select_related("task", "concept").order_by("pk"))


def refuse_retired(*nodes: Node) -> None:
    for node in nodes:
        if node.retired:
            raise Stale(_("“%(name)s” has been retired or merged. Bring it back first.") % {"name": node})


def link(journal: Journal, edges: Edges, child: int, parent: int) -> None:
    if not edges.objects.filter(child=child, parent=parent).exists():
        refuse_loop(child, [parent], edges)
        journal.add(edges(child_id=child, parent_id=parent))


def attach(journal: Journal, node: Node, parent: Node) -> None:
    """Give it one more parent."""
    refuse_retired(node, parent)
    link(journal, edges_of(node), node.pk, parent.pk)
    journal.say(_("Put “%(name)s” under “%(parent)s”"), name=node, parent=parent)


def move(journal: Journal, node: Node, parent: Node, *, leaving: int | None) -> None:
    """Swap one parent for another. `leaving` is None if the expert saw it without a parent."""
    parents = {one.pk: one for one in parents_of(node)}
    if leaving not in parents and (leaving or any(not one.retired for one in parents.values())):
        if parent.pk in parents:
            return
        raise Stale(
            _("Not moved: %(author)s has just moved “%(name)s”. It is now under: %(parents)s.")
            % {
                "author": last_author(subject=subject_of(node)),
                "name": node,
                "parents": listed(list(parents.values())) or _("nothing"),
            }
        )
    attach(journal, node, parent)
    if leaving and leaving != parent.pk:
        journal.remove(*node.parent_edges.filter(parent=leaving))
        journal.say(
            _("Moved “%(name)s” from “%(old)s” to “%(new)s”"), name=node, old=parents[leaving], new=parent
        )


def detach(journal: Journal, node: Node, *, row: int) -> None:
    for edge in node.parent_edges.filter(parent=row):
        journal.say(_("Took “%(name)s” out of “%(parent)s”"), name=node, parent=edge.parent)
        journal.remove(edge)


def retire(journal: Journal, node: Node) -> None:
    """Stop using it. What is under it moves up, if there is anything above."""
    if node.retired:
        return
    if above := list(node.parent_edges.filter(parent__retired=False).values_list("parent", flat=True)):
        for edge in node.child_edges.filter(child__retired=False):
            journal.remove(edge)
            for upper in above:
                link(journal, edges_of(node), edge.child_id, upper)
    journal.change(node, retired=True)
    journal.say(_("Retired “%(name)s”"), name=node)


def bring_back(journal: Journal, node: Node) -> None:
    journal.change(node, retired=False)
    journal.say(_("Brought back “%(name)s”"), name=node)


def hand_over_edges(journal: Journal, node: Node, heir: Node) -> None:
    """Give the heir this one's parents and children."""
    if node.pk == heir.pk:
        raise OntologyError(_("Choose something other than “%(name)s” itself.") % {"name": node})
    old: list[Any] = [*node.parent_edges.all(), *node.child_edges.all()]
    journal.remove(*old)
    # The heir cannot go under what is already under it.
    below = descendants([heir.pk], edges_of(node))
    for edge in old:
        child, parent = (heir.pk if pk == node.pk else pk for pk in (edge.child_id, edge.parent_id))
        if child != parent and parent not in below:
            link(journal, edges_of(node), child, parent)
