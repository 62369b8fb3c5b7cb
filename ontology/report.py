"""What an import did, or would do."""

from dataclasses import dataclass, field, fields
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ontology.checking import name_of
from ontology.merging import Keyed

EXAMPLES = 10
PARTS = {
    "tasks": gettext_lazy("Tasks"),
    "concepts": gettext_lazy("Concepts"),
    "segments": gettext_lazy("Segments"),
    "actions": gettext_lazy("Actions"),
    "words": gettext_lazy("Words"),
}
OUTCOMES = {
    "created": gettext_lazy("created"),
    "updated": gettext_lazy("updated"),
    "unchanged": gettext_lazy("unchanged"),
    "removed": gettext_lazy("removed"),
}


@dataclass
class Report:
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    # Records about something that an earlier record of the same import was about.
    merged: int = 0
    # Statements that could not be used; the notes say which.
    skipped: int = 0
    dry_run: bool = False
    # By part and outcome, as in counts["concepts"]["created"].
    counts: dict[str, dict[str, int]] = field(default_factory=dict)
    # By outcome, a few names from each part.
    examples: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def changes(self) -> int:
        return self.created + self.updated + self.removed

    def count(self, part: str, key: Any, before: Keyed, after: Keyed) -> str:
        old, new = getattr(before, part).get(key), getattr(after, part).get(key)
        outcome = "unchanged" if old == new else "updated" if old and new else "created" if new else "removed"
        setattr(self, outcome, getattr(self, outcome) + 1)
        if part not in self.counts:
            self.counts[part] = dict.fromkeys(OUTCOMES, 0)
        self.counts[part][outcome] += 1
        if outcome != "unchanged" and self.counts[part][outcome] <= EXAMPLES:
            name = name_of(part, key, after if new else before)
            if old and new:
                names = [one.name for one in fields(old) if getattr(old, one.name) != getattr(new, one.name)]
                name += f" [{', '.join(names).replace('_', ' ')}]"
            self.examples.setdefault(outcome, []).append(name)
        return outcome

    def lines(self) -> list[str]:
        """The report in sentences."""
        lines = [
            f"{PARTS[part]}: " + ", ".join(f"{n:,} {OUTCOMES[name]}" for name, n in counts.items() if n) + "."
            for part, counts in self.counts.items()
        ]
        lines += [
            _("Among those %(outcome)s: %(names)s.") % {"outcome": OUTCOMES[name], "names": "; ".join(names)}
            for name, names in self.examples.items()
        ]
        return lines + self.notes
