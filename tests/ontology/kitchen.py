"""A small ontology that uses every field, with text that is awkward in files."""

from datetime import UTC, datetime

from ontology.models import Concept
from ontology.records import (
    ActionKey,
    ActionRecord,
    LabelRecord,
    LinkRecord,
    Ontology,
    SegmentRecord,
    TargetRecord,
    TermRecord,
    WordRecord,
)


def term(name, *parents, labels=(), **rest):
    named = [LabelRecord(name, "en", True), *labels]
    return TermRecord(f"urn:x:{name.lower()}", named, [f"urn:x:{one.lower()}" for one in parents], **rest)


def concept(name):
    return Concept.objects.get(name=name)


def parents_of(name):
    return sorted(parent.name for parent in concept(name).parents.all())


def kitchen():
    soup_labels = [
        LabelRecord("leves", "hu", True),
        LabelRecord("broth, clear; hot"),
        LabelRecord("スープ", "ja"),
    ]
    return Ontology(
        tasks=[term("eat", labels=[LabelRecord("tuck into")]), term("order", "eat", origin="expert")],
        concepts=[
            term("Dish", targets=[TargetRecord("eat")]),
            term("Starter", "Dish"),
            term("Soup", "Starter", labels=soup_labels, targets=[TargetRecord("eat", "cuisine", "soup")]),
            TermRecord("https://example.org/ż#1", [LabelRecord("=Żurek | a\\b", "pl", True)], ["urn:x:soup"]),
            TermRecord("urn:x:other-soup", [LabelRecord("soup", "en-gb", True)], retired=True),
            TermRecord(
                "urn:x:mix", [LabelRecord("a + b", "en", True)], ["https://example.org/ż#1", "urn:x:dish"]
            ),
        ],
        segments=[SegmentRecord("food", "urn:x:dish", 3)],
        actions=[
            ActionRecord(
                "urn:x:eat",
                "urn:x:dish",
                "yes",
                [ActionKey("urn:x:order", "urn:x:soup"), ActionKey("urn:x:order", "urn:x:mix")],
                judged_by="@curator",
                judged_at=datetime(2026, 5, 31, 14, 30, 0, 250, UTC),
            ),
            ActionRecord(
                "urn:x:order",
                "urn:x:soup",
                "no",
                links=[
                    LinkRecord("https://example.org/?a=1;b=2", "Soup; <hot>"),
                    LinkRecord("http://example.org"),
                ],
                targets=[TargetRecord("shop", "category", "deli")],
            ),
            ActionRecord("urn:x:order", "urn:x:mix", retired=True),
        ],
        words=[
            WordRecord("food", "spoon", "en", "approved", 4, "questionnaire"),
            WordRecord("food", "1,000 calories", status="blocked"),
            WordRecord("food", "味噌", "ja"),
        ],
    )
