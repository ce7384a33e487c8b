"""Finds the table in rows of cells: past titles and comments, with or without a header."""

from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_low
from typing import NamedTuple

import numpy as np

from ...algorithms.core.numbers import Array
from ..disk import FileProblem
from .amounts import screen_amounts
from .names import MISSING, clean_name, name_in
from .numerals import is_number, parse_columns
from .table import CLASS_HEADERS, Column, Row, Table, is_summary_name, require_room

#: The layout is judged by about so many cells.
SAMPLE_CELLS = 5_000


class NoTable(FileProblem):
    """There is no column of numbers."""


class _Top(NamedTuple):
    """How a table begins."""

    header: Row  #: empty if there is none
    start: int  #: the first row of data
    width: int  #: how many cells a row should have
    note: str = ""  #: if the first row could have been one of data


def _is_comment(row: Row) -> bool:
    """But “#3, 0.2, 0.8” is a row of data, or at least one to report."""
    first = row[0].strip()
    is_tag = first[1:2].isdigit() and any(map(is_number, row[1:]))
    return first.startswith(("#", "%", "//")) and first not in MISSING and not is_tag


def _uncommented(row: Row) -> Row:
    if not _is_comment(row):
        return row
    first = row[0].lstrip().lstrip("#%/ ")
    return [first, *row[1:]] if first else row[1:]


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    """Judged by a sample of the rows that have numbers at all."""
    every = len(rows) // int(np.clip(SAMPLE_CELLS // (len(rows[-1]) + 1 if rows else 1), 10, 150)) + 1
    sample = [[cell.strip() for cell in row] for row in rows[::every] if row and not _is_comment(row)]
    flags = [(row, [is_number(cell) for cell in row]) for row in sample]
    most = max((sum(numbers) for _, numbers in flags), default=0)
    flags = [(row, numbers) for row, numbers in flags if sum(numbers) >= min(max(most, 1), 2)]
    result = []
    for j in range(max((len(row) for row, _ in flags), default=0)):
        filled = [numbers[j] for row, numbers in flags if j < len(row) and row[j] not in MISSING]
        if 4 * len(filled) > len(flags) and 2 * sum(filled) > len(filled):
            result.append(j)
    return result


def numbers_in(row: Row, numeric: list[int]) -> int:
    """How many of the `numeric` columns have a number in this row."""
    return sum(j < len(row) and is_number(row[j]) for j in numeric)


def _header_of_words(rows: Sequence[Row], numeric: list[int], widths: list[int], row_names: bool) -> tuple[int, Row]:
    """Among the rows above the numbers, the last of those that name the most columns; (−1, []) if none does."""
    best: tuple[int, Row] = -1, []
    width, widest = median_low(widths), max(widths)
    for i, row in enumerate(rows):
        names = list(_uncommented(row))
        if len(names) == width - 1 and row_names:
            names.insert(0, "")
        named = [j for j in numeric if j < len(names) and names[j].strip() not in MISSING and not is_number(names[j])]
        filled = sum(bool(name.strip()) for name in names[:width])
        filled += sum(name.strip().lower() not in {"", *CLASS_HEADERS} for name in names[width:])
        is_remark = _is_comment(row) and all(" " in name.partition("(")[0].strip() for name in names)
        is_named = len(named) >= max(min(len(numeric), 2), len(numeric) - 1) and not is_remark
        if is_named and sum(bool(name.strip()) for name in best[1]) <= filled <= widest:
            best = i, names
    return best


def _is_marked_as_text(row: Row, numeric: list[int]) -> bool:
    """Whether every number in it has a leading apostrophe, as STPR writes the name of an axis."""
    return not numbers_in(["" if cell.lstrip().startswith("'") else cell for cell in row], numeric)


def _is_header_of_numbers(first: Row, others: Sequence[Row], numeric: list[int]) -> bool:
    """pandas names columns 0, 1…, papers (1), (2)…; and years may head columns beside a word such as “class”."""
    cells = [cell.strip() for cell in first]
    names_the_class = any(cell.lower() in CLASS_HEADERS and all(cell not in row for row in others) for cell in cells)
    is_as_in_a_paper = list(filter(is_number, cells)) == [f"({k + 1})" for k in range(len(numeric))]
    is_text = _is_marked_as_text(first, numeric) and not any(_is_marked_as_text(row, numeric) for row in others)
    return bool(others) and (names_the_class or is_as_in_a_paper or is_text or _is_from_pandas(cells, others, numeric))


def _is_from_pandas(cells: Row, others: Sequence[Row], numeric: list[int]) -> bool:
    filled = [j for j in numeric if cells[j : j + 1] != [""]]
    counts_up = [cell for cell in cells if cell][: len(filled)] == [str(k) for k in range(len(filled))]
    decimals = all(sum(bool(set(cell) & set(".,")) for cell in row) >= 2 for row in others)
    return counts_up and len(others) > 2 and (decimals or not cells[0])


def _gives_the_size(rows: Sequence[Row], width: int) -> bool:
    """Whether the first row only counts the other rows and their columns."""
    stands_out = len(rows[0]) != width or "." in "".join(rows[-1])
    sizes = [cell.strip() for cell in rows[0][:2]]
    return stands_out and sizes in ([str(len(rows) - 1), str(columns)] for columns in (width, width - 1))


def _top(rows: Sequence[Row], numeric: list[int]) -> _Top:
    counts = [0 if _is_comment(row) else numbers_in(row, numeric) for row in rows[: 12 + SAMPLE_CELLS // len(numeric)]]
    most = max(counts)
    first_whole = counts.index(most)
    widths = [len(row) for row, count in zip(rows, counts, strict=False) if count == most]
    width, corner = median_low(widths), rows[first_whole][0].strip()
    # R gives its row names no header. They are numbers that count, or text in front of all the numbers.
    row_names = (corner.isdecimal() and len(numeric) > 2) if numeric[0] == 0 else numeric[-1] == width - 1
    at, header = _header_of_words(rows[:first_whole], numeric, widths, row_names)
    # Rows with some of their numbers missing are data too, so that they get reported.
    partial = [i for i in range(at + 1, first_whole) if counts[i] and (header or len(rows[i]) > numeric[-1])]
    start = min([*partial, first_whole])
    if header:
        return _Top(header, start, len(header))
    if _gives_the_size(rows[start:], width):
        return _Top((), start + 1, width, "was read as the numbers of rows and columns")
    if _is_header_of_numbers(rows[start], rows[start + 1 : start + 50], numeric):
        return _Top(rows[start], start + 1, len(rows[start]), "was read as the header")
    return _Top((), start, width)


def _is_shifted(row: Row, width: int, numeric: list[int]) -> bool:
    """Whether a stray separator, such as a decimal comma, has pushed a long row's last cell past the others'."""
    if width in numeric or not row[width].strip():
        return False
    return is_number(row[width if width - 1 in numeric else width - 1])


def _is_summary(row: Row, above: Sequence[Row]) -> bool:
    word = next(cell for cell in row if cell.strip())
    return is_summary_name(word) and not any(word in other for other in above)


def _body(rows: Sequence[Row], top: _Top, numeric: list[int]) -> tuple[list[int], list[int]]:
    """The rows of data, and those that only look like data: closing totals and shifted rows."""
    # The first letter rules out most rows as comments, far more quickly.
    body = [i for i in range(top.start, len(rows)) if rows[i][0][:1] not in "#%/ " or not _is_comment(rows[i])]
    totals = []
    while len(body) > 1 and _is_summary(rows[body[-1]], rows[body[0] : body[-1]]):
        totals.append(body.pop())
    shifted = {i for i in body if len(rows[i]) > top.width and _is_shifted(rows[i], top.width, numeric)}
    return [i for i in body if i not in shifted], [*totals, *shifted]


def _columns(body: Sequence[Row], header: Row, lines: Array, usual_mark: str, name: str) -> list[Column]:
    cells = list(zip_longest(*body, fillvalue=""))
    if not cells:
        raise NoTable(f"{name} has no whole row of numbers.")
    while not any(map(str.strip, cells[-1])):
        cells.pop()
    texts = ["\n".join(column) for column in cells]
    screened, remarks, faults = zip(*map(screen_amounts, cells, texts), strict=True)
    titles = map(name_in, [*header, *[""] * len(cells)])
    return list(map(Column, titles, parse_columns(screened, texts, lines, usual_mark, name), cells, remarks, faults))


def _realigned(rows: Sequence[Row], top: _Top, numeric: list[int], separator: str) -> Sequence[Row]:
    if separator == " " and len(top.header) > numeric[-1] + 1:  # the last column is text, which may have spaces in it
        last = top.width - 1
        return [row if len(row) <= top.width else [*row[:last], " ".join(row[last:])] for row in rows]
    if separator == "\t":  # an extra tab only aligns a row
        return [list(filter(None, row)) if len(row) - row.count("") == top.width < len(row) else row for row in rows]
    return rows


def find_table(rows: Sequence[Row], lines: Sequence[int], name: str, separator: str = "", sheet: str = "") -> Table:
    kept = [i for i, row in enumerate(rows) if row and (row[0].strip() or any(map(str.strip, row)))]
    rows, lines = [rows[i] for i in kept], [lines[i] for i in kept]
    numeric = numeric_columns(rows)
    if not numeric:
        odd = [clean_name(cell)[:30] for row in rows[-1:] for cell in row if any(map(str.isdigit, cell))]
        example = f" (“{odd[0]}” is not a plain number)" if odd else ""
        raise NoTable(f"{name} has no columns of numbers{example}." if rows else f"{name} is empty.")
    require_room(len(rows), max(map(len, rows)), name)

    top = _top(rows, numeric)
    rows = _realigned(rows, top, numeric, separator)
    body, left_out = _body(rows, top, numeric)

    body_lines = np.array([lines[i] for i in body])
    columns = _columns([rows[i] for i in body], top.header, body_lines, "," if separator == ";" else "", name)
    note = top.note and f"Line {lines[top.start - 1]} {top.note}."
    return Table(name, columns, body_lines, [lines[i] for i in left_out], sheet, note)
