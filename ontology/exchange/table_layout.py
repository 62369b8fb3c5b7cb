"""The columns of an ontology table, and how a cell holds a list."""

import re
from collections.abc import Iterable

COLUMNS = [
    "type",
    "task",
    "concept",
    "parent",
    "synonyms",
    "language",
    "segment",
    "word",
    "judgement",
    "achieved_by",
    "places",
    "links",
    "status",
    "support",
    "position",
    "retired",
    "origin",
    "judged_by",
    "judged_at",
    "uri",
]
HEADINGS = {
    **{name: name for name in COLUMNS},
    **dict.fromkeys(["label", "name", "term", "preflabel", "pref_label", "preferred_label"], "label"),
    **dict.fromkeys(["concepts", "child", "domain", "domain_concept"], "concept"),
    **dict.fromkeys(["parents", "broader", "parent_concept", "broader_term"], "parent"),
    **dict.fromkeys(["synonym", "altlabel", "altlabels", "alt_label", "alt_labels"], "synonyms"),
    **dict.fromkeys(["judgment", "makes_sense"], "judgement"),
    **dict.fromkeys(["link", "url"], "links"),
    "tasks": "task",
    "verb": "task",
    "words": "word",
    "lang": "language",
    "place": "places",
    "is_achieved_by": "achieved_by",
}
# As in label@fi, “label (pt-BR)” and label_fi. Without a mark, only two letters are taken for a language.
TRANSLATED = re.compile(r"(\w+?)(?:_?[@(:]_?([a-z]{2,8}(?:_[a-z0-9]{1,8})*)\)?|_((?!id)[a-z]{2}))")
AND = " + "
SEPARATORS = ";|\n"
# Names hold commas too often for a comma to separate them; synonyms and words seldom do.
LOOSE_SEPARATORS = SEPARATORS + ",、，；"


def column_for(key: str) -> str | None:
    if key in HEADINGS:
        return HEADINGS[key]
    if len(key) < 80 and (match := TRANSLATED.fullmatch(key)):
        name, language = HEADINGS.get(match[1]), (match[2] or match[3]).replace("_", "-")
        if name in ("label", "concept", "task", "synonyms"):
            return f"{'synonyms' if name == 'synonyms' else 'label'}@{language}"
    return None


def join(entries: Iterable[str], separators: str = SEPARATORS) -> str:
    return "; ".join(re.sub(rf"[\\{separators}]", r"\\\g<0>", entry) for entry in entries)


def split(cell: str, separators: str = SEPARATORS) -> list[str]:
    entries = re.findall(rf"(?:\\.?|[^\\{separators}])+", cell)
    return [text for entry in entries if (text := re.sub(rf"\\([\\{separators}])", r"\1", entry).strip())]
