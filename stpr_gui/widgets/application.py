"""Starts Qt and runs the window."""

import ctypes
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import NoReturn

import numpy as np
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from ..locations import RESOURCES
from . import storage
from .window import Window


class Application(QApplication):
    def event(self, event: QEvent) -> bool:
        """The Finder hands a file over by an event, and not as an argument."""
        if isinstance(event, QFileOpenEvent) and Path(event.file()).suffix != ".py":
            QTimer.singleShot(0, partial(open_from_desktop, Path(event.file())))
            return True
        return super().event(event)


def open_from_desktop(path: Path) -> None:
    """In a window of its own, unless the only one is still untouched."""
    for window in Window.open_windows[-1:]:
        is_used = window.session.history.done or window.session.document.origin.path
        (window.open_window() if is_used else window).documents.open(path)


def prepare(application: QApplication) -> None:
    """What a process with STPR windows needs."""
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(RESOURCES / "icons/stpr.svg")))
    # A collection on a worker's thread could free a Qt object there, which crashes. So collect only on this one.
    gc.freeze()
    application.setProperty("collector", GarbageCollector(interval=1.0))
    # A busy worker would otherwise hold the interpreter for 5 ms at each of a repaint's many calls into Python.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)  # Windows waits in whole milliseconds
    # glibc keeps freed memory up to twice the largest block it has seen; else each frame maps its arrays afresh.
    np.empty(30_000_000, np.uint8)


def _report_unexpected(kind: type[BaseException], error: BaseException, traceback: object) -> None:
    active = QApplication.activeWindow()
    for window in [active] if isinstance(active, Window) else Window.open_windows[:1]:
        window.report(error)


def run(make_window: Callable[[], Window], afterwards: Callable[[Window], object]) -> NoReturn:
    application = Application(["stpr"])
    application.setApplicationName("STPR")
    application.setDesktopFileName("stpr")
    if sys.platform == "win32":  # or the taskbar would show Python's icon
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("STPR")
    prepare(application)
    with suppress(OSError):
        handler = RotatingFileHandler(
            storage.folder() / "stpr.log", maxBytes=10**6, backupCount=1, encoding="utf-8", delay=True
        )
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        logging.getLogger("stpr").addHandler(handler)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # as after any kill, the next start offers the work back
    window = make_window()
    sys.excepthook = _report_unexpected
    window.show()
    QTimer.singleShot(0, window, window.offer_recovery)
    QTimer.singleShot(0, window, lambda: afterwards(window))
    status = application.exec()
    # A cancelled fit may still be inside a library call, under which the interpreter must not be torn down.
    sys.stdout.flush()
    os._exit(status)
