"""From the text of a value to its rules."""

from .grammar import parse
from .intent import mend
from .library import is_valid
from .rules import MAX_RULES, NotUnderstood, Rule, spell
from .spelling import respell

MAX_LENGTH = 1000


def read(text: str) -> tuple[Rule, ...] | None:
    if len(text) > MAX_LENGTH:
        return None
    try:
        rules = mend(parse(*respell(text)))
        # Only dates, weeks, comments and the like can be out of range; the rest is checked as it is read.
        unchecked = (rule for rule in rules if _is_unusual(rule))
        return rules if len(rules) <= MAX_RULES and all(is_valid(str(rule)) for rule in unchecked) else None
    except NotUnderstood:
        return None


def _is_unusual(rule: Rule) -> bool:
    return not rule.weekly or bool(rule.comment) or any(span.follows_sun for span in rule.spans)


def understand(text: str) -> str | None:
    """The value in strict syntax, or None when it is not understood."""
    rules = read(text)
    return spell(rules) if rules else None
