"""What every reader of points gives: columns of numbers or text, and the line that each row came from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...algorithms.core.data import MAX_COORDINATE
from ...algorithms.core.numbers import Array, abridged
from ...scene.scene import MAX_FEATURES, MAX_POINTS
from ..disk import FileProblem
from .names import MISSING, label_in

MAX_CELLS = 20_000_000
MAX_COLUMNS = MAX_FEATURES + 10  # with the class and some identifiers
CLASS_HEADERS = {
    *("class", "label", "labels", "target", "species", "group", "category", "cluster", "yc"),
    *("třída", "klasse", "classe", "clase"),
}
_SUMMARY_NAMES = {"total", "totals", "grand total", "sum", "mean", "average", "celkem", "summe", "gesamt"}

Row = Sequence[str]


@dataclass(frozen=True, eq=False)
class Column:
    name: str  #: empty if the file has no header
    numbers: Array  #: NaN where a cell is no number
    cells: Row | None = None  #: None if they are all plain numbers
    remark: str = ""  #: on how its cells were read, as the end of a sentence
    fault: str = ""  #: likewise, why its numbers cannot be compared

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def is_numeric(self) -> bool:
        found = int(np.isfinite(self.numbers).sum())
        if 2 * found > len(self.numbers) or not found or self.cells is None:
            return bool(found)
        return 2 * found > sum(cell.strip() not in MISSING for cell in self.cells)

    @property
    def span(self) -> float:
        return np.nanmax(self.numbers) - np.nanmin(self.numbers)

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and not (np.abs(self.numbers - np.rint(self.numbers)) > 0).any()

    @cached_property
    def classes(self) -> tuple[list[str], Array]:
        """The column read as labels: their sorted names, and each row's index into those, or −1."""
        values, rows = (np.empty(0), slice(None)) if self.cells else np.unique(self.numbers, return_inverse=True)
        cells = self.cells or [repr(value) for value in values.tolist()]
        labels = {cell: label_in(cell) for cell in set(cells)}
        if "+" in labels.values():  # then a dash is the other class, and no gap
            labels |= {cell: "-" for cell in labels if cell.strip() in ("-", "–", "−")}
        names = sorted({label for label in labels.values() if label is not None})
        if all(name.removeprefix("-").isdecimal() for name in names):
            names.sort(key=int)
        position = {name: k for k, name in enumerate(names)}
        index = {cell: -1 if label is None else position[label] for cell, label in labels.items()}
        return names, np.fromiter(map(index.__getitem__, cells), int)[rows]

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
    ignored: Sequence[int] = ()  #: likewise

    @classmethod
    def of_numbers(cls, name: str, X: Array, labels: Column | None, names: Sequence[str] = ()) -> Table:
        require_room(len(X), X.shape[1], name)
        X = np.where(np.abs(X) < MAX_COORDINATE, X, np.nan)
        columns = [Column(names[j] if names else "", column) for j, column in enumerate(X.T.copy())]
        lines = np.arange(1, len(X) + 1)
        if labels is None:
            return cls(name, columns, lines)
        return cls(name, [*columns, labels], lines, label=len(columns))

    def title(self, index: int) -> str:
        return self.columns[index].name or f"column {index + 1}"

    def listed(self, indices: Iterable[int]) -> str:
        return abridged([self.title(i) for i in indices])

    @cached_property
    def numeric(self) -> list[int]:
        return [i for i, column in enumerate(self.columns) if column.is_numeric]


def is_summary_name(cell: str) -> bool:
    return cell.strip(" :").lower() in _SUMMARY_NAMES


def require_room(rows: int, columns: int, name: str, cells: int = 0) -> None:
    if rows > MAX_POINTS + 1000:  # leaving room for titles
        raise FileProblem(f"{name} has more rows than the limit of {MAX_POINTS:,} points.")
    if columns > MAX_COLUMNS or max(rows * columns, cells) > MAX_CELLS:
        raise FileProblem(f"{name} is past the limit of {MAX_FEATURES:,} features or {MAX_CELLS:,} cells.")
