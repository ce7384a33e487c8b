"""The features of opened data: whether they are standardised, and which two are on show."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from ...algorithms.core.numbers import count
from ...scene import edits
from ..session import Session
from ..style import column, combo, label, named


class FeaturePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._listed: tuple[str, ...] = ()
        self.heading, self.remark = label(role="heading"), label(role="muted", wrap=True)
        self.standardise = named(QCheckBox("Standardise the features"), "Standardise the features")
        self.standardise.setToolTip(
            "<p>The learner sees each feature with mean 0 and standard deviation 1, so that none decides every "
            "distance. The axes keep their units.</p>"
        )
        self.standardise.clicked.connect(lambda on: session.edit("Standardise", edits.with_standardising, on))
        self.standardise.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.boxes, self.choice = (combo("Horizontal axis"), combo("Vertical axis")), QWidget()
        form = QFormLayout(self.choice)
        form.setContentsMargins(0, 0, 0, 0)
        for axis, box in enumerate(self.boxes):
            form.addRow(("Across", "Up")[axis], box)
            box.activated.connect(partial(self._choose, axis))
        self.setLayout(column(self.heading, self.standardise, self.choice, self.remark))
        session.changed.connect(self.refresh)

    def _choose(self, axis: int, feature: int) -> None:
        self.session.look_at(self.session.document.with_scene(edits.with_axis(self.session.scene, axis, feature)))

    def refresh(self) -> None:
        scene = self.session.scene
        preparation, features = scene.preparation, scene.features
        self.setVisible(bool(scene.columns or preparation.standardise or len(features) != 2) and not scene.shows_table)
        self.heading.setText(count(len(features), "feature").upper())
        self.standardise.setChecked(preparation.standardise)
        is_sliced = len(features) > 2 and not preparation.project
        self.choice.setVisible(is_sliced)
        self.remark.setVisible(is_sliced or preparation.project)
        self.remark.setText(
            "The learner uses them all. The shading is a slice through their mean, so a point may lie in another "
            "colour than it gets. Crosses mark the real errors."
            if is_sliced
            else "The learner sees only their first two principal components."
        )
        for box, axis in zip(self.boxes, scene.axes, strict=True):
            if features != self._listed:
                box.clear()
                box.addItems(features)
            box.setCurrentIndex(axis)
        self._listed = features
