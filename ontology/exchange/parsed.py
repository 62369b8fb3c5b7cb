"""What a reader makes of a file, and the values that both kinds of file hold as text."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from django.utils.translation import gettext as _

from ontology.labels import fold
from ontology.records import Judgement, Ontology, OntologyError, TargetRecord

YES = {"yes", "y", "true", "1", "x", "✓"}
NO = {"no", "n", "false", "0"}


@dataclass
class Parsed:
    records: Ontology = field(default_factory=Ontology)
    skipped: int = 0
    notes: list[str] = field(default_factory=list)
    # The file is an export, so if it has no records that is no mistake.
    intended: bool = False

    def note(self, message: str, names: list[str]) -> None:
        """Add a note about these, if there are any; it names the first few."""
        if names:
            shown = ", ".join(name[:80] for name in names[:8]) + (", …" if len(names) > 8 else "")
            self.notes.append(f"{message} ({len(names):,}): {shown}.")


def flag(text: str) -> bool | None:
    if text and fold(text) not in YES | NO:
        raise OntologyError(_("“%s” is neither yes nor no.") % text[:80])
    return fold(text) in YES if text else None


def judgement(text: str) -> str | None:
    word = fold(text)
    if word in YES or word == "makes sense":
        return Judgement.MAKES_SENSE
    if word in NO or word in ("does not", "does not make sense"):
        return Judgement.DOES_NOT
    if word in ("", "?", Judgement.UNJUDGED):
        return Judgement.UNJUDGED if word else None
    raise OntologyError(_("“%s” is not a judgement. Write yes, no or unjudged.") % text[:80])


def count(text: str) -> int | None:
    digits = text.removesuffix(".0")
    if text and not (digits.isdecimal() and len(digits) < 10):
        raise OntologyError(_("“%s” is not a whole number of up to nine digits.") % text[:80])
    return int(digits) if text else None


def moment(text: str) -> datetime | None:
    if not text:
        return None
    try:
        time = datetime.fromisoformat(text)
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise OntologyError(_("“%s” is not a time such as 2026-05-31T14:30Z.") % text[:80]) from None


def target(text: str) -> TargetRecord:
    """From “shop” or “shop category=books”."""
    kind, _space, condition = text.strip().partition(" ")
    feature, _equals, word = condition.partition("=")
    return TargetRecord(kind, feature.strip(), word.strip())


def target_text(place: TargetRecord) -> str:
    return f"{place.kind} {place.feature}={place.word}" if place.feature else place.kind
