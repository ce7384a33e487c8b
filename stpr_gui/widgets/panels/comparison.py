"""The table of the learners on show. A click on a row makes that learner the one that the form sets."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from ...picture.overlay import boundary_style
from ...picture.primitives import Stroke
from ...scene import learner_edits
from ...scene.comparison import comparison
from ..plot.painting import paint_primitives
from ..style import Area, button, column, control_scale, row
from ..validation import Validation

_SHORT = {
    "Training error (%)": "Train %",
    "Test error (%)": "Test %",
    "Cross-validated error (%)": "Cross-validated %",
    "Published training (%)": "Paper's train %",
    "Published test (%)": "Paper's test %",
    "Fit time (ms)": "ms",
}


def _line_icon(style: Stroke) -> QIcon:
    pixmap = QPixmap(90, 24)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_primitives(painter, [Stroke(np.array([[0.0, 12], [90, 12]]), style.colour, 6, style.dashes)])
    result = QIcon(pixmap)
    result.addPixmap(pixmap, QIcon.Mode.Selected)
    return result


class Comparison(Area):
    def __init__(self, validation: Validation, actions: dict[str, QAction]) -> None:
        super().__init__("bar")
        self.validation, self.live, self.session = validation, validation.live, validation.live.session
        self.table, self.buttons = QTableWidget(), QWidget()
        self._look: object = None  #: what the table was laid out for
        self.table.setAccessibleName("Learners on show")
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.table.setTabKeyNavigation(False)
        self.table.setShowGrid(False)
        self.table.setWordWrap(False)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.itemSelectionChanged.connect(self._activate)
        self.hold_out = button(actions["hold-out"], "link")
        commands = (
            button(actions[id], with_text=True) for id in ("side-by-side", "next-plot", "unpin", "export-table")
        )
        self.buttons.setLayout(row(*commands, None, self.hold_out, spacing=2, margins=(6, 2, 6, 2)))
        self.setLayout(column(self.table, self.buttons, spacing=0, margins=(0, 1, 0, 0)))
        for signal in self.live.arrived, self.live.became_outdated, validation.changed:
            signal.connect(self.refresh)
        self.hide()

    def _activate(self) -> None:
        index = self.table.currentRow()
        if 0 <= index < len(self.session.scene.shown):
            self.session.look_by(learner_edits.activate, index)

    def refresh(self) -> None:
        frame, table, theme = self.live.frame, self.table, self.session.theme
        self.setVisible(frame is not None and sum(entry.step is None for entry in frame.outcome.scene.shown) > 1)
        if frame is None or not self.isVisible():
            return
        scene = frame.outcome.scene
        header, *rows = comparison(frame.outcome, self.validation.errors_of(frame.outcome))
        styles = [boundary_style(scene, i, theme) for i in range(len(rows))]
        self.hold_out.setVisible(not len(scene.test))  # training errors alone would choose the wrong learner
        table.blockSignals(True)
        look = [(style.colour, style.dashes) for style in styles], header, theme
        if look != self._look:
            self._look = look
            self._lay_out(header, styles)
        for i, cells in enumerate(rows):
            for j, text in enumerate(cells):
                item = table.item(i, j)
                if item:
                    item.setText("…" if j and self.live.outdated else text)
        table.selectRow(scene.active)
        table.blockSignals(False)

    def _lay_out(self, header: list[str], styles: list[Stroke]) -> None:
        table, scale = self.table, control_scale(self.session.theme)
        self.buttons.setVisible(not self.session.presenting)
        table.setColumnCount(len(header))
        table.setRowCount(len(styles))
        table.setHorizontalHeaderLabels([_SHORT.get(name, name) for name in header])
        table.setIconSize(QSize(30, 8) * scale)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for j, name in enumerate(header):
            side = Qt.AlignmentFlag.AlignRight if j else Qt.AlignmentFlag.AlignLeft
            alignment = side | Qt.AlignmentFlag.AlignVCenter
            width = max(table.fontMetrics().horizontalAdvance(_SHORT.get(name, "")), 42 * scale)
            table.horizontalHeaderItem(j).setTextAlignment(alignment)  # type: ignore[union-attr]
            table.setColumnWidth(j, round(width + 16 * scale))
            table.setColumnHidden(j, self.session.presenting and name == "Fit time (ms)")
            for i, style in enumerate(styles):
                item = QTableWidgetItem() if j else QTableWidgetItem(_line_icon(style), "")
                item.setTextAlignment(alignment)
                table.setItem(i, j, item)
        height = round(20 * scale)
        table.verticalHeader().setMinimumSectionSize(height)
        table.verticalHeader().setDefaultSectionSize(height)
        table.horizontalHeader().setFixedHeight(height + 2)
        table.setFixedHeight(height * (len(styles) + 1) + 4)
