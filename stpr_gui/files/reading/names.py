"""Cells as names of classes and columns, both read and written."""

import math
import re
import unicodedata

from .amounts import amount_in
from .numerals import is_number, parse_number

MAX_NAME_LENGTH = 80
MISSING = {"", "?", "-", "–", ".", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>"}
MISSING |= {"#N/A", "#VALUE!", "#DIV/0!"}  # a spreadsheet's errors


def clean_name(cell: str) -> str:
    """One line of printable text."""
    line = " ".join(unicodedata.normalize("NFC", cell).split())
    printable = "".join(letter for letter in line if letter.isprintable() or letter in "\u200c\u200d")
    return printable.strip()[:MAX_NAME_LENGTH]


def name_in(cell: str) -> str:
    """A leading apostrophe marks text, as in a spreadsheet; matching ones are quotation marks."""
    name = clean_name(cell)
    if len(name) > 2 and name[0] == name[-1] == "'" != name[1]:
        return name[1:-1]
    return name.removeprefix("'")


def label_in(cell: str) -> str | None:
    """The class that a cell names, or None. 1, +1 and 1.000e+00 are one class; 1%, $1 and (1) keep their spelling."""
    name = clean_name(cell)
    if name in MISSING:
        return None
    is_text = name.startswith("'") or name.endswith("%") or amount_in(name).number != name
    value = math.nan if is_text else parse_number(name)
    return str(int(value)) if value.is_integer() and abs(value) < 1e15 else name_in(name) or None


def as_cell(name: str, is_header: bool = False) -> str:
    """`name` written so that it is read back as that text, and never run by a spreadsheet as a formula."""
    harmless = name[:1] not in "=+-@#'" or re.fullmatch(r"-\d+", name)
    hides_header = is_header and (is_number(name) or name.startswith(("%", "//")))  # as data, or as a comment
    if harmless and label_in(name) == name[:MAX_NAME_LENGTH].rstrip() and not hides_header:
        return name
    return f"'{name}'" if name.endswith("'") and not name.startswith("'") else f"'{name}"
