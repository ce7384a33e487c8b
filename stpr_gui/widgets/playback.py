"""Moving through the active learner's run, and from slide to slide."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from ..scene import slides
from .live import Live

SPEEDS = (1, 2, 5, 20, 60, 600, 6000)  #: steps per second
#: Where the clicker stops in a lesson: at single steps, and then in strides, so that no slide needs many clicks.
STOPS = (*range(8), *(8 * 2**k for k in range(30)))


class Playback(QObject):
    changed = Signal()

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.live, self.session, self.speed = live, live.session, 5
        self._timer, self._due, self._last_tick = QTimer(self, interval=16), 0.0, 0.0
        self._timer.timeout.connect(self._tick)
        self._subject: object = None
        self.session.changed.connect(self._stop_for_another_run)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def last(self) -> int:
        fit = self.live.fit
        return fit.run.last_index if fit and fit.run else 0

    @property
    def index(self) -> int:
        step = self.session.scene.step
        return self.last if step is None else min(step, self.last)

    def seek(self, index: int) -> None:
        """At the end the step is left open, so that it stays the end when an edit changes the run's length."""
        if self.last:
            self.session.look(step=None if index >= self.last else max(index, 0))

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
            self._subject = subject
            self.pause()

    def turn_slide(self, by: int) -> None:
        self.session.history.end_gesture()
        self.session.look_at(slides.go_to(self.session.document, self.session.document.current + by))

    def click(self, by: int) -> None:
        """Page Down and Page Up: a step while the run has any left, and then the next slide."""
        self.pause()
        step = self.session.scene.step
        if len(self.session.document.scenes) == 1:
            self.seek(0 if by > 0 and self.index >= self.last else self.index + by)
        elif step is not None and not self.live.is_current:  # the run's length is not known yet
            self.session.look(step=max(step + by, 0))
        elif step is None or not 0 <= self.index + by <= self.last:
            self.turn_slide(by)
        elif by > 0:
            self.session.look(step=min(self.last, *(stop for stop in STOPS if stop > step)))
        else:
            self.session.look(step=max(stop for stop in STOPS if stop < self.index))
