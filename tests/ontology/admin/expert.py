"""Using the workbench as an expert's browser does."""

from uuid import uuid4

from django.contrib.auth.models import User
from django.test import Client

from ontology import store
from ontology.admin.access import experts
from ontology.editing.models import Edit
from ontology.models import Action, Term
from ontology.records import (
    ActionKey,
    ActionRecord,
    LabelRecord,
    LinkRecord,
    Ontology,
    SegmentRecord,
    TargetRecord,
    WordRecord,
)
from tests.ontology.kitchen import term

ROOT = "/admin/ontology/"


def install_menu():
    """Dish > Starter > Soup and Dish > Salad; Drink > Tea; the tasks buy, cook and eat."""
    order = ActionKey("urn:x:buy", "urn:x:soup")
    menu = Ontology(
        tasks=[term("buy", labels=[LabelRecord("purchase")]), term("cook"), term("eat")],
        concepts=[
            term("Dish"),
            term("Starter", "Dish"),
            term("Soup", "Starter", labels=[LabelRecord("leves", "hu", True)]),
            term("Salad", "Dish", targets=[TargetRecord("eat")]),
            term("Drink"),
            term("Tea", "Drink"),
        ],
        segments=[SegmentRecord("dish", "urn:x:dish", 1), SegmentRecord("drink", "urn:x:drink", 2)],
        actions=[
            ActionRecord("urn:x:eat", "urn:x:dish", "yes", [order]),
            ActionRecord(*order, "yes", links=[LinkRecord("https://example.org/soup", "Soups")]),
        ],
        words=[WordRecord("dish", "spoon", support=4, origin="questionnaire"), WordRecord("drink", "cup")],
    )
    store.clear()
    store.merge(menu)


def pk(name):
    if " + " in name:
        task, concept = name.split(" + ")
        return Action.objects.get(task__name=task, concept__name=concept).pk
    return Term.objects.get(name=name).pk


def page_of(name):
    kind = "action" if " + " in name else Term.objects.get(name=name).kind
    return f"{ROOT}{kind}s/{pk(name)}/"


def verdicts():
    return {str(action): action.judgement for action in Action.objects.filter(retired=False)}


def step(verdict, *cells):
    """Cells are (task, segment, the verdict seen)."""
    return {"key": uuid4().hex, "verdict": verdict, "cells": [[pk(t), pk(s), was] for t, s, was in cells]}


class Expert(Client):
    def __init__(self, name):
        super().__init__()
        self.user = User.objects.create(username=name, is_staff=True)
        self.user.groups.add(experts())
        self.force_login(self.user)

    def do(self, where, do, **fields):
        """Send one of a page's forms. Gives the refusal, or "" if there was none."""
        url = where if where.startswith("/") else page_of(where)
        self.last = self.post(url, {"do": do, "language": "en"} | fields)
        if self.last.status_code == 302:
            return ""
        return " ".join(error for errors in self.last.context["refused"].errors.values() for error in errors)

    def revert(self, edit=None):
        """By default the latest. Gives the message."""
        response = self.post(f"{ROOT}history/{(edit or Edit.objects.first()).pk}/revert/", follow=True)
        return str(list(response.context["messages"])[-1])

    def judge(self, *steps):
        return self.post(f"{ROOT}cells/", {"steps": steps}, "application/json").json()["results"]
