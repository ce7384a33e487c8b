"""The main window. It puts the parts together; each of them follows the session by itself."""

from __future__ import annotations

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QMainWindow, QToolButton, QWidget

from .. import __version__
from ..algorithms.core.progress import Cancelled
from ..picture.themes import LIGHT, THEMES
from ..scene.document import Document
from ..scene.views import FIRST_VIEWS, offered_views
from ..scene.work import needs_saving
from . import storage
from .bars import Rail, TopBar, icon_size
from .commands.authoring import Authoring
from .commands.changing_menus import DisplayMenu, RecentMenu
from .commands.documents import Documents
from .commands.editing import Editing
from .commands.exports import Exports
from .commands.lab import Lab
from .commands.menus import Menus
from .commands.table import commands
from .dialogs.common import in_background
from .dialogs.manual import Manual
from .dialogs.texts import show_about, show_shortcuts
from .keyboard import Layouts
from .live import Live
from .panels.banner import Banner
from .panels.sidebar import Sidebar
from .playback import Playback
from .plot.plots import Plots
from .presentation import Presentation
from .recovery import Recovery, keep_orphan
from .session import Session
from .stage import Stage
from .style import apply_theme, column, icon, literal, row
from .validation import Validation
from .worker import Worker


class Window(QMainWindow):
    open_windows: ClassVar[list[Window]] = []

    def __init__(self, document: Document) -> None:
        super().__init__()
        origin = replace(document.origin, scenes=document.scenes)  # the command line's options are no work
        theme = THEMES.get(str(storage.preferences().value("theme")), LIGHT)
        self.session = session = Session(replace(document, origin=origin), theme, self)
        apply_theme(session.theme, self)
        session.theme_changed.connect(self._restyle)  # first, so that the other parts measure the new sizes
        self.live, self._on_show = Live(session), session.document
        self.playback, self.plots, self.stage = Playback(self.live), Plots(self.live), Stage()
        self.validation = Validation(self.live)
        self.banner = Banner(self.stage, self.plots)
        self.documents, self.exports = Documents(self, self.live, self.banner), Exports(self, self.live, self.banner)
        self.editing, self.lab = Editing(self, self.live, self.banner), Lab(self, self.live, self.banner)
        self.authoring = Authoring(self, self.live, self.banner)
        session.label_wanted.connect(
            lambda *where: QTimer.singleShot(0, self, partial(self.authoring.write_label, *where))
        )
        self.menus = Menus(self, commands(self))
        self.layouts = Layouts(self, self.menus.actions.values())
        self.stage.add_parts(self.plots, self.playback, self.validation, self.menus.actions)
        self.stage.presenter.offer([menu for path, menu in self.menus.menus.items() if "/" not in path])
        self.sidebar, self.recovery = Sidebar(self.validation, self.menus.actions), Recovery(session)
        self.top_bar, self.rail = TopBar(session, self.menus.actions), Rail(session, self.menus.actions)
        controls = self.menuBar(), self.top_bar, self.sidebar
        self.presentation = Presentation(self, session, self.plots, controls, self.stage.presenter)
        self._lay_out()
        self._add_changing_menus()

        session.message_posted.connect(self.banner.tell)
        session.changed.connect(self._refresh)
        session.controls_changed.connect(self.menus.refresh)
        self.playback.changed.connect(self._show_play_state)
        self.live.crashed.connect(self.report)
        self._show_icons()
        session.changed.emit()
        self.setAcceptDrops(True)
        self.setMinimumSize(800, 560)
        # Wayland does not tell how much room the desktop's panels take.
        around = QSize(40, 130) if QGuiApplication.platformName().startswith("wayland") else QSize(4, 36)
        self.resize(QSize(1280, 800).boundedTo(self.screen().availableSize() - around))
        self.plots.canvases[0].setFocus()
        Window.open_windows.append(self)

    def _lay_out(self) -> None:
        centre = QWidget()
        self.setCentralWidget(centre)
        body = row(self.rail, self.stage, self.sidebar, spacing=0)
        body.setStretch(1, 1)
        centre.setLayout(column(self.top_bar, body, spacing=0))

    def _add_changing_menus(self) -> None:
        file, view = self.menus.menu("&File"), self.menus.menu("&View")
        self.recent, self.displays = RecentMenu(file, self.documents), DisplayMenu(view, self.presentation.begin)
        file.insertMenu(self.menus.actions["open-preview"], self.recent)
        view.addMenu(self.displays)

    def _refresh(self) -> None:
        document, history = self.session.document, self.session.history
        has_turned = document.origin is self._on_show.origin and document.current != self._on_show.current
        if has_turned and self.session.presenting:
            self.banner.withdraw()
        elif document != self._on_show:
            self.banner.fade()
        self._on_show = document
        name = (
            document.origin.path.name if document.origin.path else document.title or document.scene.title or "Untitled"
        )
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – STPR")
        self.setWindowModified(needs_saving(document))
        for id, entries in ("undo", history.done), ("redo", history.undone):
            self.menus.actions[id].setText(
                f"{id.capitalize()}: {literal(entries[-1].name)}" if entries else id.capitalize()
            )
        self.menus.refresh()

    def _restyle(self) -> None:
        apply_theme(self.session.theme, self, for_fingers=self.session.presenting)
        if self.session.presenting:  # what was said at the desk is not for the class
            self.banner.withdraw()
        self._show_icons()

    def _show_icons(self) -> None:
        theme = self.session.theme
        self.menus.show_icons(theme)
        self.top_bar.show_icon(theme)
        self._show_play_state()
        for button in self.findChildren(QToolButton):
            if button.defaultAction():
                button.setIconSize(icon_size(theme, on_rail=button.parent() is self.rail))

    def _show_play_state(self) -> None:
        self.menus.actions["play"].setIcon(icon("pause" if self.playback.playing else "play", self.session.theme))

    # Small commands

    def back_out(self) -> None:
        """Escape puts away a message or the drawing cursor, or else ends the presentation."""
        if self.banner.isVisible():
            self.banner.put_away()
        elif not sum(canvas.put_cursor_away() for canvas in self.plots.canvases) and self.session.presenting:
            self.presentation.end()
        self.plots.canvases[0].setFocus()

    def choose_theme(self, id: str) -> None:
        storage.preferences().setValue("theme", id)
        self.session.set_theme(THEMES[id].scaled(self.session.theme.scale))

    def choose_learner(self) -> None:
        panel = self.stage.presenter if self.session.presenting else self.sidebar.learner
        panel.picker.showPopup()

    def look_inside(self) -> None:
        """At the view that tells most of the learner; or, if one is open, no longer."""
        scene = self.session.scene
        if scene.has_view:
            self.editing.close_pane()
        else:
            self.stage.study.controls.choose_kind(min(offered_views(scene), key=FIRST_VIEWS.index))

    def export_study(self) -> None:
        study = self.stage.study
        self.exports.study(study.finding if self.live.is_current and study.worker.latest is None else "")

    def show_shortcuts(self) -> None:
        show_shortcuts(self, self.menus.actions.values())

    def show_manual(self) -> None:
        Manual(self).show()

    def show_about(self) -> None:
        show_about(self, __version__)

    def open_window(self) -> Window:
        window = Window(Document())
        window.show()
        return window

    def offer_recovery(self) -> None:
        def answer(restore: bool) -> None:
            with suppress(Cancelled):
                copies = in_background(self, "Keeping the work…", lambda: [keep_orphan(path) for path in orphans])
                for i, copy in enumerate(dict.fromkeys(copies) if restore else ()):
                    (self.open_window() if i else self).documents.restore(copy)
            self.recovery.release_orphans()

        orphans = self.recovery.claim_orphans()
        if orphans:
            whose = "its unsaved work" if len(orphans) == 1 else f"the unsaved work of {len(orphans)} windows"
            self.banner.propose(f"STPR did not close properly last time, but {whose} was kept.", "Restore", answer)
            self.banner.offer.setFocus()

    def report(self, error: BaseException) -> None:
        logging.getLogger("stpr").error("Unexpected error", exc_info=error)
        self.session.history.end_gesture()
        where = storage.folder() / "stpr.log"
        self.banner.tell(
            f"Something unexpected went wrong ({type(error).__name__}), but you can carry on. "
            f"The details are in {where}.",
            alarming=True,
            lasting=True,
        )

    # Events

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # Space plays the run, unless the keyboard is on a control that it would press.
            presses = event.key() == Qt.Key.Key_Space and isinstance(self.focusWidget(), QAbstractButton | QComboBox)
            if presses or self.layouts.claims(event):
                event.accept()
                return True
        elif event.type() == QEvent.Type.WindowStateChange:
            self.presentation.window_state_changed()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the control in focus has passed over."""
        key, focused = event.key(), self.focusWidget()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focused, QAbstractButton):
            focused.click()
        elif self.session.presenting and key in (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Up):
            self.playback.click(1 if key in (Qt.Key.Key_Right, Qt.Key.Key_Down) else -1)  # as some clickers send

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if any(url.isLocalFile() for url in data.urls()) or (data.hasText() and not data.hasUrls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """With Shift, or as the second of two files, points are test points. Code is never run by a drop."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        as_test, text = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier), event.mimeData().text()
        event.acceptProposedAction()
        # The program that the drop came from waits until this returns.
        QTimer.singleShot(0, self, partial(self.documents.drop, paths, text, as_test))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.may_close():
            event.ignore()
            return
        self.playback.pause()
        self.recovery.close()
        for worker in self.findChildren(Worker):
            worker.close()
        if self in Window.open_windows:
            Window.open_windows.remove(self)
            self.deleteLater()
