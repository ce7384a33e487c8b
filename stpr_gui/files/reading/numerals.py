"""Numbers in any common notation, cell by cell and column by column."""

import math
import re
from collections.abc import Sequence

import numpy as np

from ...algorithms.core.data import MAX_COORDINATE
from ...algorithms.core.numbers import Array
from ..disk import FileProblem
from .amounts import amount_in, has_currency

#: Dashes are minus signs, narrow spaces and apostrophes group digits, Fortran's D is e, and the invisible goes.
_PLAIN = str.maketrans("−–\u00a0\u202f\u2009’'D", "--     e", "\u200b\ufeff")
_PLAIN |= {0xFF00 + code - 0x20: code for code in b"+,-.0123456789"}  # as East Asian keyboards type them
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([ .,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
#: 1,234 and 1.234 are either a little over one or a little over a thousand.
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")


def _plain(cell: str) -> str:
    if _NUMBER.fullmatch(cell):
        return cell
    return amount_in(cell).number.translate(_PLAIN).strip().removesuffix("%").rstrip()


def parse_number(cell: str, decimal_mark: str = ".") -> float:
    """NaN if the cell is no number. `decimal_mark` matters only where the cell itself leaves that open."""
    cell = _plain(cell)
    either = _EITHER.fullmatch(cell)
    if either:
        return float(cell.replace(either[1], "." if either[1] == decimal_mark else ""))
    if _NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    grouped = _GROUPED.fullmatch(cell)
    if grouped:
        return float(cell.replace(grouped[1], "").replace(",", "."))
    return math.nan


def is_number(cell: str) -> bool:
    return not math.isnan(parse_number(cell))


def _decimal_marks(cells: Sequence[str]) -> set[str]:
    """The decimal marks that some of these cells prove to be in use."""
    marks = set()
    for cell in map(_plain, cells):
        if _EITHER.fullmatch(cell):
            continue
        grouped = _GROUPED.fullmatch(cell)
        if grouped:  # the mark is the one that does not separate the thousands
            marks |= set(cell) & set(".,") if grouped[1] == " " else set(".,") - {grouped[1]}
        elif _NUMBER.fullmatch(cell):
            marks |= set(cell) & set(".,")
    return marks


def _require_unambiguous(column: Sequence[str], lines: Array, marks: set[str], name: str) -> None:
    """With no sign of the decimal mark, 1.234 is as programs write it; but 1,234 and 1.234 € could be either."""
    for line, cell in zip(lines, column, strict=False):
        either = _EITHER.fullmatch(_plain(cell))
        if either and (marks or either[1] == "," or has_currency(cell)):
            raise FileProblem(
                f"In {name}, line {line}, “{cell.strip()}” may have a decimal mark or a thousands separator; "
                "save the numbers with decimal points and without separators."
            )


def parse_columns(
    columns: Sequence[Sequence[str]], texts: list[str], lines: Array, usual: str, name: str
) -> list[Array]:
    """Each column as numbers, with NaN for the rest. `texts` are the columns' cells, joined by line breaks.

    A cell such as 1,234 follows the other numbers of its column, then those of the file, then the `usual` mark.
    """
    has_commas = any("," in text for text in texts)
    if not has_commas and not any(map(has_currency, texts)):
        return [_parsed(column, text, ".") for column, text in zip(columns, texts, strict=True)]
    proven = [_decimal_marks(column[:2000]) or _decimal_marks(column[2000:20_000]) for column in columns]
    in_file = set().union(*proven) or set(usual if has_commas else "")
    result = []
    for column, text, own in zip(columns, texts, proven, strict=True):
        marks = own or in_file
        if len(marks) != 1:
            _require_unambiguous(column, lines, marks, name)
        result.append(_parsed(column, text, "," if marks == {","} else "."))
    return result


def _parsed(column: Sequence[str], text: str, decimal_mark: str) -> Array:
    try:  # nearly every file takes this path, which is twenty times as quick
        if "_" in text or (decimal_mark == "," and "." in text):
            raise ValueError
        cells = text.replace(",", ".").split("\n") if decimal_mark == "," else column
        values = np.fromiter(map(float, cells), float)
        if len(values) != len(column):
            raise ValueError
    except ValueError:
        known = {cell: parse_number(cell, decimal_mark) for cell in set(column)}
        values = np.fromiter(map(known.__getitem__, column), float)
    return np.where(np.abs(values) < MAX_COORDINATE, values, np.nan)


def typed_numbers(text: str) -> list[float]:
    """Parted by commas, semicolons or spaces; NaN for what is no number."""
    return [parse_number(part) for part in re.split(r"[,;\s]+", text.strip("()[] ")) if part]
