"""The pane beside the plot: an evaluation, or a view inside the model, worked out in the background."""

import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar

from ...algorithms import CannotFit
from ...algorithms.core.numbers import Array
from ...algorithms.core.progress import published_to
from ...picture.primitives import Legend, Primitive, Remark
from ...picture.studies import place_among
from ...picture.typesetting import typeset
from ...picture.views import pane_picture
from ...scene import learner_edits
from ...scene.handwriting import Reading
from ...scene.outcome import Outcome
from ...scene.scores import Scores
from ...scene.structure import Working
from ...scene.studies import Confusion, Folds, Roc, Sweep, swept
from ...scene.views import finding_inputs, finding_of, with_study
from ..live import Live
from ..plot.view import LegendStrip
from ..style import Area, button, column, label, row
from ..worker import Job, Worker
from .pane_controls import PaneControls
from .pane_view import PaneView

CANCELLED = "Cancelled."


def _examine(outcome: Outcome, dragging: bool, so_far: list[tuple[Outcome, object]]) -> tuple[Outcome, object]:
    """A sweep would slow a drag down, so it waits for the mouse to rest."""
    if dragging and outcome.scene.study and outcome.scene.study.kind in ("sweep", "learning", "bias"):
        time.sleep(0.1)
    with published_to(lambda part: so_far.append((outcome, part))):
        finding = finding_of(outcome)
    for tex in finding.formula.splitlines() if isinstance(finding, Working) else ():
        typeset(tex)  # it is slow only the first time
    return outcome, finding


def _echo(echo: Callable[[Array], Iterable[Primitive]], xy: Array) -> list[Primitive]:
    try:
        return list(echo(xy))
    except CannotFit:
        return []


class StudyPane(Area):
    def __init__(self, live: Live, actions: dict[str, QAction]) -> None:
        super().__init__("pane")
        self.live, self.session, self.worker = live, live.session, Worker(self)
        self.finding: object = ""
        self._asked: Hashable = None
        self._outcome: Outcome | None = None
        self._so_far: list[tuple[Outcome, object]] = []  #: what the running job has published
        self.view, self.legend, self.controls = PaneView(self.session), LegendStrip(), PaneControls(live, actions)
        self.progress, self.activity = QProgressBar(maximum=0, textVisible=False), label(role="muted")
        self.stop = button("Cancel", "link")
        self.progress.setFixedWidth(50)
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
        self.echoes = Worker(self)
        self.echoes.finished.connect(self._show_echo)
        self.session.pointed.connect(self._ask_echo)
        self.view.picked.connect(self._pick)
        self.view.nudged.connect(self._nudge)
        self.view.hinted.connect(self._show_legend)
        self.view.resized.connect(self._draw)
        self.session.changed.connect(self._follow_scene)
        self.session.theme_changed.connect(self._follow_scene)
        live.arrived.connect(self._ask)
        live.became_outdated.connect(self._draw)
        self._follow_scene()

    def _follow_scene(self) -> None:
        self.setVisible(self.session.scene.study is not None)
        self.controls.refresh()
        if self.session.scene.study is None:
            self.worker.cancel()
            self._asked, self._outcome, self.finding = None, None, ""

    def _ask(self) -> None:
        outcome = self.live.frame and self.live.frame.outcome
        if not (outcome and outcome.scene.study and self.session.scene.study):
            return
        inputs = finding_inputs(outcome)
        if inputs != self._asked:
            self._asked = inputs
            self._so_far = []
            work = partial(_examine, outcome, self.session.history.in_gesture, self._so_far)
            self.worker.submit(Job(work, grace_seconds=0.05))
            if not self._ticker.isActive():
                self._ticker.start()
        elif self.worker.latest is None:
            self._outcome = outcome
            self._draw()

    def _accept(self, job: Job, result: tuple[Outcome | None, object]) -> None:
        self._outcome, self.finding = result
        latest = self.live.frame and self.live.frame.outcome
        if isinstance(self.finding, Reading) and self.finding.answer:
            self.controls.label.setCurrentText(self.finding.answer)
        self._ticker.stop()
        if self.worker.latest:
            self._ticker.start()
        elif latest and latest.scene.study and finding_inputs(latest) == self._asked:
            self._outcome = latest  # the view may have been turned meanwhile
        self._draw(fresh=True)

    def _fail(self, job: Job, error: Exception) -> None:
        self.live.crashed.emit(error)
        self._accept(job, (None, f"This failed unexpectedly ({type(error).__name__})."))

    def _stop_or_restart(self) -> None:
        job = self.worker.latest
        if job:
            self.worker.cancel()
            self._accept(job, (None, CANCELLED))
        else:
            self._asked = None
            self._ask()

    def _draw(self, fresh: bool = False) -> None:
        """A finding is drawn with the outcome that it was found for."""
        theme, outcome = self.session.theme, self._outcome or (self.live.frame and self.live.frame.outcome)
        waiting, is_cancelled = self.worker.latest is not None and not fresh, self.finding is CANCELLED
        for part in self.progress, self.activity:
            part.setVisible(waiting)
        self.activity.setText(self.worker.activity)
        self.stop.setVisible(waiting or is_cancelled)
        self.stop.setText("Cancel" if waiting else "Start again")
        if not (outcome and self.isVisible()):
            return
        self.echoes.cancel()
        is_growing = waiting and bool(self._so_far)
        outcome, finding = self._so_far[-1] if is_growing else (outcome, self.finding)
        picture = pane_picture(finding, outcome, theme, *self.view.plot_size)
        picture = replace(picture, title="So far") if is_growing else picture
        self.view.item.has_frame = not picture.is_bare
        ticks = 3.8 if isinstance(self.finding, Confusion | Folds | Scores) else 3.0
        self.view.configure(theme, title=True, ticks=0 if picture.is_bare else ticks)
        if (picture.viewport.width, picture.viewport.height) == self.view.plot_size:  # else the resizing has drawn it
            self.view.show_picture(picture, is_pale=(waiting and not is_growing) or self.live.outdated)
            self._show_legend()

    def _ask_echo(self, xy: Array | None) -> None:
        echo = self.view.picture and self.view.picture.echo
        if self.isVisible() and not (self.live.outdated or self.worker.latest or self.session.history.in_gesture):
            if echo and xy is not None:
                self.echoes.submit(Job(partial(_echo, echo, xy), grace_seconds=1))
            else:
                self.echoes.cancel()
                self._show_echo(None, [])

    def _show_echo(self, job: Job | None, primitives: list[Primitive]) -> None:
        if primitives or self.view.item.extras:
            self.view.item.extras = primitives
            self.view.item.update()

    def _show_legend(self, hint: str = "") -> None:
        legend: Legend = {hint: Remark()} if hint else self.view.picture.legend if self.view.picture else {}
        self.legend.show_legend(legend, self.session.theme)

    def _pick(self, place: Array) -> None:
        finding, scene = self.finding, self.session.scene
        if self.worker.latest or self.live.outdated:
            return
        if isinstance(finding, Roc):
            distances = np.hypot(100 * finding.false_positives - place[0], 100 * finding.true_positives - place[1])
            self.session.edit("Move threshold", with_study, threshold=finding.threshold_at(int(distances.argmin())))
        elif isinstance(finding, Sweep) and list(finding.parameters) == swept(scene):
            chosen = zip(finding.parameters, finding.values, place, strict=False)
            settings = {p.key: values[int(np.clip(at, 0, len(values) - 1))] for p, values, at in chosen}
            self.session.edit("Set swept value", learner_edits.with_learner, scene.learner.replace(**settings))

    def _nudge(self, direction: Array) -> None:
        finding, study, fit = self.finding, self.session.scene.study, self.live.fit
        if isinstance(finding, Roc) and study:
            last = len(finding.thresholds) - 1
            index = int(np.clip(finding.index_of(study.threshold) + direction.sum() * (last // 40 + 1), 0, last))
            self.session.edit("Move threshold", with_study, threshold=finding.threshold_at(index))
        elif isinstance(finding, Sweep) and fit and fit.model:
            present = fit.model.params | {
                k: v for k, v in self.session.scene.learner.settings().items() if v is not None
            }
            places = [
                place_among(values, present.get(p.key), p.log)
                for p, values in zip(finding.parameters, finding.values, strict=True)
            ]
            self._pick(np.nan_to_num(np.resize(places, 2)) + direction)
