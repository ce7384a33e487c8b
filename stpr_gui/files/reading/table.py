"""Finds the table in rows of cells: past titles and comments, with or without a header."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

import numpy as np

from ...algorithms.core.data import LARGEST_COORDINATE
from ...algorithms.core.numbers import Array
from ...scene.scene import MOST_POINTS
from ..disk import FileProblem
from .cells import MISSING, clean_name, is_number, label_in, name_in, parse_columns

MOST_CELLS = 20_000_000
MOST_COLUMNS = 5_000
CLASS_HEADERS = {
    "class",
    "label",
    "labels",
    "target",
    "species",
    "group",
    "category",
    "cluster",
    "yc",
    "třída",
    "klasse",
    "classe",
    "clase",
}
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average", "celkem", "summe", "gesamt"}

Row = Sequence[str]


class NoTable(FileProblem):
    """There are no two columns of numbers."""


@dataclass(frozen=True, eq=False)
class Column:
    name: str  #: empty if the file has no header
    numbers: Array  #: NaN where a cell is no number
    cells: Row | None = None  #: None if the file holds only numbers

    @cached_property
    def is_numeric(self) -> bool:
        found = int(np.isfinite(self.numbers).sum())
        if 2 * found > len(self.numbers) or not found or self.cells is None:
            return bool(found)
        return 2 * found > sum(cell.strip() not in MISSING for cell in self.cells)

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and not (np.abs(self.numbers - np.rint(self.numbers)) > 0).any()

    @cached_property
    def classes(self) -> tuple[list[str], Array]:
        """The column read as labels: their sorted names, and each row's index into those, or −1."""
        cells = self.cells or [repr(value) for value in self.numbers.tolist()]
        labels = {cell: label_in(cell) for cell in set(cells)}
        names = sorted({label for label in labels.values() if label is not None})
        if all(name.removeprefix("-").isdecimal() for name in names):
            names.sort(key=int)
        position = {name: k for k, name in enumerate(names)}
        index = {cell: -1 if label is None else position[label] for cell, label in labels.items()}
        return names, np.fromiter(map(index.__getitem__, cells), int)

    @cached_property
    def variety(self) -> int:
        """How many different values it has."""
        if self.is_numeric:
            return len(np.unique(self.numbers[np.isfinite(self.numbers)]))
        rough = len(set(self.cells or ()))
        return rough if rough > 1000 else len(self.classes[0])


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: list[Column]
    lines: Array  #: each row's line in the file
    skipped: list[int] = field(default_factory=list)  #: lines that were left out already
    sheet: str = ""
    note: str = ""
    label: int | None = None  #: the column of classes, if the format says which it is

    @classmethod
    def of_numbers(cls, name: str, X: Array, labels: Column | None, lines: Array | None = None) -> Table:
        require_room(len(X), X.shape[1], name)
        X = np.where(np.abs(X) < LARGEST_COORDINATE, X, np.nan)
        columns = [Column("", column) for column in X.T] + ([labels] if labels else [])
        return cls(
            name, columns, np.arange(1, len(X) + 1) if lines is None else lines, label=X.shape[1] if labels else None
        )

    def title(self, index: int) -> str:
        return self.columns[index].name or f"column {index + 1}"

    @property
    def numeric(self) -> list[int]:
        return [i for i, column in enumerate(self.columns) if column.is_numeric]


def require_room(rows: int, columns: int, name: str) -> None:
    if rows > MOST_POINTS + 1000:  # leaving room for titles
        raise FileProblem(f"{name} has more rows than the limit of {MOST_POINTS:,} points.")
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise FileProblem(f"{name} is past the limit of {MOST_COLUMNS:,} columns or {MOST_CELLS:,} cells.")


def is_comment(row: Row) -> bool:
    return row[0].lstrip().startswith(("#", "%", "//")) and row[0].strip() not in MISSING


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    """Judged by a sample of the rows that have numbers at all."""
    sample = [[cell.strip() for cell in row] for row in rows[:: len(rows) // 150 + 1] if row and not is_comment(row)]
    flags = [(row, [is_number(cell) for cell in row]) for row in sample]
    most = max((sum(numbers) for _, numbers in flags), default=0)
    flags = [(row, numbers) for row, numbers in flags if sum(numbers) >= min(max(most, 1), 2)]
    result = []
    for j in range(max((len(row) for row, _ in flags), default=0)):
        cells = [(row[j], numbers[j]) for row, numbers in flags if j < len(row) and row[j] not in MISSING]
        if 4 * len(cells) > len(flags) and 2 * sum(number for _, number in cells) > len(cells):
            result.append(j)
    return result


def _numbers_in(row: Row, numeric: list[int]) -> int:
    return sum(j < len(row) and is_number(row[j]) for j in numeric)


def _uncommented(row: Row) -> Row:
    if not is_comment(row):
        return row
    first = row[0].lstrip().lstrip("#%/ ")
    return [first, *row[1:]] if first else row[1:]


def _header(rows: Sequence[Row], numeric: list[int], widths: list[int], row_names: bool) -> tuple[int, Row]:
    """Among the rows above the numbers, the last of those that name the most columns; (−1, []) if none does."""
    best: tuple[int, Row] = -1, []
    width, widest = widths[(len(widths) - 1) // 2], widths[-1]
    for i, row in enumerate(rows):
        names = list(_uncommented(row))
        if len(names) == width - 1 and row_names:
            names.insert(0, "")
        named = [j for j in numeric if j < len(names) and names[j].strip() not in MISSING and not is_number(names[j])]
        filled = sum(bool(name.strip()) for name in names[:width]) + sum(
            name.strip().lower() not in {"", *CLASS_HEADERS} for name in names[width:]
        )
        if (
            len(named) >= max(2, len(numeric) - 1)
            and filled <= widest
            and filled >= sum(bool(name.strip()) for name in best[1])
        ):
            best = i, names
    return best


def _is_header_of_numbers(first: Row, others: Sequence[Row], numeric: list[int]) -> bool:
    """pandas names columns 0, 1, 2…; and years or wavelengths may head columns beside a word such as “class”."""
    cells = [cell.strip() for cell in first]
    if any(cell.lower() in CLASS_HEADERS and all(cell not in row for row in others) for cell in cells):
        return bool(others)
    filled = [j for j in numeric if cells[j : j + 1] != [""]]
    counts_up = [cell for cell in cells if cell][: len(filled)] == [str(k) for k in range(len(filled))]
    decimals = all(sum(bool(set(cell) & set(".,")) for cell in row) >= 2 for row in others)
    return counts_up and len(others) > 2 and (decimals or not cells[0])


def find_table(rows: Sequence[Row], lines: Sequence[int], name: str, separator: str = "", sheet: str = "") -> Table:
    kept = [i for i, row in enumerate(rows) if row and (row[0].strip() or any(map(str.strip, row)))]
    rows, lines = [rows[i] for i in kept], [lines[i] for i in kept]
    numeric = numeric_columns(rows)
    if len(numeric) < 2:
        found = "only one column of numbers" if numeric else "no columns of numbers"
        other = next((cell.strip() for row in rows[-1:] for cell in row if cell.strip() and not is_number(cell)), "")
        example = f" (“{clean_name(other)[:30]}” is not a plain number)" * any(map(str.isdigit, other))
        raise NoTable(f"{name} has {found}{example}; points need two." if rows else f"{name} is empty.")
    require_room(len(rows), max(map(len, rows)), name)

    counts = [0 if is_comment(row) else _numbers_in(row, numeric) for row in rows[:1000]]
    first = counts.index(max(counts))
    widths = sorted(
        len(row) for row, count in zip(rows[first:], counts[first:], strict=False) if count == counts[first]
    )
    width, corner = widths[(len(widths) - 1) // 2], rows[first][0].strip()
    # R gives its row names no header. They are numbers that count, or text in front of all the numbers.
    row_names = (corner.isdecimal() and len(numeric) > 2) if numeric[0] == 0 else numeric[-1] == width - 1
    at, header = _header(rows[:first], numeric, widths, row_names)
    note = ""
    start = next(
        i for i in range(at + 1, first + 1) if (counts[i] and (len(rows[i]) > numeric[-1] or at >= 0)) or i == first
    )
    if at < 0 and _is_header_of_numbers(rows[start], rows[start + 1 : start + 50], numeric):
        header, note, start = rows[start], f"Line {lines[start]} was read as the header.", start + 1

    body = [i for i in range(start, len(rows)) if rows[i][0][:1] not in "#%/ " or not is_comment(rows[i])]
    skipped = []
    while len(body) > 1 and _is_summary(rows[body[-1]], rows[body[0] : body[-1]]):
        skipped.append(lines[body.pop()])
    usual = len(header) or width
    if separator == " " and len(header) > numeric[-1] + 1:  # the last column is text, which may have spaces in it
        rows = [row if len(row) <= usual else [*row[: usual - 1], " ".join(row[usual - 1 :])] for row in rows]
    if shifted := {i for i in body if len(rows[i]) > usual and _is_shifted(rows[i], usual, numeric)}:
        skipped += [lines[i] for i in shifted]
        body = [i for i in body if i not in shifted]
    cells = list(zip_longest(*(rows[i] for i in body), fillvalue=""))
    row_lines = np.array([lines[i] for i in body])
    parsed = parse_columns(cells, row_lines, "," if separator == ";" else "", name)
    titles = (name_in(title) for title in [*header, *[""] * len(cells)])
    columns = [Column(title, numbers, texts) for title, numbers, texts in zip(titles, parsed, cells, strict=False)]
    if len(columns) < 2:
        raise NoTable(f"{name} has no whole row of numbers.")
    while not any(map(str.strip, columns[-1].cells or ())):
        columns.pop()
    return Table(name, columns, row_lines, skipped, sheet, note)


def _is_shifted(row: Row, usual: int, numeric: list[int]) -> bool:
    """Whether a stray separator, such as a decimal comma, has pushed the row's last cell past the others'."""
    if usual in numeric or not row[usual].strip():
        return False
    return is_number(row[usual if usual - 1 in numeric else usual - 1])


def _is_summary(row: Row, above: Sequence[Row]) -> bool:
    word = next(cell for cell in row if cell.strip())
    return word.strip(" :").lower() in _SUMMARIES and not any(word in other for other in above)
