"""The few controls that stay during a presentation."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton

from ...scene.reports import truth_in_words
from ..live import Live
from ..style import Area, button, column, label, row
from .classes import ClassBar
from .learner import LearnerForm, LearnerPicker
from .results import headline
from .truth import CostForm


class PresenterBar(Area):
    def __init__(self, live: Live, actions: dict[str, QAction]) -> None:
        super().__init__("bar")
        self.live, self.session = live, live.session
        self.picker, self.results = LearnerPicker(self.session), label(role="title")
        self.picker.setMinimumContentsLength(21)
        self.form, self.costs = LearnerForm(live, across=True), CostForm(live, across=True)
        self.more = button("Menu", "outlined")
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        top = row(self.picker, self.results, spacing=16)
        top.addLayout(row(*(button(actions[id], "outlined") for id in ("click-back", "click-on")), spacing=4))
        top.setStretch(1, 1)
        self.results.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.results.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        bottom = row(
            ClassBar(self.session, actions, room=32),
            self.form,
            self.costs,
            None,
            row(self.more, button(actions["present"]), spacing=4),
            spacing=14,
        )
        bottom.setStretch(1, 4)
        bottom.setStretch(2, 4)
        self.setLayout(column(top, bottom, spacing=2, margins=(12, 4, 8, 4)))
        self._slide: object = None
        self._undo = actions["undo"]
        live.redraw.connect(self.refresh)
        self.hide()

    def offer(self, menus: Iterable[QMenu]) -> None:
        """The menu bar's menus, so that nothing needs a keyboard."""
        own = QMenu(self.more)
        own.addActions([self._undo, *(menu.menuAction() for menu in menus)])
        self.more.setMenu(own)

    def showEvent(self, event: Any) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        fit, document = self.live.fit, self.session.document
        slide = document.subject
        if slide != self._slide:
            self._slide = slide
            self.costs.show_values([])
        self.costs.refresh()
        self.costs.setVisible(bool(self.costs.fields))
        self.form.setVisible(not self.costs.fields)
        figures = [
            f"{name} {figure}"
            for name, figure, _ in (headline(fit, part) for part in ("Training", "Test"))
            if figure != "–"
        ]
        truth = self.live.frame and self.live.frame.outcome.truth
        if truth:
            figures = [*([] if self.costs.fields else figures[-1:]), truth_in_words(truth)]
        elif fit and fit.facts and fit.train.error is None:
            figures = [" ".join(fit.facts[0])]
        self.results.setText("    ".join(figures))
        self.results.setEnabled(not self.live.outdated)
