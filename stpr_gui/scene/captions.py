"""A caption's text: lines, lists that start with “- ”, and formulas between dollar signs."""

import re

#: As in Pandoc, so that “$5 or $10” is no formula. A backslash makes a dollar sign plain.
_FORMULA = re.compile(r"(?<!\\)\$(?=\S)([^$]*[^\s$\\])\$(?!\d)")
_BULLET = re.compile(r"^(\\?)- ", re.MULTILINE)

#: Not printable, but part of the spelling.
_JOINERS = "\u00a0\u200c\u200d"


def _printable(letter: str) -> str:
    if letter.isprintable() or letter in _JOINERS:
        return letter
    return " " if letter.isspace() else ""


def clean_paragraphs(text: str) -> str:
    """Printable text, with its line breaks."""
    return "\n".join("".join(map(_printable, line)) for line in text.splitlines())


def as_plain_text(text: str) -> str:
    """The caption that shows just this text."""
    return _BULLET.sub(r"\\- ", text.replace("$", r"\$"))


def pieces(line: str) -> list[tuple[str, bool]]:
    """Each with whether it is a formula, which comes without its dollar signs."""
    parts = _FORMULA.split(line)
    return [(part, True) if i % 2 else (part.replace(r"\$", "$"), False) for i, part in enumerate(parts) if part]


def paragraphs(text: str) -> list[tuple[str, str]]:
    """Each line's bullet or number, if it is an item of a list, and the rest of it."""
    found = []
    for line in text.split("\n") if text else ():
        item = re.match(r"(-|\d\d?\.) (.*)", line)
        found.append((item[1].replace("-", "•"), item[2]) if item else ("", _BULLET.sub("- ", line)))
    return found
