"""The preview of a file: each column with its role, which the user can change, and the plot that would result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QAbstractItemView, QComboBox, QFormLayout, QTableWidget, QTableWidgetItem, QWidget

from ...files.disk import FileProblem
from ...files.opening import Contents, usual_sheet
from ...files.reading.importing import Imported
from ...files.reading.roles import (
    COUNTS,
    NO_LABEL,
    Request,
    identifiers,
    label_candidates,
    looks_like_counts,
    measurements,
)
from ...files.reading.table import Table
from ...picture.overlay import Overlay, viewport_of
from ...picture.plot import class_legend, plot
from ...picture.themes import Theme
from ..plot.view import LegendStrip, PictureView
from ..style import choose, column, combo, label, row
from .common import Dialog

PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 60
ROLES = {"feature": "Feature", "class": "Class", "identifier": "Identifier", "ignored": "Ignored"}
MODES = {"points": "Points", "projected": "Their first two principal components", COUNTS: "A table of counts"}
ENCODINGS = {
    "": "Detected",
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "mac-roman": "Old Macintosh",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
}

#: Reads the file in an encoding; and makes the import that a choice would give.
Reader = Callable[[str], Contents]
Attempt = Callable[[list[Table], Request], Imported]


def guessed_roles(table: Table) -> list[str]:
    """Of several candidates for the class, the last is proposed."""
    label = next(reversed(label_candidates(table)), None)
    roles = dict.fromkeys(identifiers(table), "identifier") | dict.fromkeys(measurements(table, label), "feature")
    return ["class" if i == label else roles.get(i, "ignored") for i in range(len(table.columns))]


class ColumnDialog(Dialog):
    """`imported` is what the present choice gives, if that succeeds."""

    def __init__(
        self, parent: QWidget, tables: list[Table], read: Reader, attempt: Attempt, theme: Theme, for_test: bool
    ) -> None:
        super().__init__(parent, f"Open {tables[0].name}", "Open")
        self.tables, self.read, self.attempt, self.theme, self.for_test = tables, read, attempt, theme, for_test
        self.imported: Imported | None = None
        self.roles: list[str] = []
        self.boxes: dict[int, QComboBox] = {}  #: by column
        self.sheet = combo("Sheet", {i: table.sheet for i, table in enumerate(tables)})
        choose(self.sheet, tables.index(usual_sheet(tables, for_test) or tables[0]))
        self.encoding, self.mode = combo("Encoding", ENCODINGS), combo("Read as", MODES)
        self.cells, self.view, self.legend = QTableWidget(), PictureView("Preview"), LegendStrip()
        self.note = label(role="muted", wrap=True)
        self._lay_out()
        self.sheet.activated.connect(self._show_sheet)
        self.encoding.activated.connect(self._read_again)
        self.mode.activated.connect(self._preview)
        self.view.resized.connect(self._draw)
        self._show_sheet()

    def _lay_out(self) -> None:
        self.cells.setAccessibleName("The first rows")
        self.cells.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.cells.setTabKeyNavigation(False)
        form = QFormLayout()
        for box in self.sheet, self.encoding, self.mode:
            form.addRow(box.accessibleName(), box)
        form.setRowVisible(self.sheet, len(self.tables) > 1)
        form.setRowVisible(self.encoding, not self.table.sheet)
        form.setRowVisible(self.mode, not self.for_test)
        self.view.configure(self.theme)
        body = row(column(form, self.cells, spacing=10), column(self.legend, self.view, spacing=0), spacing=14)
        body.setStretch(0, 3)
        body.setStretch(1, 2)
        self.fill(body, self.note)
        self.resize(960, 540)

    @property
    def table(self) -> Table:
        return self.tables[self.sheet.currentData()]

    def _read_again(self) -> None:
        try:
            tables = self.read(self.encoding.currentData())
        except FileProblem as problem:
            self._show_result(None, str(problem))
        else:
            self.tables = tables if isinstance(tables, list) else self.tables
            self._show_sheet()

    def _show_sheet(self) -> None:
        """A wide table shows its first and its last columns, where classes and identifiers stand."""
        table, half = self.table, PREVIEW_COLUMNS // 2
        shown = [i for i in range(len(table.columns)) if i < half or i >= len(table.columns) - half]
        self.roles, self.boxes = guessed_roles(table), {}
        self.cells.clear()
        self.cells.setColumnCount(len(shown))
        self.cells.setRowCount(1 + min(len(table.lines), PREVIEW_ROWS))
        self.cells.setHorizontalHeaderLabels([table.title(i) for i in shown])
        self.cells.setVerticalHeaderLabels(["", *map(str, table.lines[:PREVIEW_ROWS])])
        for place, i in enumerate(shown):
            self.boxes[i] = box = combo(f"Role of {table.title(i)}", ROLES)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(partial(self._assign, i))
            self.cells.setCellWidget(0, place, box)
            own = table.columns[i]
            texts = own.cells[:PREVIEW_ROWS] if own.cells else [f"{value:g}" for value in own.numbers[:PREVIEW_ROWS]]
            for line, text in enumerate(texts, 1):
                self.cells.setItem(line, place, QTableWidgetItem(text))
        self.cells.resizeColumnsToContents()
        choose(self.mode, COUNTS if looks_like_counts(table) and not table.columns[0].is_numeric else "points")
        self._preview()

    def _assign(self, i: int, *_: object) -> None:
        """There is one class. A column that loses that role becomes a feature, if it can."""
        role = self.boxes[i].currentData()
        if role == "class" and "class" in self.roles:
            former = self.roles.index("class")
            self.roles[former] = "feature" if self.table.columns[former].is_numeric else "ignored"
        self.roles[i] = role
        self._preview()

    def _request(self) -> Request:
        features = ",".join(f"#{i + 1}" for i, role in enumerate(self.roles) if role == "feature")
        if not features:
            raise FileProblem("Make at least one column a feature.")
        label = f"#{self.roles.index('class') + 1}" if "class" in self.roles else NO_LABEL
        request = Request(features, label, self.table.sheet, project=self.mode.currentData() == "projected")
        return replace(request, columns=COUNTS) if self.mode.currentData() == COUNTS else request

    def _preview(self) -> None:
        for i, box in self.boxes.items():
            choose(box, self.roles[i])
            box.setEnabled(self.mode.currentData() != COUNTS)
        try:
            self._show_result(self.attempt(self.tables, self._request()))
        except FileProblem as problem:
            self._show_result(None, problem.cause)

    def _show_result(self, imported: Imported | None, problem: str = "") -> None:
        self.imported = imported
        self.problem.setText(problem)
        self.note.setText(imported.note if imported else "")
        self.ok.setEnabled(imported is not None)
        self._draw()

    def _draw(self) -> None:
        scene = self.imported and self.imported.scene
        viewport = scene and viewport_of(scene, *self.view.plot_size)
        self.view.show_picture(plot(scene, Overlay(viewport), viewport, self.theme) if scene and viewport else None)
        self.legend.show_legend(class_legend(scene, self.theme, False) if scene else {}, self.theme)
