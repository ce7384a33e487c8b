"""The few controls that stay during a presentation."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from ...scene.controls import offers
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
        self.name, self.classes = label(role="muted"), ClassBar(self.session, actions, room=32)
        self.results.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.results.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.pens = QWidget()
        self.pens.setLayout(row(*(button(actions[id]) for id in ("pointer", "pen", "guess")), spacing=0))
        clicker = row(*(button(actions[id], "outlined") for id in ("click-back", "click-on")), spacing=4)
        top = row(self.picker, self.name, self.results, clicker, spacing=16)
        top.setStretch(2, 1)
        ends = row(self.pens, self.more, button(actions["present"]), spacing=4)
        bottom = row(self.classes, self.form, self.costs, None, ends, spacing=14)
        bottom.setStretch(1, 4)
        bottom.setStretch(2, 4)
        self.setLayout(column(top, bottom, spacing=2, margins=(12, 4, 8, 4)))
        self._slide: object = None
        self._undo = actions["undo"]
        live.redraw.connect(self.refresh)
        self.session.changed.connect(self.refresh)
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
        document = self.session.document
        if document.subject != self._slide:
            self._slide = document.subject
            self.costs.show_values([])
        scene = document.scene
        has_tools, has_list = (offers(scene, control) and not scene.is_text_only for control in ("tools", "learner"))
        self.costs.refresh()
        has_costs = bool(self.costs.fields) and offers(scene, "costs")
        self.costs.setVisible(has_costs and not scene.is_asking)  # until the answer, they move nothing on show
        self.form.setVisible(not (has_costs or scene.is_text_only))
        self.picker.setVisible(has_list)
        self.name.setVisible(not (has_list or scene.is_text_only) and len(scene.shown) == 1)
        self.name.setText(scene.learner.short_title or scene.learner.title)
        self.classes.setVisible(has_tools)
        self.pens.setVisible(not (has_tools or scene.is_text_only))
        self.results.setText("" if scene.is_text_only else "    ".join(self._figures()))
        self.results.setEnabled(not self.live.outdated)

    def _figures(self) -> list[str]:
        fit, truth = self.live.fit, self.live.frame and self.live.frame.outcome.truth
        headlines = [line for line in (headline(fit, "Training"), headline(fit, "Test")) if line[1] not in "–?"]
        errors = [f"{name} {figure}" for name, figure, _ in headlines]
        if truth:
            return [*([] if self.costs.fields else errors[-1:]), truth_in_words(truth)]
        if fit and fit.facts and fit.train.error is None:
            return [" ".join(fit.facts[0])]
        if fit and (fit.test if fit.test.size else fit.train).undecided:
            return [f"{errors[-1]}, with {headlines[-1][2]}"]
        return errors
