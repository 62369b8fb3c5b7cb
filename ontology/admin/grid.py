"""The combination grid: every task against every segment."""

import json
from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from ontology.admin.access import CHANGE
from ontology.admin.fields import MAX_ID, number
from ontology.editing.journal import recording
from ontology.editing.judging import Cell, actions_at, judge, verdict_of, who_judged
from ontology.editing.models import Edit
from ontology.editing.reverting import revert
from ontology.models import Action, Concept, Label, Segment, Task
from ontology.records import Judgement, OntologyError, Origin
from ontology.revisions import editing

# The script names a verdict by its key, and a segment by its root concept.
VERDICTS = {"y": Judgement.MAKES_SENSE.value, "n": Judgement.DOES_NOT.value, "u": Judgement.UNJUDGED.value}
LETTERS = {verdict: letter for letter, verdict in VERDICTS.items()}


def page(request: HttpRequest) -> HttpResponse:
    segments = dict(Segment.objects.filter(root__retired=False).values_list("root", "root__name"))
    tasks = sorted(Task.objects.live().values_list("pk", "name"), key=lambda task: task[1].casefold())
    actions = Action.objects.filter(concept__in=segments, retired=False)
    # A capital marks what a model wrote and no expert has checked.
    judged = {
        (task, root): LETTERS[verdict].upper() if origin == Origin.MODEL else LETTERS[verdict]
        for task, root, verdict, origin in actions.values_list("task", "concept", "judgement", "origin")
    }
    names = defaultdict(list)
    for task, text in Label.objects.filter(term__in=Task.objects.values("pk")).values_list("term", "text"):
        names[task].append(text)
    data = {
        "url": reverse("workbench:cells"),
        "cellUrl": reverse("workbench:cell"),
        "editable": request.user.has_perm(CHANGE),
        "segments": [{"id": pk, "label": name} for pk, name in segments.items()],
        "tasks": [
            {
                "id": pk,
                "label": name,
                "names": "\n".join(names[pk]),
                "verdicts": "".join(judged.get((pk, root), "u") for root in segments),
            }
            for pk, name in tasks
        ],
        "text": {
            "y": _("Makes sense"),
            "n": _("Doesn’t"),
            "u": _("Unjudged"),
            "byModel": _("model-written"),
            "question": _("Does “{task}” + “{segment}” make sense?"),
            "judged": _("{judged} of {total} judged"),
            "saving": _("Saving…"),
            "failed": _("Not saved yet: {count}. Keep this page open; it is trying again."),
            "nothing": _("Nothing to change there. To overwrite judged cells, tick “Judged cells too”."),
            "noUndo": _("Nothing more to undo here. Older changes are in History."),
            "allJudged": _("Everything shown is judged."),
        },
    }
    context = {"section": "grid", "data": data, "total": len(tasks) * len(segments)}
    return render(request, "admin/ontology/grid.html", context)


def _asked(request: HttpRequest) -> Action | None:
    cell = number(request.GET.get("task")), number(request.GET.get("segment"))
    return actions_at([cell]).get(cell)


def open_cell(request: HttpRequest) -> HttpResponse:
    if action := _asked(request):
        return redirect("workbench:actions", action.pk)
    return redirect("workbench:concepts", number(request.GET.get("segment")))


def cells(request: HttpRequest) -> HttpResponse:
    """GET says who judged a cell. POST takes steps in order, and answers each with its cells as they are."""
    if request.method != "POST":
        action = _asked(request)
        return JsonResponse({"judge": _("Judged: %s") % who_judged(action) if action else ""})
    try:
        steps = [_parse(step) for step in json.loads(request.body)["steps"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        return JsonResponse({"detail": _("The judgements could not be read. Reload the grid.")}, status=400)
    with editing():
        return JsonResponse({"results": [_take(request.user.get_username(), *step) for step in steps]})


def _parse(step: Any) -> tuple[str, dict[Cell, str], str, str]:
    seen = {(task, segment): VERDICTS[was] for task, segment, was in step["cells"]}
    undo = step["undo"] if "undo" in step else ""  # noqa: SIM401 - a step that is no object must raise TypeError
    keys = [step["key"], undo or "none"]
    if not all(type(key) is str and key.isalnum() and len(key) <= 40 for key in keys):
        raise ValueError
    if not all(type(pk) is int and 0 < pk <= MAX_ID for cell in seen for pk in cell):
        raise ValueError
    return step["key"], seen, "" if undo else VERDICTS[step["verdict"]], undo


def _take(author: str, key: str, seen: dict[Cell, str], verdict: str, undo: str) -> dict[str, Any]:
    clashes: list[dict[str, Any]] = []
    if not (edit := Edit.objects.filter(author=author, key=key).first()):
        try:
            with recording(author, key) as journal:
                if not undo:
                    _refuse_retired(seen)
                    clashes = [
                        {"task": task, "segment": segment, "message": str(error)}
                        for (task, segment), error in judge(journal, seen, verdict).items()
                    ]
                elif undone := Edit.objects.filter(author=author, key=undo).first():
                    revert(journal, undone)
            edit = journal.edit
        except OntologyError as error:
            clashes = [{"message": str(error)}]
    now = actions_at(seen)
    return {
        "message": _("Saved. %s") % edit.summary if edit and edit.pk else _("Nothing changed."),
        "cells": [[*cell, LETTERS[verdict_of(now.get(cell))]] for cell in seen],
        "clashes": clashes,
    }


def _refuse_retired(seen: dict[Cell, str]) -> None:
    for side, model in enumerate((Task, Concept)):
        ids = {cell[side] for cell in seen}
        if model.objects.live().filter(pk__in=ids).count() < len(ids):
            raise OntologyError(
                _("Not saved: a task or segment has been retired or merged. Reload the grid.")
            )
