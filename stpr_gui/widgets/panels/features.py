"""The features of opened data: which the learner sees and how, and which are on show."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from ...algorithms.core.numbers import count
from ...scene import feature_edits
from ...scene.line import curves_on_show, offered_curves
from ...scene.plane import DERIVED_AXES
from ...scene.scene import CURVES, Scene
from ...scene.views import offered_views
from ..live import Live
from ..style import button, choose, column, combo, label, named, offer, row


def _remark(scene: Scene) -> str:
    if scene.preparation.project:
        return "The learner sees only their first two principal components."
    if not scene.is_sliced:
        return ""
    where = "the mean, or a selected point" if scene.through is None else "the ringed point"
    return f"The regions are a slice through {where}. Crosses mark the real errors."


class FeaturePanel(QWidget):
    def __init__(self, live: Live, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.live, self.session = live, live.session
        self.heading, self.remark = label(role="heading"), label(role="muted", wrap=True)
        self.standardise = named(QCheckBox("Standardise the features"), "Standardise the features")
        self.standardise.setToolTip(
            "<p>The learner sees each feature with mean 0 and standard deviation 1, so that none decides every "
            "distance. The axes keep their units.</p>"
        )
        self.standardise.clicked.connect(
            lambda on: self.session.edit("Standardise", feature_edits.with_standardising, on)
        )
        self.standardise.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.views = {id: button(actions[f"view-{id}"], "outlined") for id in ("features", "images", "pad")}
        self.boxes, self.curves = (combo("Horizontal axis"), combo("Vertical axis")), combo("Curves")
        self.form = QFormLayout()
        for axis, box in enumerate(self.boxes):
            self.form.addRow(("Across", "Up")[axis], box)
            box.activated.connect(partial(self._choose, axis, box))
        self.form.addRow("Curves", self.curves)
        self.curves.activated.connect(
            lambda: self.session.edit("Choose curves", replace, curves=self.curves.currentData())
        )
        self.use = button(actions["use-features"], "link")
        top = row(self.heading, None, self.use)
        self.setLayout(column(top, row(*self.views.values(), None), self.form, self.standardise, self.remark))
        self.session.changed.connect(self.refresh)
        live.details_due.connect(self._show_curves)

    def _choose(self, axis: int, box: QComboBox, *_: object) -> None:
        choice = box.currentData()
        if isinstance(choice, str):
            self.session.look_by(feature_edits.with_axes, choice)
        else:
            self.session.look_by(feature_edits.with_axis, axis, choice)
        self.refresh()

    def refresh(self) -> None:
        scene = self.session.scene
        preparation, features = scene.preparation, scene.features
        is_opened = bool(scene.columns or preparation.standardise or len(features) > 2)
        self.setVisible((is_opened or scene.is_line) and not scene.shows_table)
        whole = count(len(features), "pixel" if scene.image_shape else "feature")
        self.heading.setText((f"{len(scene.used):,} of {whole}" if preparation.off else whole).upper())
        self.use.setVisible(len(features) > 1)
        self.standardise.setVisible(is_opened)
        self.standardise.setChecked(preparation.standardise)
        for id, view in self.views.items():
            view.setVisible(id in offered_views(scene))
        self.remark.setText(_remark(scene))
        self.remark.setVisible(bool(self.remark.text()))
        self.form.setRowVisible(self.curves, scene.is_line)
        for axis, box in enumerate(self.boxes):
            self.form.setRowVisible(box, scene.is_sliced and not (axis and isinstance(scene.axes, str)))
            if scene.is_sliced:
                offer(box, {**DERIVED_AXES, **{j: features[j] for j in scene.used}})
                choose(box, scene.axes if isinstance(scene.axes, str) else scene.axes[axis])
        self.form.labelForField(self.boxes[0]).setText("Axes" if isinstance(scene.axes, str) else "Across")  # type: ignore[attr-defined]

    def _show_curves(self) -> None:
        frame = self.live.frame
        if frame and frame.outcome.scene.is_line and self.isVisible():
            fit = frame.outcome.active
            offer(self.curves, {kind: CURVES[kind] for kind in offered_curves(fit) or ["densities"]})
            choose(self.curves, curves_on_show(frame.outcome.scene, fit))
