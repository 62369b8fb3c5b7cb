"""Keeping a spreadsheet from running text as a formula: an apostrophe goes before it, and comes off again."""

import re

# Text that merely looks escaped is escaped too, so that it reads back as it was.
FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@＝＋－＠])")


def escape(text: str) -> str:
    return "'" + text if FORMULA.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text, 1) else text
