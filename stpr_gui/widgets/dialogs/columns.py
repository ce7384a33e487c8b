"""When a file leaves it open: a preview in which to pick the two axes and the class."""

from collections.abc import Callable

from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QFormLayout, QTableWidget, QTableWidgetItem, QWidget

from ...files.disk import FileProblem
from ...files.reading.choice import (
    COUNTS,
    NO_LABEL,
    PRINCIPAL,
    Request,
    label_candidates,
    looks_like_counts,
    measurements,
)
from ...files.reading.importing import Imported
from ...files.reading.table import Table
from ...picture.overlay import Overlay, viewport_of
from ...picture.plot import class_legend, plot
from ...picture.themes import Theme
from ...scene.scene import MAX_CLASSES
from ..plot.view import LegendStrip, PictureView
from ..style import choose, column, combo, label, row
from .common import Dialog

PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 60


class ColumnDialog(Dialog):
    """`attempt` makes the import that a choice would give; `imported` is the last that succeeded."""

    def __init__(
        self, parent: QWidget, tables: list[Table], theme: Theme, attempt: Callable[[Table, Request], Imported]
    ) -> None:
        super().__init__(parent, f"Open {tables[0].name}", "Open")
        self.tables, self.theme, self.attempt = tables, theme, attempt
        self.imported: Imported | None = None
        self.sheet = combo("Sheet", {i: table.sheet for i, table in enumerate(tables)})
        self.mode = combo(
            "Read as", {"": "Two columns", PRINCIPAL: "First two principal components", COUNTS: "A table of counts"}
        )
        self.standardised = QCheckBox("Standardise the columns first")
        self.standardised.clicked.connect(self._preview)
        self.across, self.up, self.label = combo("Horizontal axis"), combo("Vertical axis"), combo("Class")
        self.cells, self.view, self.legend, self.note = (
            QTableWidget(),
            PictureView("Preview"),
            LegendStrip(),
            label(role="muted", wrap=True),
        )
        self.cells.setAccessibleName("The first rows")
        self.cells.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.cells.setTabKeyNavigation(False)
        self.form = QFormLayout()
        for box in self.sheet, self.mode, self.across, self.up, self.label:
            self.form.addRow(box.accessibleName(), box)
            box.activated.connect(self._show_sheet if box is self.sheet else self._preview)
        self.form.insertRow(2, "", self.standardised)
        self.form.setRowVisible(self.sheet, len(tables) > 1)
        self.view.configure(theme)
        self.view.resized.connect(self._draw)
        body = row(column(self.form, self.cells, spacing=10), column(self.legend, self.view, spacing=0), spacing=14)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        self.fill(body, self.note)
        self.resize(900, 520)
        self._show_sheet()

    @property
    def table(self) -> Table:
        return self.tables[self.sheet.currentData()]

    def _show_sheet(self) -> None:
        table = self.table
        shown = table.columns[:PREVIEW_COLUMNS]
        self.cells.setColumnCount(len(shown))
        self.cells.setRowCount(min(len(table.lines), PREVIEW_ROWS))
        self.cells.setHorizontalHeaderLabels([table.title(j) for j in range(len(shown))])
        self.cells.setVerticalHeaderLabels([str(line) for line in table.lines[:PREVIEW_ROWS]])
        for j, own in enumerate(shown):
            for i, text in enumerate(
                own.cells[:PREVIEW_ROWS] if own.cells else (f"{value:g}" for value in own.numbers[:PREVIEW_ROWS])
            ):
                self.cells.setItem(i, j, QTableWidgetItem(text))
        self.cells.resizeColumnsToContents()
        guess = next(iter(label_candidates(table)[::-1]), None)
        guess = guess if guess is not None and table.columns[guess].variety <= MAX_CLASSES else None
        axes = measurements(table, guess) or [0]
        for box, options, chosen in (
            (self.across, table.numeric, axes[0]),
            (self.up, table.numeric, axes[min(1, len(axes) - 1)]),
            (self.label, range(len(table.columns)), guess),
        ):
            box.clear()
            if box is self.label:
                box.addItem("None", NO_LABEL)
            for j in options:
                box.addItem(table.title(j), f"#{j + 1}")
            choose(box, NO_LABEL if chosen is None else f"#{chosen + 1}")
        choose(self.mode, COUNTS if looks_like_counts(table) and not table.columns[0].is_numeric else "")
        self._preview()

    def _preview(self) -> None:
        mode = self.mode.currentData()
        for box in self.across, self.up, self.label:
            self.form.setRowVisible(box, not mode or (box is self.label and mode == PRINCIPAL))
        self.form.setRowVisible(self.standardised, mode == PRINCIPAL)
        columns = mode or f"{self.across.currentData()},{self.up.currentData()}"
        try:
            request = Request(columns, self.label.currentData(), standardised=self.standardised.isChecked())
            self.imported = self.attempt(self.table, request)
            self.problem.setText("")
        except FileProblem as problem:
            self.imported = None
            self.problem.setText(str(problem).partition("; choose")[0].rstrip(".") + ".")
        self.note.setText(self.imported.note if self.imported else "")
        self.ok.setEnabled(self.imported is not None)
        self._draw()

    def _draw(self) -> None:
        scene = self.imported and self.imported.scene
        viewport = scene and viewport_of(scene, *self.view.plot_size)
        self.view.show_picture(plot(scene, Overlay(viewport), viewport, self.theme) if scene and viewport else None)
        self.legend.show_legend(class_legend(scene, self.theme, False) if scene else {}, self.theme)
