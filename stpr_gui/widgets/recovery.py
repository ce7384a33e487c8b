"""A copy of each window's unsaved work, against a crash."""

import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from ..files.disk import FileProblem, remove_abandoned_drafts
from ..files.opening import open_file
from ..files.scene_writer import save_document
from ..scene.document import Document
from ..scene.work import needs_saving
from .kept import keep, kept_folder, newest_first, timed_name
from .session import Session
from .storage import folder
from .worker import Job, Worker

AUTOSAVE_MS = 1000


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock


def _mirror(document: Document | None, path: Path) -> None:
    if document is None:
        path.unlink(missing_ok=True)
    else:
        save_document(document, path)


def keep_orphan(path: Path) -> Path:
    """Make it a kept copy. If that cannot be written, as on a full disk, it is moved there as it is."""
    try:
        copy = keep(open_file(path).document.coming_from("copy"))
    except FileProblem:
        with suppress(OSError):
            return path.replace(kept_folder() / path.name)
        return path
    with suppress(OSError):
        path.unlink()
    return copy


class Recovery(QObject):
    """One window's copy, under a lock. A copy whose lock is free is an orphan, left by a crash."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.worker = session, Worker(self)
        self.path = folder("recovery") / timed_name(uuid.uuid4().hex[:6])
        self._lock = _lock_of(self.path)
        self._lock.tryLock(0)
        self._claims: dict[Path, QLockFile] = {}
        self._saved: Document | None = None
        self._warned = False
        self._timer = QTimer(self, interval=AUTOSAVE_MS)
        self._timer.timeout.connect(self._save)
        self._timer.start()
        self.worker.failed.connect(self._warn)

    def _save(self) -> None:
        document = self.session.document if needs_saving(self.session.document) else None
        if document is not self._saved and not self.worker.latest:
            self._saved = document
            self.worker.submit(Job(partial(_mirror, document, self.path)))

    def _warn(self, job: Job, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            self.session.message_posted.emit(
                f"No copy can be kept against a crash, so save your work yourself. {error}", True
            )

    def claim_orphans(self) -> list[Path]:
        for directory in self.path.parent, kept_folder():
            remove_abandoned_drafts(directory)
        for path in newest_first(self.path.parent):
            lock = _lock_of(path)
            if path != self.path and lock.tryLock(0):
                self._claims[path] = lock
        return list(self._claims)

    def release_orphans(self) -> None:
        for lock in self._claims.values():
            lock.unlock()
        self._claims = {}

    def close(self) -> None:
        self._timer.stop()
        self.worker.close()
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
        self._lock.unlock()
        self.release_orphans()
