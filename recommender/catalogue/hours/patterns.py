"""Compose regular expressions that cannot backtrack without end."""

import re


def list_of(item: re.Pattern[str], separator: str) -> str:
    """One or more items, matched once and for all, and capturing nothing.

    Atomic groups are used because possessive repeats of groups are faulty in Python 3.11.
    """
    plain = re.sub(r"(?<!\\)\((?!\?)", "(?:", item.pattern)
    return f"(?>(?>{plain})(?:(?:{separator})(?>{plain}))*)"
