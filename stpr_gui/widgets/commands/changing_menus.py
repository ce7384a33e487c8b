"""Menus whose entries are listed afresh each time they open."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QMenu, QWidget

from .. import storage
from ..kept import kept_copies, title_of
from ..style import literal
from .documents import Documents

COPIES_LISTED = 15


class RecentMenu(QMenu):
    def __init__(self, parent: QWidget, documents: Documents) -> None:
        super().__init__("Open recent", parent)
        self.documents = documents
        self.aboutToShow.connect(self._list)

    def _list(self) -> None:
        self.clear()
        for path in storage.recent_files():
            self.addAction(literal(f"{path.name}  ({path.parent.name})"), partial(self.documents.open, path))
        self.addSeparator()
        copies = kept_copies()
        for path in copies[:COPIES_LISTED]:
            self.addAction(literal(f"Kept: {title_of(path)}"), partial(self.documents.restore, path))
        if copies:
            self.addAction(f"All kept copies ({len(copies):,})…", self.documents.browse_copies)
        if self.isEmpty():
            self.addAction("Nothing yet").setEnabled(False)


class DisplayMenu(QMenu):
    def __init__(self, parent: QWidget, present_on: Callable[[QScreen], None]) -> None:
        super().__init__("Present on", parent)
        self.present_on = present_on
        self.aboutToShow.connect(self._list)

    def _list(self) -> None:
        self.clear()
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            title = f"Display {number}: {literal(screen.name())} ({screen.size().width()} × {screen.size().height()})"
            self.addAction(title, partial(self.present_on, screen))
