"""What every import reports, in words and as JSON."""

from dataclasses import dataclass, field
from typing import Any

from recommender.importers.formats.records import Problem

PROBLEMS_SHOWN = 20


@dataclass
class BaseReport:
    """Each record read is created, updated, unchanged, merged into another, or skipped."""

    created: int = 0
    updated: int = 0
    unchanged: int = 0
    merged: int = 0
    skipped: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    dry_run: bool = False

    def counts(self, *also: str) -> str:
        names = ("created", "updated", "unchanged", "merged", "skipped", *also)
        return ", ".join(f"{getattr(self, name):,} {name}" for name in names)

    def remarks(self) -> list[str]:
        """The lines that follow the counts."""
        problems = sorted(self.problems, key=lambda problem: not problem.skipped)
        lines = [f"{'Skipped' if one.skipped else 'Note on'} {one}." for one in problems[:PROBLEMS_SHOWN]]
        if (more := len(problems) - PROBLEMS_SHOWN) > 0:
            lines.append(f"And {more:,} more, which --json lists.")
        return [*lines, *self.notes, *["This was a dry run; nothing was changed."] * self.dry_run]

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"problems": [problem._asdict() for problem in self.problems]}
