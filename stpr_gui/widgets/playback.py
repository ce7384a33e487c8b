"""Moving through the active learner's run, and from slide to slide."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ..scene import slides
from ..scene.stops import stops
from .live import Live

SPEEDS = (1, 2, 5, 20, 60, 600, 6000)  #: steps per second


class Playback(QObject):
    changed = Signal()

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.live, self.session, self.speed = live, live.session, 5
        self._timer, self._due, self._last_tick = QTimer(self, interval=16), 0.0, 0.0
        self._timer.timeout.connect(self._tick)
        self._subject: object = None
        self._found: tuple[object, list[int]] = None, []  #: a run, and the clicker's stops in it
        self.waiting = 0  #: a click that came before its run
        self.session.changed.connect(self._stop_for_another_run)
        live.redraw.connect(self._click_late, Qt.ConnectionType.QueuedConnection)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def last(self) -> int:
        fit = self.live.fit
        return fit.run.last_index if fit and fit.run else 0

    @property
    def index(self) -> int:
        scene = self.session.scene
        step = scene.shown[scene.active].step if scene.step is None else scene.step
        return self.last if step is None else min(step, self.last)

    def seek(self, index: int) -> None:
        """At the end the step is left open, so that it stays the end when an edit changes the run's length."""
        if self.last:
            is_held = self.session.scene.shown[self.session.scene.active].step is not None
            self.session.look(step=None if index >= self.last and not is_held else max(min(index, self.last), 0))

    def go_to(self, index: int) -> None:
        self.pause()
        self.seek(index)

    def scrub(self, share: float) -> None:
        """Snaps to the steps that a long run has kept, which need no replay."""
        stride = self.live.fit.run.stride if self.live.fit and self.live.fit.run else 1
        self.go_to(self.last if share >= 1 else round(share * self.last / stride) * stride)

    def step(self, by: int) -> None:
        self.go_to(self.index + by)

    def toggle(self) -> None:
        if self.playing or not self.last:
            self.pause()
            return
        if self.index >= self.last:
            self.seek(0)
        self._due, self._last_tick = 0.0, time.monotonic()
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.changed.emit()

    def _tick(self) -> None:
        now = time.monotonic()
        self._due, self._last_tick = min(self._due + (now - self._last_tick) * self.speed, max(1, self.speed / 10)), now
        if self.live.is_current and self._due >= 1:  # never ahead of the picture
            steps, self._due = divmod(self._due, 1)
            self.seek(self.index + int(steps))
            if self.index >= self.last:
                self.pause()

    def _stop_for_another_run(self) -> None:
        document = self.session.document
        subject = (document.subject, type(document.scene.learner))
        if subject != self._subject:
            self._subject, self.waiting = subject, 0
            self.pause()

    def turn_slide(self, by: int) -> None:
        self.session.history.end_gesture()
        self.session.look_at(slides.go_to(self.session.document, self.session.document.current + by))

    def _stops(self) -> list[int]:
        document, fit = self.session.document, self.live.fit
        key = fit and fit.run, document.subject
        if fit and key != self._found[0]:
            self._found = key, stops(fit, document.scene, document.slides[document.current].step or 0)
        return self._found[1]

    def click(self, by: int) -> None:
        """Page Down and Page Up: the answer, a step while the run has any left, and then the next slide."""
        self.pause()
        document, scene = self.session.document, self.session.scene
        first = document.slides[document.current].step if document.is_lesson else None
        if scene.is_asking and by > 0:
            self.session.look(is_answered=True)
            self.waiting = by if scene.withheld == "step" and scene.step is not None else 0
        elif scene.is_asking:
            self.turn_slide(by)
        elif len(document.scenes) == 1 and not scene.question:
            self.seek(0 if by > 0 and self.index >= self.last else self.index + by)
        elif scene.step is not None and not self.live.is_current:  # the run's length is not known yet
            self.waiting = by
        else:
            self._stride(by, first)

    def _stride(self, by: int, first: int | None) -> None:
        scene = self.session.scene
        ahead = [] if scene.step is None else [stop for stop in self._stops()[::by] if by * (stop - self.index) > 0]
        if by < 0 and scene.question and (not ahead or (len(ahead) == 1 and scene.withheld == "step")):
            self.session.look(is_answered=False, step=first)
        elif ahead:
            self.session.look(step=ahead[0])
        else:
            self.turn_slide(by)

    def _click_late(self) -> None:
        if self.live.is_current and self.waiting:
            by, self.waiting = self.waiting, 0
            self.click(by)
