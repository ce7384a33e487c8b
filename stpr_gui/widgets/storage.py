"""What STPR keeps between runs: preferences, recent files, its log, and copies of unsaved work."""

import os
import uuid
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QSettings, QStandardPaths, QTimer

from ..files.scene_writer import save_document
from ..scene.scene import Document
from ..scene.unsaved import has_unsaved_work
from .session import Session
from .worker import Job, Worker

AUTOSAVE_MS = 1000
MOST_RECENT, MOST_SET_ASIDE = 8, 15


def folder(name: str = "") -> Path:
    home = os.environ.get("STPR_HOME") or Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "stpr"
    )
    path = Path(home, name)
    with suppress(OSError):  # writing there will then fail, with a message
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def preferences() -> QSettings:
    return QSettings(str(folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    return [Path(name) for name in str(preferences().value("recent", "")).split("\n") if name]


def remember_file(path: Path) -> None:
    names = dict.fromkeys(map(str, [path.absolute(), *recent_files()]))
    preferences().setValue("recent", "\n".join(list(names)[:MOST_RECENT]))


def _newest_first(directory: Path) -> list[Path]:
    """Names begin with the time. Another window may add or remove a file at any moment."""
    return sorted(directory.glob("[0-9]*.stpr"), reverse=True)


def _new_name() -> str:
    return f"{datetime.now():%Y-%m-%d %H.%M.%S} {uuid.uuid4().hex[:6]}.stpr"


def time_of(copy: Path) -> str:
    """When a copy of unsaved work was made, as its name says."""
    return copy.stem.rpartition(" ")[0].replace(".", ":")


def work_set_aside() -> list[Path]:
    return _newest_first(folder("set-aside"))


def set_aside(document: Document) -> None:
    """Keep unsaved work that something else is about to replace."""
    save_document(document, folder("set-aside") / _new_name())
    for path in work_set_aside()[MOST_SET_ASIDE:]:
        path.unlink(missing_ok=True)


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock


class Recovery(QObject):
    """Keeps a copy of one window's unsaved work, under a lock. A copy whose lock is free was left by a crash."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.worker = session, Worker(self)
        self.path = folder("recovery") / _new_name()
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
        document = self.session.document
        if document is self._saved or self.worker.latest:
            return
        self._saved = document
        if has_unsaved_work(document):
            self.worker.submit(Job(partial(save_document, document, self.path)))
        else:
            with suppress(OSError):
                self.path.unlink(missing_ok=True)

    def _warn(self, job: Job, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            self.session.told.emit(f"No copy can be kept against a crash, so save your work yourself. {error}", True)

    def claim_orphans(self) -> list[Path]:
        for path in _newest_first(self.path.parent):
            if path != self.path and (lock := _lock_of(path)).tryLock(0):
                self._claims[path] = lock
        return list(self._claims)

    def release_orphans(self) -> None:
        """They have been restored or declined. Either way they stay for a while among the work set aside."""
        for path, lock in self._claims.items():
            with suppress(OSError):
                path.replace(folder("set-aside") / _new_name())
            lock.unlock()
        self._claims = {}

    def close(self) -> None:
        self._timer.stop()
        self.worker.close()
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
        for lock in self._lock, *self._claims.values():
            lock.unlock()
