"""The panel on the right: the learner, the data's own settings when it has any, and the results."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QScrollArea, QWidget

from ...scene import edits
from ..live import Live
from ..style import Area, button, column, label, row
from ..validation import Validation
from .features import FeaturePanel
from .form import Form
from .learner import LearnerPanel
from .results import Facts, Tiles
from .truth import TruthPanel


class GeneratorPanel(QWidget):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.session, self.heading, self.form = live.session, label(role="heading"), Form(live, self._set)
        self.setLayout(column(self.heading, self.form))
        self.session.changed.connect(self.refresh)

    def _set(self, key: str, value: Any) -> None:
        generator = self.session.scene.generator
        if generator:
            self.session.edit(f"Change {key}", lambda scene: edits.regenerate(scene, generator.replace(**{key: value})))

    def refresh(self) -> None:
        generator = self.session.scene.generator
        self.setVisible(generator is not None)
        if generator:
            self.heading.setText(f"DATA: {generator.title.upper()}")
            self.form.show_values(list(generator.parameters()))


class Sidebar(Area):
    def __init__(self, validation: Validation, actions: dict[str, QAction]) -> None:
        super().__init__("sidebar")
        live = validation.live
        self.session = live.session
        self.learner, self.tiles, self.facts = LearnerPanel(live), Tiles(validation, actions), Facts(live)
        self.generator, self.truth = GeneratorPanel(live), TruthPanel(live, actions)
        self.sample = button(actions["sample"], "outlined", with_text=True)
        self.features, inside = FeaturePanel(live, actions), QWidget()
        results = self.features, self.facts, row(self.sample, None), self.truth, self.generator
        inside.setLayout(column(self.learner, Area("divider"), *results, None, spacing=11, margins=(12, 12, 12, 8)))
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setWidget(inside)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        extras = (button(actions[id], "outlined", with_text=True) for id in ("pin", "evaluate", "inside"))
        foot = column(self.tiles, row(*extras, None, spacing=4), spacing=8, margins=(12, 4, 12, 10))
        self.setLayout(column(self.scroller, foot, spacing=0, margins=(1, 0, 0, 0)))
        self.setFixedWidth(316)
        self.session.changed.connect(self.refresh)

    def refresh(self) -> None:
        scene = self.session.scene
        locks = scene.locks
        self.sample.setVisible(bool(scene.gaussians))
        self.learner.picker.setEnabled(not locks & {"method", "settings"})
        self.learner.form.setEnabled("settings" not in locks)
        self.generator.setEnabled("data" not in locks)

    def showEvent(self, event: Any) -> None:
        for part in self, self.features, self.generator, self.truth:
            part.refresh()
