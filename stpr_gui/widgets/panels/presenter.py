"""The few controls that stay during a presentation."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy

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
        top = row(self.picker, self.results, spacing=16)
        top.setStretch(1, 1)
        self.results.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.results.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        bottom = row(
            ClassBar(self.session, actions, room=32),
            self.form,
            self.costs,
            None,
            button(actions["present"]),
            spacing=14,
        )
        bottom.setStretch(1, 4)
        bottom.setStretch(2, 4)
        self.setLayout(column(top, bottom, spacing=2, margins=(12, 4, 8, 4)))
        self._slide: object = None
        live.redraw.connect(self.refresh)
        self.hide()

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
