"""Typing a table of counts or of losses, and showing one of results."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from ...algorithms import CountTable
from ...algorithms.core.numbers import Array
from ...files.reading.names import clean_name
from ...files.reading.numerals import parse_number
from ...scene import edits
from ..session import Session
from ..style import label, named, row
from .common import Dialog

MAX_SIDE = 100


class GridDialog(Dialog):
    """Numbers, none negative. If it is `resizable`, the first row and column hold the names."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        explanation: str,
        values: Array,
        rows: Sequence[str],
        columns: Sequence[str],
        resizable: bool,
    ) -> None:
        super().__init__(parent, title)
        self.grid, self.offset = QTableWidget(), int(resizable)
        self.grid.setAccessibleName(title)
        self.grid.horizontalHeader().setDefaultSectionSize(80)
        cells = [[f"{value:.15g}" for value in line] for line in values]
        parts = []
        if resizable:
            cells = [["", *columns], *([name, *line] for name, line in zip(rows, cells, strict=True))]
            self.grid.horizontalHeader().hide()
            self.grid.verticalHeader().hide()
            self.sizes = [
                named(QSpinBox(minimum=1, maximum=max(MAX_SIDE, size), value=size), name)
                for size, name in zip(values.shape, ("Rows", "Columns"), strict=True)
            ]
            for size in self.sizes:
                size.valueChanged.connect(self._resize)
            parts = [row(label("Rows"), self.sizes[0], label("Columns"), self.sizes[1], None)]
        self.grid.setRowCount(len(cells))
        self.grid.setColumnCount(len(cells[0]))
        self._put(cells, 0, 0)
        if not resizable:
            self.grid.setVerticalHeaderLabels([f"is {name}" for name in rows])
            self.grid.setHorizontalHeaderLabels([f"say {name}" for name in columns])
        self.grid.setCurrentCell(self.offset, self.offset)
        self.grid.setTabKeyNavigation(False)
        QShortcut(QKeySequence.StandardKey.Paste, self.grid, self._paste)
        self.fill(label(explanation, "muted", wrap=True), *parts, self.grid)
        self.resize(600, 400)
        self.grid.setFocus()

    def _put(self, cells: list[list[str]], top: int, left: int) -> None:
        for i, line in enumerate(cells[: self.grid.rowCount() - top], top):
            for j, text in enumerate(line[: self.grid.columnCount() - left], left):
                item = QTableWidgetItem(text)
                font = item.font()
                font.setBold(min(i, j) < self.offset)
                item.setFont(font)
                self.grid.setItem(i, j, item)

    def _resize(self) -> None:
        """Spare cells are only hidden: on the way from 3 rows to 12, the field says 1."""
        rows, columns = self._shape
        self.grid.setRowCount(max(rows, self.grid.rowCount()))
        self.grid.setColumnCount(max(columns, self.grid.columnCount()))
        for i in range(self.grid.rowCount()):
            self.grid.setRowHidden(i, i >= rows)
        for j in range(self.grid.columnCount()):
            self.grid.setColumnHidden(j, j >= columns)

    @property
    def _shape(self) -> tuple[int, int]:
        """The rows and columns on show."""
        if self.offset:
            return self.sizes[0].value() + 1, self.sizes[1].value() + 1
        return self.grid.rowCount(), self.grid.columnCount()

    def typed(self) -> object:
        return [self._text(i, j) for i, j in np.ndindex(self._shape)]

    def _paste(self) -> None:
        cells = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()] or [[]]
        corner = max(self.grid.currentRow(), 0), max(self.grid.currentColumn(), 0)
        if self.offset:
            for size, start, count in zip(self.sizes, corner, (len(cells), max(map(len, cells))), strict=True):
                size.setValue(max(size.value(), start + count - 1))
        self._put(cells, *corner)

    def _text(self, i: int, j: int) -> str:
        item = self.grid.item(i, j)
        return clean_name(item.text()) if item else ""

    def names(self, of_rows: bool) -> tuple[str, ...]:
        size = self._shape[0 if of_rows else 1]
        return tuple((self._text(k, 0) if of_rows else self._text(0, k)) or str(k) for k in range(1, size))

    def accept(self) -> None:
        self.ok.setFocus()  # commits the cell that is being typed
        self.values = np.zeros([size - self.offset for size in self._shape])
        for i, j in np.ndindex(self.values.shape):
            text = self._text(i + self.offset, j + self.offset) or "0"
            ambiguous = "," in text and parse_number(text) != parse_number(text, ",")
            if ambiguous or not 0 <= parse_number(text) < 1e15:
                self.problem.setText(f"Row {i + 1}, column {j + 1}: “{text}” must be a plain number, and not negative.")
                self.grid.setCurrentCell(i + self.offset, j + self.offset)
                self.grid.setFocus()
                return
            self.values[i, j] = parse_number(text)
        super().accept()


class TableDialog(Dialog):
    """Shows rows under their header, until they are saved or it is closed. `save` tells whether it went through."""

    def __init__(
        self, parent: QWidget, title: str, summary: str, rows: list[list[str]], save: Callable[[], bool]
    ) -> None:
        super().__init__(parent, title, "Save as CSV…")
        self.save = save
        header, *body = rows
        self.grid = named(QTableWidget(len(body), len(header)), title)
        self.grid.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.grid.setTabKeyNavigation(False)
        self.grid.setHorizontalHeaderLabels(header)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.grid.horizontalHeader().setStretchLastSection(True)
        for i, cells in enumerate(body):
            for j, text in enumerate(cells):
                self.grid.setItem(i, j, QTableWidgetItem(text))
        self.cancel.setText("Close")
        self.fill(label(summary, "title"), self.grid)
        self.resize(900, 480)

    def accept(self) -> None:
        if self.save():
            super().accept()


def edit_counts(session: Session, parent: QWidget) -> None:
    table = session.scene.table or CountTable(np.zeros((3, 3)))
    explanation = (
        "Type the counts, or paste them from a spreadsheet. The first row and column are names; an empty cell is 0."
    )
    dialog = GridDialog(parent, "Table of counts", explanation, table.counts, table.rows, table.columns, resizable=True)
    if dialog.ask():
        session.edit("Edit table", edits.with_table, CountTable(dialog.values, dialog.names(True), dialog.names(False)))


def edit_losses(session: Session, parent: QWidget) -> None:
    scene = session.scene
    losses = np.array([[scene.costs.loss(a, b) for b in range(len(scene.classes))] for a in range(len(scene.classes))])
    explanation = (
        "The loss of each decision (column) for each true class (row). The Bayes rule minimises its expectation."
    )
    dialog = GridDialog(parent, "Loss matrix", explanation, losses, scene.classes, scene.classes, resizable=False)
    if dialog.ask():
        session.edit(
            "Change losses", replace, costs=replace(scene.costs, losses=tuple(map(tuple, dialog.values.tolist())))
        )
