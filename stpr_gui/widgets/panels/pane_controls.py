"""The pane's tabs, and the few controls that each of them has."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from ...algorithms import Real
from ...scene import handwriting
from ...scene.scene import STUDIES, VIEWS, Scene, Study
from ...scene.studies import sweepable, swept
from ...scene.views import offered_views, with_study
from ..live import Live
from ..style import button, choose, column, combo, offer, row
from .form import Form

NOISE = Real("Noise", 0.0, "Added to the images before they are reconstructed.", limits=(0, 1), slider=(0, 0.6))
LIFT = Real("Lift", 1.0, "From the plane, up into three dimensions, and the cut back down.", limits=(0, 1))
NOISE.key, LIFT.key = "noise", "lift"
RISE_SECONDS = 3.5


class PaneControls(QWidget):
    def __init__(self, live: Live, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.live, self.session, self.header = live, live.session, QWidget()
        self.kinds = combo("Evaluation", STUDIES)
        self.kinds.setPlaceholderText("Evaluate")
        self.tabs = {kind: button(title) for kind, title in VIEWS.items()}
        self.measure = combo(
            "Points to judge by", {"test": "test points", "cv": "cross-validation", "train": "training points"}
        )
        self.folds = combo("Folds", {k: f"{k} folds" for k in (2, 3, 5, 10, 20)})
        self.keys = combo("Parameter to sweep"), combo("Second parameter to sweep")
        self.form = Form(live, self._set, across=True)
        self.all_errors = button("Show all errors", "link")
        self.clear, self.add = button("Clear", "outlined"), button("Add it as", "outlined")
        self.label = combo("Its class")
        self.rise, self.all_losses = button("Rise", "outlined"), button("All losses", "outlined")
        self.all_losses.setCheckable(True)
        self.all_losses.clicked.connect(lambda on: self.session.edit("Show losses", with_study, all_losses=on))
        self.rise.clicked.connect(self.start_rising)
        self._rising, self._rise_began = QTimer(self, interval=16), 0.0
        self._rising.timeout.connect(self._rise)
        self.kinds.activated.connect(lambda: self.choose_kind(self.kinds.currentData()))
        for kind, tab in self.tabs.items():
            tab.setCheckable(True)
            tab.clicked.connect(partial(self.choose_kind, kind))
        for box, letters in (self.measure, 10), (self.folds, 5), (self.keys[0], 7), (self.keys[1], 7):
            box.setMinimumContentsLength(letters)
            box.activated.connect(self._read)
        self.kinds.setMinimumContentsLength(6)
        self.label.setMinimumContentsLength(4)
        self.all_errors.clicked.connect(lambda: self.session.edit("Show images", with_study, cell=None))
        self.clear.clicked.connect(lambda: self.session.edit("Clear the pad", handwriting.clear_pad))
        self.add.clicked.connect(
            lambda: self.session.edit("Add drawing", handwriting.add_drawing, self.label.currentData())
        )

        buttons = (button(actions[id]) for id in ("export-study", "close-study"))
        self.header.setLayout(row(self.kinds, *self.tabs.values(), None, *buttons, spacing=2))
        judging = *self.keys, self.measure, self.folds, self.all_errors
        viewing = self.all_losses, self.rise, self.form, self.clear, self.add, self.label
        self.setLayout(column(self.header, row(*judging, *viewing, None), spacing=4, margins=(10, 6, 8, 0)))
        live.details_due.connect(self.refresh)

    def choose_kind(self, kind: str, *_: object) -> None:
        measure = {"measure": "cv"} if kind == "sweep" else {}  # parameters are not to be chosen by the test points
        self.session.edit("Evaluate", with_study, kind=kind, cell=None, **measure)
        if kind == "surface":
            self.start_rising()
        self.refresh()

    def start_rising(self) -> None:
        self._rise_began = time.monotonic()
        self._rising.start()
        self._rise()

    def _rise(self) -> None:
        study, lift = self.session.scene.study, min((time.monotonic() - self._rise_began) / RISE_SECONDS, 1)
        if study:
            self.session.look(study=replace(study, lift=lift if study.kind == "surface" else 1.0))
        if lift == 1 or not (study and study.kind == "surface"):
            self._rising.stop()

    def _set(self, key: str, value: object) -> None:
        self._rising.stop()
        parameter = NOISE if key == NOISE.key else LIFT
        self.session.edit(f"Change {key}", lambda scene: with_study(scene, **{key: parameter.parse(value)}))

    def _read(self) -> None:
        keys = tuple(filter(None, (box.currentData() for box in self.keys)))
        self.session.edit(
            "Evaluate", with_study, measure=self.measure.currentData(), folds=self.folds.currentData(), keys=keys
        )

    def refresh(self) -> None:
        scene, fit, is_at_desk = self.session.scene, self.live.fit, not self.session.presenting
        study = scene.study
        if study is None:
            return
        kind, offered = study.kind, offered_views(scene)
        self.header.setVisible(is_at_desk)
        self.kinds.setCurrentIndex(self.kinds.findData(kind))
        for id, tab in self.tabs.items():
            tab.setChecked(id == kind)
            tab.setVisible(id in offered or id == kind)

        self._show_keys(scene, kind if is_at_desk else "")
        self._show_measures(scene, kind if is_at_desk else "", has_rule=bool(fit and fit.has_rule))
        self._show_sliders(scene, study)
        self.all_losses.setVisible(is_at_desk and kind == "scores" and bool(fit and fit.model and fit.model.surrogate))
        self.all_losses.setChecked(study.all_losses)
        offer(self.label, dict(enumerate(scene.classes)))
        for part in self.clear, self.add, self.label:
            part.setVisible(kind == "pad" and kind in offered)

    def _show_keys(self, scene: Scene, kind: str) -> None:
        """Of the parameters to sweep."""
        options = {p.key: p.label for p in sweepable(scene.learner)}
        first, second, *_ = *(p.key for p in swept(scene)), "", ""
        offer(self.keys[0], options)
        offer(self.keys[1], {"": "alone"} | {key: f"× {title}" for key, title in options.items() if key != first})
        choose(self.keys[0], first)
        choose(self.keys[1], second)
        self.keys[0].setVisible(bool(options) and kind in ("sweep", "bias"))
        self.keys[1].setVisible(bool(options) and kind == "sweep")

    def _show_measures(self, scene: Scene, kind: str, has_rule: bool) -> None:
        assert scene.study
        measure, has_errors = scene.study.measure_in(scene), kind == "images" and has_rule
        has_measure = kind in ("confusion", "roc") or has_errors or (kind == "sweep" and len(swept(scene)) == 2)
        choose(self.measure, measure)
        choose(self.folds, scene.study.folds)
        self.measure.setVisible(has_measure)
        self.folds.setVisible(kind in ("folds", "sweep") or (has_measure and measure == "cv"))
        self.all_errors.setVisible(has_errors and scene.study.cell is not None)

    def _show_sliders(self, scene: Scene, study: Study) -> None:
        if study.kind == "surface":
            self.form.show_values([(LIFT, round(study.lift, 2))])
        else:
            has_noise = study.kind == "images" and scene.learner.reconstructs
            self.form.show_values([(NOISE, study.noise)] if has_noise else [])
        self.form.setVisible(bool(self.form.fields))
        self.rise.setVisible(study.kind == "surface")
