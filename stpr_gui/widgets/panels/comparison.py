"""The table of the learners on show. A click on a row makes that learner the one that the form sets."""

from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from ...picture.overlay import boundary_style
from ...picture.primitives import Stroke
from ...scene import learner_edits
from ...scene.comparison import comparison
from ..live import Live
from ..plot.painting import paint_primitives
from ..style import Area, button, column, control_scale, row

_SHORT = {
    "Training error (%)": "Train %",
    "Test error (%)": "Test %",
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
    def __init__(self, live: Live, actions: dict[str, QAction]) -> None:
        super().__init__("bar")
        self.live, self.session = live, live.session
        self.table, self.buttons = QTableWidget(), QWidget()
        self._styles: list[Any] = []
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
        ids, self.hold_out = ("side-by-side", "next-plot", "unpin", "export-table"), button(actions["hold-out"], "link")
        self.buttons.setLayout(
            row(
                *(button(actions[id], with_text=True) for id in ids),
                None,
                self.hold_out,
                spacing=2,
                margins=(6, 2, 6, 2),
            )
        )
        self.setLayout(column(self.table, self.buttons, spacing=0, margins=(0, 1, 0, 0)))
        live.arrived.connect(self.refresh)
        live.became_outdated.connect(self.refresh)
        self.hide()

    def _activate(self) -> None:
        index = self.table.currentRow()
        if 0 <= index < len(self.session.scene.shown):
            self.session.look_at(self.session.document.with_scene(learner_edits.activate(self.session.scene, index)))

    def refresh(self) -> None:
        frame, table, theme = self.live.frame, self.table, self.session.theme
        self.setVisible(frame is not None and sum(entry.step is None for entry in frame.outcome.scene.shown) > 1)
        if frame is None or not self.isVisible():
            return
        scene, (header, *rows) = frame.outcome.scene, comparison(frame.outcome)
        styles: list[Any] = [
            (boundary_style(scene, i, theme).colour, boundary_style(scene, i, theme).dashes) for i in range(len(rows))
        ]
        self.hold_out.setVisible(not len(scene.test))  # training errors alone would choose the wrong learner
        table.blockSignals(True)
        styles = [*styles, header, theme]
        if styles != self._styles:
            self._styles = styles
            self._lay_out(header, [boundary_style(scene, i, theme) for i in range(len(rows))])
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
            alignment = (
                Qt.AlignmentFlag.AlignRight if j else Qt.AlignmentFlag.AlignLeft
            ) | Qt.AlignmentFlag.AlignVCenter
            table.horizontalHeaderItem(j).setTextAlignment(alignment)  # type: ignore[union-attr]
            table.setColumnWidth(
                j,
                max(table.fontMetrics().horizontalAdvance(_SHORT.get(name, "")), round(42 * scale)) + round(16 * scale),
            )
            for i, style in enumerate(styles):
                item = QTableWidgetItem() if j else QTableWidgetItem(_line_icon(style), "")
                item.setTextAlignment(alignment)
                table.setItem(i, j, item)
        height = round(20 * scale)
        table.verticalHeader().setMinimumSectionSize(height)
        table.verticalHeader().setDefaultSectionSize(height)
        table.horizontalHeader().setFixedHeight(height + 2)
        table.setFixedHeight(height * (len(styles) + 1) + 4)
