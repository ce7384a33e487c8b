"""Keeps a fitted picture of the session's scene coming, from the background."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from ..algorithms import CannotFit
from ..picture.overlay import Overlay, overlay_of, viewport_of
from ..picture.themes import Theme
from ..scene.evaluation import Evaluator, Fit, Outcome, fit_inputs
from ..scene.scene import Scene
from .session import Session
from .worker import Job, Worker

#: The points wait this long for their boundary, so that a quick fit costs one repaint and not two.
POINTS_WAIT_MS = 14
OUTDATED_MS = 200
PATIENCE_IN_A_DRAG = 2.0


@dataclass(frozen=True, eq=False)
class Frame:
    outcome: Outcome
    overlays: list[Overlay]  #: one for each plot


def _failed(scene: Scene, sentence: str) -> Outcome:
    return Outcome(scene, tuple(Fit(entry.learner, refusal=sentence) for entry in scene.shown))


def _frame(outcome: Outcome, size: tuple[float, float], theme: Theme) -> Frame:
    viewport = viewport_of(outcome.scene, *size)
    return Frame(outcome, [overlay_of(outcome, panel, viewport, theme) for panel in range(len(outcome.scene.panels))])


def _compute(evaluator: Evaluator, scene: Scene, size: tuple[float, float], theme: Theme) -> Frame:
    try:
        outcome = evaluator(scene)
        outcome.active.automatic  # noqa: B018  (worked out here, not on the window's thread)
        return _frame(outcome, size, theme)
    except CannotFit as refusal:  # a plug-in can fail as late as on the grid
        return _frame(_failed(scene, str(refusal)), size, theme)
    except MemoryError:
        return _frame(
            _failed(scene, "There is not enough memory for this; use fewer points or simpler settings."), size, theme
        )


class Live(QObject):
    arrived = Signal()  #: there is a new frame
    redraw = Signal()  #: the plots should be drawn now, with whatever frame there is
    crashed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.evaluator, self.worker = session, Evaluator(), Worker(self)
        self.frame: Frame | None = None
        self.size: tuple[float, float] | None = None  #: of each plot
        self.outdated = False  #: the frame has been waited for long enough to be dimmed
        self._points_timer = QTimer(self, singleShot=True, interval=POINTS_WAIT_MS)
        self._outdated_timer = QTimer(self, singleShot=True, interval=OUTDATED_MS)
        self._points_timer.timeout.connect(self.redraw)
        self._outdated_timer.timeout.connect(self._become_outdated)
        self.worker.finished.connect(self._accept)
        self.worker.failed.connect(self._fail)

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
        if self.size is None:
            return
        scene = self.session.scene
        key = tuple(fit_inputs(scene, entry.learner, scene.points) for entry in scene.shown)
        patience = PATIENCE_IN_A_DRAG if self.session.history.in_gesture else 0.0
        self.worker.submit(Job(partial(_compute, self.evaluator, scene, self.size, self.session.theme), key, patience))
        for timer in self._points_timer, self._outdated_timer:
            if not timer.isActive():
                timer.start()

    def end_gesture(self) -> None:
        """Nothing more is coming, so a superseded fit need not finish."""
        self.session.history.end_gesture()
        if job := self.worker.latest:
            job.patience = 0.0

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
        if self.worker.latest is None and self.size:
            scene = self.session.scene
            sentence = (
                f"This fit failed unexpectedly ({type(error).__name__}). Your work is unharmed; try other settings."
            )
            self._accept(job, _frame(_failed(scene, sentence), self.size, self.session.theme))

    def _become_outdated(self) -> None:
        self.outdated = True
        self.redraw.emit()
