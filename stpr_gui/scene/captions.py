"""A caption's text."""

#: Not printable, but part of the spelling.
_JOINERS = "\u00a0\u200c\u200d"


def _printable(letter: str) -> str:
    if letter.isprintable() or letter in _JOINERS:
        return letter
    return " " if letter.isspace() else ""


def clean_paragraphs(text: str) -> str:
    """Printable text, with its line breaks."""
    return "\n".join("".join(map(_printable, line)) for line in text.splitlines())
