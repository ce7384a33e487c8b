"""Which columns of a table are the two axes, and which is the class. Guessed only where there is no doubt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...scene.scene import MAX_CLASSES
from ..disk import FileProblem
from .table import CLASS_HEADERS, Column, Table

PRINCIPAL, COUNTS, NO_LABEL = "pca", "counts", "none"
_ROW_NUMBER_HEADERS = {"id", "index", "idx", "row", "no", "no.", "nr", "nr.", "#", "rownames", "unnamed: 0", "...1"}


class Ambiguous(FileProblem):
    """The user has to choose. `tables` are the sheets to choose from."""

    def __init__(self, message: str, tables: list[Table]) -> None:
        super().__init__(message)
        self.tables = tables


@dataclass(frozen=True)
class Request:
    """What the user said, as on the command line. Columns go by name, or by number from 1."""

    columns: str = ""  #: "A,B", or PRINCIPAL, or COUNTS
    label: str = ""  #: a column, or NO_LABEL
    sheet: str = ""
    standardised: bool = False  #: whether principal components are those of the standardised columns


def find_column(table: Table, wanted: str) -> int:
    wanted = wanted.strip()
    if wanted.startswith("#") and wanted[1:].isdecimal():  # by position, even if the names are numbers
        matches = [int(wanted[1:]) - 1]
    else:
        names = [column.name for column in table.columns]
        matches = [i for i, name in enumerate(names) if name == wanted]
        matches = matches or [i for i, name in enumerate(names) if name.casefold() == wanted.casefold()]
        matches = matches or ([int(wanted) - 1] if wanted.isdecimal() else [])
    if len(matches) > 1:
        raise FileProblem(f"{table.name} has several columns named “{wanted}”; give its number instead.")
    if not matches or not 0 <= matches[0] < len(table.columns):
        raise FileProblem(
            f"{table.name} has no column “{wanted}”; its columns are: {listed(table, range(len(table.columns)))}."
        )
    return matches[0]


def columns_named(table: Table, wanted: Sequence[str]) -> list[int]:
    """Empty unless the table has exactly one column of each name."""
    names = [column.name for column in table.columns]
    if len(set(wanted) - {""}) == len(wanted) and all(names.count(name) == 1 for name in wanted):
        return [names.index(name) for name in wanted]
    return []


def listed(table: Table, indices: Sequence[int]) -> str:
    names = [table.columns[i].name or str(i + 1) for i in indices]
    return ", ".join(names if len(names) <= 12 else [*names[:10], "…", names[-1]])


def _counts_up(column: Column) -> bool:
    numbers = column.numbers[np.isfinite(column.numbers)]
    return (
        column.is_whole
        and len(numbers) > 1
        and numbers[0] in (0, 1)
        and bool((np.diff(numbers) > 0).all())
        and numbers[-1] <= len(column.numbers) + 1
    )


def measurements(table: Table, label: int | None = None) -> list[int]:
    """The numeric columns, without the class and without row numbers."""
    numeric = [i for i in table.numeric if i != label]
    if table.label is not None:
        return numeric
    has_header = any(column.name for column in table.columns)

    def numbers_rows(i: int) -> bool:
        column = table.columns[i]
        if not column.is_whole or i != numeric[0]:
            return column.is_whole and column.name.lower() in _ROW_NUMBER_HEADERS
        named_so = column.name.lower() in _ROW_NUMBER_HEADERS or (has_header and not column.name)
        # Of three columns, with whole numbers in the last, the first may as well be a coordinate.
        could_be_x = label is None and len(numeric) == 3 and table.columns[numeric[-1]].is_whole
        return named_so or (_counts_up(column) and not could_be_x)

    rest = [i for i in numeric if not numbers_rows(i)]
    return rest if len(rest) >= 2 else numeric


def label_candidates(table: Table, taken: tuple[int, ...] = ()) -> list[int]:
    """The columns that could be the class; just one if the file leaves no doubt."""
    if table.label is not None:
        return [table.label]
    free = [i for i, column in enumerate(table.columns) if i not in taken and column.variety]
    numeric, rows = measurements(table), len(table.lines)
    names = {i: table.columns[i].name.lower() for i in free}
    if named := [i for i in free if names[i] in CLASS_HEADERS and (i not in numeric or len(numeric) > 2)]:
        return named[-1:] if len(named) == 1 or len(free) == 3 else named
    # Text with a different value in nearly every row names the rows, unless there are very few.
    text = [
        i for i in free if not table.columns[i].is_numeric and table.columns[i].variety <= max(MAX_CLASSES, rows / 3)
    ]
    telling = [i for i in text if 1 < table.columns[i].variety < rows]
    if telling or (text and len(numeric) == 2):
        return telling or [i for i in text if table.columns[i].variety > 1] or text[-1:]
    whole = [i for i in numeric if i in free and table.columns[i].is_whole and table.columns[i].variety <= MAX_CLASSES]
    if whole and (doubtful := [i for i in text if table.columns[i].variety > 1]):
        return whole + doubtful
    if (
        len(numeric) == 3
        and numeric[-1] in whole
        and table.columns[numeric[-1]].variety <= min(table.columns[i].variety for i in whole)
    ):
        return numeric[-1:]
    return whole if len(numeric) > 2 else []


def choose_label(table: Table, request: Request, taken: tuple[int, ...] = ()) -> int | None:
    if request.label:
        return None if request.label == NO_LABEL else find_column(table, request.label)
    candidates = label_candidates(table, taken)
    if len(candidates) > 1:
        raise Ambiguous(
            f"In {table.name}, the class could be any of {listed(table, candidates)}; choose with --label, "
            "or --label none.",
            [table],
        )
    return candidates[0] if candidates else None


def choose_with(table: Table, request: Request, axes: list[int]) -> tuple[list[int], int | None]:
    """As `choose`, when the coordinates' columns are known."""
    for i in axes:
        if not table.columns[i].is_numeric:
            problem = f"In {table.name}, {table.title(i)} does not hold numbers, so it cannot be an axis."
            raise FileProblem(" ".join([problem, *table.remarks([i])]))
    return axes, choose_label(table, request, tuple(axes))


def choose(table: Table, request: Request) -> tuple[list[int], int | None]:
    """The coordinates' columns (more than two for principal components), and the class's."""
    if request.columns not in ("", PRINCIPAL):
        parts = request.columns.split(",")
        if len(parts) != 2:
            raise FileProblem(
                f"--columns takes two columns as A,B, or {PRINCIPAL}, or {COUNTS}; not “{request.columns}”."
            )
        return choose_with(table, request, [find_column(table, part) for part in parts])
    label = choose_label(table, request)
    axes = measurements(table, label)
    if len(axes) < 2:
        problem = f"{table.name} has {'only one column' if axes else 'no column'} of numbers besides its class"
        unread = [i for i, column in enumerate(table.columns) if not column.is_numeric]
        raise FileProblem(" ".join([f"{problem}; points need two.", *table.remarks(unread)]))
    if len(axes) > 2 and request.columns != PRINCIPAL:
        raise Ambiguous(
            f"{table.name} has {len(axes)} columns of numbers ({listed(table, axes)}); "
            f"choose two with --columns A,B, or use --columns {PRINCIPAL}.",
            [table],
        )
    return axes, label


def looks_like_counts(table: Table) -> bool:
    """Whole numbers, none negative, with a name for each row or too many columns to be points."""
    numeric = [table.columns[i] for i in table.numeric]
    others = [column for column in table.columns if not column.is_numeric and column.variety]
    if len(table.lines) > 100 or not all(
        c.is_whole and (c.numbers >= 0).all() and c.name.lower() not in CLASS_HEADERS for c in numeric
    ):
        return False
    return others[0].variety == len(table.lines) if len(others) == 1 else not others and len(numeric) > 2
