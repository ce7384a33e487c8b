"""Opened data without test points get a cross-validated error, so that no training error is taken for the truth."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from ..scene.outcome import Fit, Outcome, Score
from ..scene.scene import Scene
from ..scene.studies import cross_validated_error
from .live import Live
from .worker import Job, Worker

#: A slower fit is cross-validated only on request, in the pane.
MAX_SECONDS = 3.0


def is_validated(scene: Scene, fit: Fit) -> bool:
    is_quick = fit.run is not None and fit.run.seconds < MAX_SECONDS
    return bool(scene.columns) and not len(scene.test) and not scene.is_asking and fit.has_rule and is_quick


def has_validated(outcome: Outcome) -> bool:
    return any(is_validated(outcome.scene, fit) for fit in outcome.fits)


class Validation(QObject):
    changed = Signal()

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.live, self.worker = live, Worker(self)
        self._errors: dict[Score, float | None] = {}  #: by the fit's training score, which a change of view keeps
        self.worker.finished.connect(self._accept)
        self.worker.failed.connect(lambda job, error: self._accept(job, None))
        live.arrived.connect(self._ask)

    def is_pending(self, fit: Fit) -> bool:
        return fit.train not in self._errors

    def error_of(self, fit: Fit) -> float | None:
        return self._errors.get(fit.train)

    def errors_of(self, outcome: Outcome) -> list[float | None] | None:
        """For a table. None if no learner on show is cross-validated."""
        return [self.error_of(fit) for fit in outcome.fits] if has_validated(outcome) else None

    def _ask(self) -> None:
        """For one learner at a time, the active one first; and never in the middle of a drag."""
        assert self.live.frame
        outcome = self.live.frame.outcome
        fits = [fit for fit in (outcome.active, *outcome.fits) if is_validated(outcome.scene, fit)]
        self._errors = {fit.train: self.error_of(fit) for fit in fits if not self.is_pending(fit)}
        fit = next(filter(self.is_pending, fits), None)
        if fit is None or self.live.session.history.in_gesture:
            self.worker.cancel()
        elif self.worker.latest is None or self.worker.latest.key is not fit.train:
            self.worker.submit(Job(partial(cross_validated_error, outcome.scene, fit), key=fit.train))

    def _accept(self, job: Job, error: float | None) -> None:
        assert isinstance(job.key, Score)
        self._errors[job.key] = error
        self._ask()
        self.changed.emit()
