"""The trees of concepts, tasks and actions, a level at a time."""

from collections import Counter
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from ontology.admin.fields import number
from ontology.hierarchy import Edges, parents_above
from ontology.labels import tidy
from ontology.models import AchievedBy, Action, Broader, Concept, Segment, Task

PAGE = 200
SUGGESTED = 12


@dataclass(frozen=True)
class Tree:
    name: str
    title: Any
    model: Any
    edges: Edges

    def rows(self) -> QuerySet:
        if self.model is Action:
            return Action.objects.select_related("task", "concept").order_by(
                "task__name", "concept__name", "pk"
            )
        return self.model.objects.order_by("name", "pk")

    def url(self, pk: int) -> str:
        return reverse(f"workbench:{self.name}", args=[pk])

    def children(self, pk: int) -> QuerySet:
        # Through the edges' index: sorting by name must not tempt the database to scan every name.
        return self.rows().filter(pk__in=self.edges.objects.filter(parent=pk).values("child"))

    def parentless(self) -> QuerySet:
        above = self.edges.objects.filter(child=OuterRef("pk"), parent__retired=False)
        return self.rows().filter(~Exists(above), retired=False)

    def top(self) -> QuerySet:
        """The first level. For concepts it is the segments, which stay few as the concepts grow."""
        if self.model is Concept:
            return (
                self.rows()
                .filter(pk__in=Segment.objects.values("root"), retired=False)
                .order_by("segment__position", "pk")
            )
        if self.model is Action:
            return self.parentless().filter(pk__in=AchievedBy.objects.values("parent"))
        return self.parentless()

    def rest(self) -> QuerySet:
        """What the first level does not lead to, without the plain cells of the grid."""
        if self.model is Concept:
            return self.parentless().filter(segment=None)
        plain = Q(concept__segment__isnull=False, links=None, targets=None)
        return self.parentless().filter(~plain, child_edges=None).distinct()

    def search(self, text: str) -> QuerySet:
        if self.model is not Action:
            return self.rows().filter(pk__in=self.model.objects.search(text))
        words = text.replace("+", " ").split()[:8]
        found = Q(task__in=Task.objects.search(text)) | Q(concept__in=Concept.objects.search(text))
        for cut in range(1, len(words)):
            verb, noun = " ".join(words[:cut]), " ".join(words[cut:])
            found |= Q(task__in=Task.objects.search(verb), concept__in=Concept.objects.search(noun))
        return self.rows().filter(found)

    def path_to(self, pk: int) -> list[int]:
        """One line of ancestors, from the top down."""
        above, path = parents_above([pk], self.edges), [pk]
        while path[-1] in above:
            path.append(above[path[-1]][0])
        return path[:0:-1]


CONCEPTS = Tree("concepts", _("Concepts"), Concept, Broader)
TASKS = Tree("tasks", _("Tasks"), Task, Broader)
ACTIONS = Tree("actions", _("Actions"), Action, AchievedBy)
TREES = {tree.name: tree for tree in (CONCEPTS, TASKS, ACTIONS)}


def level_of(tree: Tree, query: dict[str, str]) -> dict[str, Any]:
    """A page of nodes: the hits for `q`; those `under` an id, "rest" or "retired"; or the first level."""
    text, under, skip = tidy(query.get("q", "")), query.get("under", ""), number(query.get("skip"))
    if text:
        rows = tree.search(text)
    elif under == "retired":
        rows = tree.rows().filter(retired=True)
    elif under == "rest" and tree is not TASKS:
        rows = tree.rest()
    else:
        rows = tree.children(number(under)).filter(retired=False) if under else tree.top()
    below = tree.edges.objects.filter(parent=OuterRef("pk"), child__retired=False)
    nodes = list(rows.annotate(opens=Exists(below))[skip : skip + PAGE + 1])
    if text and tree is not ACTIONS:
        above = _first_parents(nodes)
        for node in nodes:
            node.where = above.get(node.pk)
    more = urlencode({"q": text, "under": under, "skip": skip + PAGE}) if len(nodes) > PAGE else ""
    return {
        "tree": tree,
        "base": reverse(f"workbench:{tree.name}"),
        "nodes": nodes[:PAGE],
        "under": number(under) or "",
        "more": more,
        "first": not (text or under or more),
    }


def _first_parents(terms: list[Any]) -> dict[int, str]:
    return dict(Broader.objects.filter(child__in=terms).order_by("-pk").values_list("child", "parent__name"))


def level(request: HttpRequest, tree: Tree) -> HttpResponse:
    return render(request, "admin/ontology/_level.html", {"level": level_of(tree, request.GET.dict())})


def suggest(request: HttpRequest, tree: Tree) -> HttpResponse:
    """What a picker offers, as pairs of a value and a hint."""
    text = tidy(request.GET.get("q", ""))
    terms = list(tree.search(text).filter(retired=False)[:SUGGESTED]) if text and tree is not ACTIONS else []
    above, names = _first_parents(terms), Counter(term.name.casefold() for term in terms)
    options = [
        (term.name if names[term.name.casefold()] == 1 else f"{term} #{term.pk}", above.get(term.pk, ""))
        for term in terms
    ]
    return JsonResponse({"options": options})
