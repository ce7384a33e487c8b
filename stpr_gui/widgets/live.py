"""Keeps a fitted picture of the session's scene coming, from the background."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from ..algorithms import CannotFit
from ..picture.overlay import Overlay, overlay_of, viewport_of
from ..picture.themes import Theme
from ..scene.evaluation import Evaluator
from ..scene.inputs import fit_inputs
from ..scene.outcome import Fit, Outcome
from ..scene.scene import Scene, Study
from .session import Session
from .worker import Job, Worker

#: The points wait this long for their boundary, so that a quick fit costs one repaint and not two.
POINTS_WAIT_MS = 22
OUTDATED_MS = 200
DETAILS_SECONDS = 0.15
GRACE_SECONDS_IN_A_DRAG = 2.0


@dataclass(frozen=True, eq=False)
class Frame:
    outcome: Outcome
    overlays: list[Overlay]  #: one for each plot
    automatic: dict[str, Any]  #: the active fit's, worked out in the background; none in the middle of a drag


class Request(NamedTuple):
    scene: Scene
    size: tuple[float, float]
    theme: Theme
    is_draft: bool  #: in the middle of a drag
    subject: Hashable  #: the document and the slide

    def has_the_plots_of(self, other: "Request") -> bool:
        """Whether only a view beside them differs, or nothing but that a drag has begun."""
        mine, theirs = ((request.scene.study or Study()).on_the_plot for request in (self, other))
        scene = replace(other.scene, study=self.scene.study) if mine == theirs else other.scene
        return self == other._replace(scene=scene, is_draft=self.is_draft and other.is_draft)

    def frame_of(self, outcome: Outcome) -> Frame:
        viewport, panels = viewport_of(self.scene, *self.size), range(len(self.scene.panels))
        overlays = [overlay_of(outcome, panel, viewport, self.theme, is_draft=self.is_draft) for panel in panels]
        return Frame(outcome, overlays, {} if self.is_draft else outcome.active.automatic)

    def failure(self, sentence: str) -> Frame:
        return self.frame_of(
            Outcome(self.scene, tuple(Fit(entry.learner, refusal=sentence) for entry in self.scene.shown))
        )


def _compute(evaluator: Evaluator, request: Request) -> Frame:
    try:
        return request.frame_of(evaluator(request.scene, request.subject))
    except CannotFit as refusal:  # a plug-in can fail as late as on the grid
        return request.failure(str(refusal))
    except MemoryError:
        return request.failure("There is not enough memory for this; use fewer points or simpler settings.")


class Live(QObject):
    arrived = Signal()  #: there is a new frame
    details_due = Signal()  #: for small print and charts: like `redraw`, but in a drag only a few times a second
    redraw = Signal()  #: the plots should be drawn now, with whatever frame there is
    became_outdated = Signal()  #: whatever shows the frame should now turn pale
    crashed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.evaluator, self.worker = session, Evaluator(), Worker(self)
        self.frame: Frame | None = None
        self.size: tuple[float, float] | None = None  #: of each plot
        self.outdated = False  #: the frame has been waited for long enough to be dimmed
        self._asked: Request | None = None
        self._points_timer = QTimer(self, singleShot=True, interval=POINTS_WAIT_MS)
        self._outdated_timer = QTimer(self, singleShot=True, interval=OUTDATED_MS)
        self._points_timer.timeout.connect(self.redraw)
        self._outdated_timer.timeout.connect(self._become_outdated)
        self.worker.finished.connect(self._accept)
        self.worker.failed.connect(self._fail)
        self._details_shown = 0.0
        self.redraw.connect(self._offer_details)
        session.dragged.connect(self.request)

    @property
    def is_current(self) -> bool:
        return self.frame is not None and self.worker.latest is None

    @property
    def fit(self) -> Fit | None:
        """The active learner's latest fit; None until there is one by that method."""
        fit = self.frame and self.frame.outcome.active
        return fit if fit and type(fit.learner) is type(self.session.scene.learner) else None

    def resize(self, size: tuple[float, float]) -> None:
        if size != self.size:
            self.size = size
            self.request()

    def request(self) -> None:
        scene, dragging = self.session.scene, self.session.history.in_gesture
        if self.size is None:
            return
        request = Request(scene, self.size, self.session.theme, dragging, self.session.document.subject)
        if request == self._asked:
            return
        if self.frame and self.is_current and self._asked and self._asked.has_the_plots_of(request):
            self._asked = self._asked._replace(scene=scene)
            if scene != self.frame.outcome.scene:
                self.frame = replace(self.frame, outcome=replace(self.frame.outcome, scene=scene))
                self.arrived.emit()
            return
        self._asked, key = request, tuple(fit_inputs(scene, entry.learner, scene.points) for entry in scene.shown)
        self.worker.submit(Job(partial(_compute, self.evaluator, request), key, GRACE_SECONDS_IN_A_DRAG * dragging))
        for timer in self._points_timer, self._outdated_timer:
            if not timer.isActive():
                timer.start()

    def _accept(self, job: Job, frame: Frame) -> None:
        if self.worker.latest and not self.session.history.in_gesture and job.key != self.worker.latest.key:
            return  # superseded by a click or another learner, and never to be seen
        self.frame, self.outdated = frame, False
        self._points_timer.stop()
        self._outdated_timer.stop()
        if self.worker.latest:
            self._outdated_timer.start()
        self.arrived.emit()
        self.redraw.emit()

    def _fail(self, job: Job, error: Exception) -> None:
        self.crashed.emit(error)
        if self.worker.latest is None and self._asked:
            sentence = (
                f"This fit failed unexpectedly ({type(error).__name__}). Your work is unharmed; try other settings."
            )
            self._accept(job, self._asked.failure(sentence))

    def _offer_details(self) -> None:
        if not self.session.history.in_gesture or time.monotonic() - self._details_shown > DETAILS_SECONDS:
            self._details_shown = time.monotonic()
            self.details_due.emit()

    def _become_outdated(self) -> None:
        self.outdated = True
        self.became_outdated.emit()
        self.redraw.emit()
