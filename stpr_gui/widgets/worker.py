"""Background work: one thread, one waiting slot, and the newest request wins."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from ..algorithms.core.progress import Cancelled, watched_by


@dataclass(eq=False)
class Job:
    work: Callable[[], Any]
    #: A job is never cancelled for another with the same key, which will reuse its results.
    key: Hashable = None
    #: The job before it may run this many seconds in all; or steady movement would cancel every fit.
    grace_seconds: float = 0.0


class Worker(QObject):
    finished = Signal(object, object)  #: the job and its result
    failed = Signal(object, object)  #: the job and its exception
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.latest: Job | None = None  #: None once the newest request has been answered
        self.activity = ""
        self._waiting: Job | None = None
        self._closed = False
        self._wake = threading.Condition()
        self._thread: threading.Thread | None = None
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(self, job: Job) -> None:
        with self._wake:
            self.latest = self._waiting = job
            self._wake.notify()
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, daemon=True)
            self._thread.start()

    def cancel(self) -> None:
        with self._wake:
            self.latest = self._waiting = None

    def close(self) -> None:
        """Cancel, and wait briefly: one call into a library cannot be interrupted, but can be abandoned."""
        with self._wake:
            self._closed = True
            self.cancel()
            self._wake.notify()
        if self._thread:
            self._thread.join(0.3)

    def _serve(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._waiting or self._closed)
                job, self._waiting = self._waiting, None
            if job is None or self._closed:
                return
            self._run(job)

    def _run(self, job: Job) -> None:
        started, has_overall = time.monotonic(), False

        def watch(activity: str, overall: bool) -> None:
            nonlocal has_overall
            has_overall |= overall
            if activity and overall == has_overall:
                self.activity = activity
            latest = self.latest
            same_work = latest is job or (latest and job.key is not None and latest.key == job.key)
            if not same_work and (latest is None or time.monotonic() - started > latest.grace_seconds):
                raise Cancelled

        self.activity = ""
        result = error = None
        try:
            with watched_by(watch):
                result = job.work()
        except Cancelled:
            return
        except Exception as raised:
            error = raised
        with self._wake:
            if not self._closed:
                self._ended.emit(job, result, error)

    def _deliver(self, job: Job, result: Any, error: Exception | None) -> None:
        if self.latest is None:
            return
        if self.latest is job:
            self.latest = None
        if error is None:
            self.finished.emit(job, result)
        else:
            self.failed.emit(job, error)
