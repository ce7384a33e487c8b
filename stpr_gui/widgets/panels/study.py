"""The Evaluate pane: confusion matrix, ROC curve, cross-validation and sweeps, worked out in the background."""

import time
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from ...algorithms.core.numbers import Array
from ...picture.studies import place_among, study_picture
from ...scene import learner_edits
from ...scene.evaluation import Outcome
from ...scene.scene import STUDIES, Scene, Study
from ...scene.studies import Finding, Roc, Sweep, examine, study_inputs, sweepable, swept
from ..live import Live
from ..plot.view import LegendStrip, PictureView
from ..style import Area, button, choose, column, combo, label, row
from ..worker import Job, Worker

_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


def _with_study(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, study=replace(scene.study or Study(), **changes))


def _examine(outcome: Outcome, dragging: bool) -> Finding:
    """A sweep would slow a drag down, so it waits for the mouse to rest."""
    if dragging and outcome.scene.study and outcome.scene.study.kind == "sweep":
        time.sleep(0.1)
    return examine(outcome)


class StudyView(PictureView):
    picked = Signal(object)  #: a place in the picture
    nudged = Signal(object)  #: a direction

    def __init__(self, live: Live) -> None:
        super().__init__("Evaluation; the arrow keys move the threshold or the swept value")
        self.live = live
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.live.session.history.begin_gesture()
        self.mouseMoveEvent(event)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() and self.picture:
            self.picked.emit(self.picture.viewport.to_data(self.pixels_at(event.position())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.live.session.end_gesture()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = _ARROWS.get(Qt.Key(event.key()))
        if direction:
            self.nudged.emit(np.array(direction))
        else:
            event.ignore()


class StudyPane(Area):
    def __init__(self, live: Live, actions: dict[str, QAction]) -> None:
        super().__init__("pane")
        self.live, self.session, self.worker = live, live.session, Worker(self)
        self.finding: Finding | None = None
        self._asked: Hashable = None
        self.view, self.legend, self.controls = StudyView(live), LegendStrip(), QWidget()
        self.tabs = {kind: button(title) for kind, title in STUDIES.items()}
        self.measure = combo(
            "Points to judge by", {"test": "test points", "cv": "cross-validation", "train": "training points"}
        )
        self.folds = combo("Folds", {k: f"{k} folds" for k in (2, 3, 5, 10, 20)})
        self.keys = combo("Parameter to sweep"), combo("Second parameter to sweep")
        self.progress, self.activity, self.stop = (
            QProgressBar(maximum=0, textVisible=False),
            label(role="muted"),
            button("Cancel", "link"),
        )
        self.progress.setFixedWidth(50)
        for kind, tab in self.tabs.items():
            tab.setCheckable(True)
            tab.clicked.connect(partial(self._choose_kind, kind))
        for box, letters in (self.measure, 10), (self.folds, 5), (self.keys[0], 7), (self.keys[1], 7):
            box.setMinimumContentsLength(letters)
            box.activated.connect(self._read_controls)
        tabs = row(
            *self.tabs.values(), None, *(button(actions[id]) for id in ("export-study", "close-study")), spacing=2
        )
        self.controls.setLayout(
            column(tabs, row(*self.keys, self.measure, self.folds, None), spacing=4, margins=(10, 6, 8, 0))
        )
        footer = row(self.legend, self.progress, self.activity, self.stop, margins=(0, 0, 10, 2))
        footer.setStretch(0, 1)
        layout = column(self.controls, self.view, footer, spacing=0)
        self.setLayout(layout)
        layout.setStretch(1, 1)

        self._ticker = QTimer(self, interval=200)
        self._ticker.timeout.connect(self._draw)
        self.worker.finished.connect(self._accept)
        self.worker.failed.connect(self._fail)
        self.stop.clicked.connect(self._stop_or_restart)
        self.view.picked.connect(self._pick)
        self.view.nudged.connect(self._nudge)
        self.view.resized.connect(self._draw)
        self.session.changed.connect(self._show_controls)
        self.session.theme_changed.connect(self._show_controls)
        live.arrived.connect(self._ask)
        live.became_outdated.connect(self._draw)
        self._show_controls()

    def _choose_kind(self, kind: str, *_: object) -> None:
        measure = {"measure": "cv"} if kind == "sweep" else {}  # parameters are not to be chosen by the test points
        self.session.edit("Evaluate", _with_study, kind=kind, **measure)
        self._show_controls()

    def _read_controls(self) -> None:
        keys = tuple(key for box in self.keys if (key := box.currentData()))
        self.session.edit(
            "Evaluate", _with_study, measure=self.measure.currentData(), folds=self.folds.currentData(), keys=keys
        )

    def _show_controls(self) -> None:
        scene = self.session.scene
        self.setVisible(scene.study is not None)
        study = scene.study
        if study is None:
            self.worker.cancel()
            self._asked = self.finding = None
            return
        self.controls.setVisible(not self.session.presenting)
        for kind, tab in self.tabs.items():
            tab.setChecked(kind == study.kind)
        options, chosen = {p.key: p.label for p in sweepable(scene.learner)}, [p.key for p in swept(scene)]
        for i, box in enumerate(self.keys):
            own = (
                {"": "alone"} | {key: f"× {title}" for key, title in options.items() if key != chosen[0]}
                if i
                else options
            )
            if [box.itemData(j) for j in range(box.count())] != list(own):
                box.clear()
                for key, title in own.items():
                    box.addItem(title, key)
            choose(box, chosen[i] if i < len(chosen) else "")
            box.setVisible(study.kind == "sweep" and bool(options))
        measure = study.measure_in(scene)
        choose(self.measure, measure)
        choose(self.folds, study.folds)
        self.measure.setVisible(study.kind in ("confusion", "roc") or (study.kind == "sweep" and len(chosen) == 2))
        self.folds.setVisible(study.kind in ("folds", "sweep") or measure == "cv")

    def _ask(self) -> None:
        outcome = self.live.frame and self.live.frame.outcome
        if not (outcome and outcome.scene.study and self.session.scene.study):
            return
        inputs = study_inputs(outcome)
        if inputs != self._asked:
            self._asked = inputs
            self.worker.submit(Job(partial(_examine, outcome, self.session.history.in_gesture), grace_seconds=0.05))
            if not self._ticker.isActive():
                self._ticker.start()
        elif self.worker.latest is None:
            self._draw()

    def _accept(self, job: Job, finding: Finding) -> None:
        self.finding = finding
        self._ticker.stop()
        if self.worker.latest:
            self._ticker.start()
        self._draw(fresh=True)

    def _fail(self, job: Job, error: Exception) -> None:
        self.live.crashed.emit(error)
        self._accept(job, f"This failed unexpectedly ({type(error).__name__}).")

    def _stop_or_restart(self) -> None:
        job = self.worker.latest
        if job:
            self.worker.cancel()
            self._accept(job, "Cancelled.")
        else:
            self._asked = None
            self._ask()

    def _draw(self, fresh: bool = False) -> None:
        theme, frame = self.session.theme, self.live.frame
        waiting = self.worker.latest is not None and not fresh
        for part in self.progress, self.activity:
            part.setVisible(waiting)
        self.activity.setText(self.worker.activity)
        self.stop.setVisible(waiting or self.finding == "Cancelled.")
        self.stop.setText("Cancel" if waiting else "Start again")
        self.view.configure(theme, title=True, ticks=3.0 if isinstance(self.finding, Roc | Sweep) else 3.8)
        is_old = waiting or self.live.outdated
        if frame and self.isVisible():
            picture = study_picture(self.finding or "", frame.outcome, theme, *self.view.plot_size)
            self.view.show_picture(picture, is_pale=is_old)
            self.legend.show_legend(picture.legend, theme)

    def _pick(self, place: Array) -> None:
        finding, scene = self.finding, self.session.scene
        if self.worker.latest or self.live.outdated:
            return
        if isinstance(finding, Roc):
            distances = np.hypot(100 * finding.false_positives - place[0], 100 * finding.true_positives - place[1])
            self.session.edit("Move threshold", _with_study, threshold=finding.threshold_at(int(distances.argmin())))
        elif isinstance(finding, Sweep) and list(finding.parameters) == swept(scene):
            chosen = zip(finding.parameters, finding.values, place, strict=False)
            settings = {p.key: values[int(np.clip(at, 0, len(values) - 1))] for p, values, at in chosen}
            self.session.edit("Set swept value", learner_edits.with_learner, scene.learner.replace(**settings))

    def _nudge(self, direction: Array) -> None:
        finding, study, fit = self.finding, self.session.scene.study, self.live.fit
        if isinstance(finding, Roc) and study:
            last = len(finding.thresholds) - 1
            index = int(np.clip(finding.index_of(study.threshold) + direction.sum() * (last // 40 + 1), 0, last))
            self.session.edit("Move threshold", _with_study, threshold=finding.threshold_at(index))
        elif isinstance(finding, Sweep) and fit and fit.model:
            present = fit.model.params | {
                k: v for k, v in self.session.scene.learner.settings().items() if v is not None
            }
            places = [
                place_among(values, present.get(p.key), p.log)
                for p, values in zip(finding.parameters, finding.values, strict=True)
            ]
            self._pick(np.nan_to_num(np.resize(places, 2)) + direction)
