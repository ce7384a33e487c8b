"""Gives a table's columns their roles: feature, class, identifier or ignored. Where there is real doubt, it asks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...scene.scene import MAX_CLASSES
from ..disk import FileProblem
from .table import CLASS_HEADERS, Column, Table

COUNTS, NO_LABEL = "counts", "none"
_NAMES_A_ROW = re.compile(
    r"(?i:index|idx|row|rownames|no\.?|nr\.?|#|unnamed: 0|\.\.\.1|(.*[\W_])?id|id[\W_].*)|.*[a-z]I[dD]"
)
_MAY_NAME_A_ROW = re.compile(r"(?i)(.*[\W_])?(serial|number|no\.?|nr\.?|code|key)")
#: So many whole values in a last column still look like classes, if too many.
MAX_CLASS_CODES = 40


class Ambiguous(FileProblem):
    """The user has to choose."""


@dataclass(frozen=True)
class Request:
    """What the user said, as on the command line. Columns go by name, or by number from 1."""

    columns: str = ""  #: "A,B,C", or COUNTS; empty for all the measurements
    label: str = ""  #: a column, or NO_LABEL
    sheet: str = ""
    encoding: str = ""
    project: bool = False  #: onto the principal components of those columns


class Roles(NamedTuple):
    """Indices of columns. All others are identifiers, or ignored."""

    features: list[int]
    label: int | None


def find_column(table: Table, wanted: str) -> int:
    wanted, names = wanted.strip(), [column.name for column in table.columns]
    matches = [i for i, name in enumerate(names) if name == wanted]
    matches = matches or [i for i, name in enumerate(names) if name.casefold() == wanted.casefold()]
    if wanted.removeprefix("#").isdecimal() and (wanted.startswith("#") or not matches):  # #2 even if names are numbers
        matches = [int(wanted.removeprefix("#")) - 1]
    if len(matches) > 1:
        raise FileProblem(f"{table.name} has several columns named “{wanted}”; give its number instead.")
    if not matches or not 0 <= matches[0] < len(names):
        known = table.listed(range(len(names)))
        raise FileProblem(f"{table.name} has no column “{wanted}”; its columns are, from 1: {known}.")
    return matches[0]


def _counts_up(column: Column) -> bool:
    numbers = column.numbers[np.isfinite(column.numbers)]
    return len(numbers) > 1 and numbers[0] in (0, 1) and np.diff(numbers).min() > 0 and numbers[-1] <= len(column) + 1


def identifiers(table: Table) -> list[int]:
    """The columns that name the rows. Text does if it hardly repeats; whole numbers, by their header or their look."""
    columns, numeric = table.columns, table.numeric

    def is_identifier(i: int) -> bool:
        column = columns[i]
        is_distinct = column.variety > 0.9 * len(column)
        if not column.is_numeric:
            return is_distinct and len(column) > MAX_CLASSES
        if not column.is_whole or len(numeric) < 2:
            return False
        if _NAMES_A_ROW.fullmatch(column.name) or (is_distinct and _MAY_NAME_A_ROW.fullmatch(column.name)):
            return True
        if i != numeric[0] or len(numeric) < 3 or table.label is not None:
            return False
        if not column.name and (columns[-1].name or (is_distinct and np.nanmin(column.numbers) >= 10_000)):
            return True
        # Of three columns that end in a class, the first may as well be a feature.
        is_last_a_class = columns[-1].is_whole or columns[-1].name.lower() in CLASS_HEADERS
        return _counts_up(column) and not (len(columns) == 3 and is_last_a_class)

    return [i for i in range(len(columns)) if i != table.label and is_identifier(i)]


def label_candidates(table: Table, taken: Iterable[int] = ()) -> list[int]:
    """The columns that could be the class; just one if the file leaves no doubt."""
    if table.label is not None:
        return [table.label]
    columns, others = table.columns, {*identifiers(table), *table.ignored}
    unavailable = {*taken, *others}
    free = [i for i, column in enumerate(columns) if column.variety and i not in unavailable]
    numeric = [i for i in table.numeric if i not in others]
    named = [i for i in free if columns[i].name.lower() in CLASS_HEADERS and [i] != numeric]
    if named:
        return named[-1:] if len(free) == 3 else named
    few = max(MAX_CLASSES, len(table.lines) / 3)
    words = [i for i in free if not columns[i].is_numeric and columns[i].variety <= few]
    whole = [i for i in free if columns[i].is_whole and len(numeric) > 2]
    return _by_their_look(columns, words, whole, numeric, last=max(free, default=-1))


def _by_their_look(
    columns: list[Column], words: list[int], whole: list[int], numeric: list[int], last: int
) -> list[int]:
    """Where no header tells: the columns of a few `words`, and those of `whole` numbers that look like codes."""
    varied = [i for i in words if columns[i].variety > 1]
    repeated = [i for i in varied if columns[i].variety < len(columns[i])]
    codes = [i for i in whole if columns[i].variety <= MAX_CLASSES and not _is_scattered(columns[i])]
    if repeated:  # an outcome in the last column is as likely the class as a word that repeats
        has_outcome = last in codes and 2 * columns[last].variety <= len(columns[last])
        return [*repeated, last] if has_outcome else repeated
    if codes:
        return _likeliest_codes(columns, codes, numeric) + varied
    if words:
        return varied or (words[-1:] if len(numeric) <= 2 else [])
    return [last] if last in whole and _is_a_run_of_codes(columns[last]) else []


def _likeliest_codes(columns: list[Column], codes: list[int], numeric: list[int]) -> list[int]:
    """The last column wins, unless one in another usual place for the class has fewer values."""
    codes = [i for i in codes if columns[i].variety > 1] or codes[-1:]
    rivals = [i for i in codes if i == numeric[0] or len(numeric) == 3]
    is_clear = codes[-1] == numeric[-1] and all(columns[i].variety >= columns[codes[-1]].variety for i in rivals)
    return codes[-1:] if is_clear else codes


def _is_scattered(column: Column) -> bool:
    return column.span > MAX_CLASS_CODES and column.variety > max(len(column) / 2, 2)


def _is_a_run_of_codes(column: Column) -> bool:
    return column.variety == column.span + 1 <= min(MAX_CLASS_CODES, len(column) / 2)


def _label(table: Table, request: Request, taken: list[int]) -> int | None:
    if request.label:
        return None if request.label == NO_LABEL else find_column(table, request.label)
    candidates = label_candidates(table, taken)
    if len(candidates) > 1:
        problem = f"In {table.name}, the class could be any of {table.listed(candidates)}"
        raise Ambiguous(f"{problem}.", "choose with --label, or --label none")
    return candidates[0] if candidates else None


def measurements(table: Table, label: int | None) -> list[int]:
    others = {label, *identifiers(table), *table.ignored}
    return [i for i in table.numeric if i not in others]


def assign_roles(table: Table, request: Request, features: list[int] | None = None) -> Roles:
    """`features`, if given, stand in for those of the request."""
    if not features and request.columns:
        features = [find_column(table, name) for name in request.columns.split(",")]
    label = _label(table, request, features or [])
    features = features or measurements(table, label)
    if not features:
        raise FileProblem(f"{table.name} has no column of numbers besides its class.")
    if label in features or len(set(features)) < len(features):
        raise FileProblem(f"In {table.name}, a column can have only one role.")
    for i in features:
        fault = table.columns[i].fault or ("" if table.columns[i].is_numeric else "there are no numbers")
        if fault:
            raise Ambiguous(f"In {table.title(i)} of {table.name}, {fault}.", "leave it out of --columns")
    return Roles(features, label)


def looks_like_counts(table: Table) -> bool:
    """Whole numbers, none negative, with a name for each row or too many columns to be points."""
    numeric = [table.columns[i] for i in table.numeric]
    others = [column for column in table.columns if not column.is_numeric and column.variety]
    are_counts = all(c.is_whole and (c.numbers >= 0).all() and c.name.lower() not in CLASS_HEADERS for c in numeric)
    if len(table.lines) > 100 or len(numeric) < 2 or not are_counts:
        return False
    return others[0].variety == len(table.lines) if len(others) == 1 else not others and len(numeric) > 2
