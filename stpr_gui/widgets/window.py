"""The main window. It puts the parts together; each of them follows the session by itself."""

from __future__ import annotations

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QScreen
from PySide6.QtWidgets import QAbstractButton, QComboBox, QMainWindow, QMenu, QToolButton, QWidget

from .. import __version__
from ..picture.themes import THEMES
from ..scene.scene import Document, Origin
from ..scene.unsaved import has_unsaved_work
from . import storage
from .commands.documents import Documents
from .commands.editing import Editing
from .commands.exports import Exports
from .commands.lab import Lab
from .commands.menus import Menus
from .commands.table import commands
from .dialogs.texts import show_about, show_shortcuts
from .live import Live
from .panels.banner import Banner
from .panels.classes import ClassBar
from .panels.sidebar import Sidebar
from .playback import Playback
from .plot.plots import Plots
from .plot.tools import TOOLS
from .session import Session
from .stage import Stage
from .style import Area, apply_theme, button, column, control_scale, icon, literal, row
from .worker import Worker


class Window(QMainWindow):
    open_windows: ClassVar[list[Window]] = []

    def __init__(self, document: Document, path: Path | None = None) -> None:
        super().__init__()
        self.session = session = Session(replace(document, origin=Origin(path, document.scenes)), self)
        session.theme = THEMES.get(str(storage.preferences().value("theme")), session.theme)
        apply_theme(session.theme, self)
        self.live = Live(session)
        self.playback, self.plots, self.stage = Playback(self.live), Plots(self.live), Stage()
        self.banner = Banner(self.stage)
        self.documents, self.exports = Documents(self, self.live, self.banner), Exports(self, self.live, self.banner)
        self.editing, self.lab = Editing(self, self.live, self.banner), Lab(self, self.live, self.banner)
        self.menus = Menus(self, commands(self))
        self.stage.furnish(self.plots, self.playback, self.menus.actions)
        self.sidebar, self.recovery = Sidebar(self.live, self.menus.actions), storage.Recovery(session)
        self._lay_out()
        self._add_changing_menus()

        session.told.connect(self.banner.tell)
        session.changed.connect(self._refresh)
        session.controls_changed.connect(self.menus.refresh)
        session.theme_changed.connect(self._restyle)
        self.playback.changed.connect(self._show_play_state)
        self.live.crashed.connect(self.report)
        self._show_icons()
        session.changed.emit()
        self.setAcceptDrops(True)
        self.setMinimumSize(800, 560)
        self.resize(QSize(1280, 800).boundedTo(self.screen().availableSize() - QSize(4, 36)))
        self.plots.canvases[0].setFocus()
        Window.open_windows.append(self)

    def _lay_out(self) -> None:
        actions = self.menus.actions
        self.top_bar, self.rail, self.data_button = (
            Area("topBar"),
            Area("rail"),
            button("Data set", "outlined", with_text=True),
        )
        self.data_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.data_button.setMenu(data := QMenu(self))
        data.addActions([actions["new"], actions["open"]])
        data.addSeparator()
        data.addActions([action for id, action in actions.items() if id.startswith("data-")])
        self.classes = ClassBar(self.session, actions, room=66)
        self.present_button = button(actions["present"], "outlined", with_text=True)
        history, export = (
            (button(actions[id]) for id in ("undo", "redo")),
            button(actions["export"], "outlined", with_text=True),
        )
        self.top_bar.setLayout(
            row(
                self.data_button,
                self.classes,
                None,
                *history,
                self.present_button,
                export,
                spacing=8,
                margins=(8, 6, 12, 7),
            )
        )
        tools, views = ([button(actions[id]) for id in ids] for ids in (TOOLS, ("zoom-in", "zoom-out", "fit")))
        self.rail.setLayout(column(*tools, None, *views, spacing=3, margins=(5, 8, 6, 8)))
        self.setCentralWidget(centre := QWidget())
        body = row(self.rail, self.stage, self.sidebar, spacing=0)
        body.setStretch(1, 1)
        centre.setLayout(column(self.top_bar, body, spacing=0))

    def _add_changing_menus(self) -> None:
        file = self.menus.menu("&File")
        self.recent = QMenu("Open recent", file)
        file.insertMenu(self.menus.actions["open-test"], self.recent)
        self.recent.aboutToShow.connect(self._list_recent)
        self.displays = self.menus.menu("&View/Present on")
        self.displays.aboutToShow.connect(self._list_displays)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in storage.recent_files():
            self.recent.addAction(literal(f"{path.name}  ({path.parent.name})"), partial(self.documents.open, path))
        self.recent.addSeparator()
        for path in storage.work_set_aside():
            self.recent.addAction(
                f"Unsaved work of {path.name[:19].replace('.', ':')}", partial(self.documents.restore, path)
            )
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)

    def _list_displays(self) -> None:
        self.displays.clear()
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            title = f"Display {number}: {literal(screen.name())} ({screen.size().width()} × {screen.size().height()})"
            self.displays.addAction(title, partial(self.present, screen))

    def _refresh(self) -> None:
        document, history = self.session.document, self.session.history
        name = (
            document.origin.path.name if document.origin.path else document.title or document.scene.title or "Untitled"
        )
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – STPR")
        self.setWindowModified(has_unsaved_work(document))
        for id, entries in ("undo", history.done), ("redo", history.undone):
            self.menus.actions[id].setText(
                f"{id.capitalize()}: {literal(entries[-1].name)}" if entries else id.capitalize()
            )
        self.menus.refresh()

    def _restyle(self) -> None:
        apply_theme(self.session.theme, self)
        self._show_icons()

    def _show_icons(self) -> None:
        theme = self.session.theme
        self.menus.show_icons(theme)
        self.data_button.setIcon(icon("database-outline", theme))
        self._show_play_state()
        for each in self.findChildren(QToolButton):
            if each.defaultAction() or each is self.data_button:
                each.setIconSize(
                    QSize(1, 1) * round((23 if each.parent() is self.rail else 18) * control_scale(theme) ** 0.8)
                )

    def _show_play_state(self) -> None:
        self.menus.actions["play"].setIcon(icon("pause" if self.playback.playing else "play", self.session.theme))

    # Presenting

    @property
    def presenting(self) -> bool:
        return self.top_bar.isHidden()

    def toggle_presentation(self) -> None:
        if not self.presenting:
            chosen = storage.preferences().value("display")
            self.present(
                next((screen for screen in QGuiApplication.screens() if screen.name() == chosen), self.screen())
            )
            return
        self._show_controls(True)
        self.session.set_theme(self.session.theme.scaled(1))
        self.showNormal()
        self.restoreGeometry(self._geometry)

    def present(self, screen: QScreen) -> None:
        storage.preferences().setValue("display", screen.name())
        self._geometry, size = self.saveGeometry(), screen.size()
        self._show_controls(False)
        self.showNormal()
        self.setGeometry(screen.geometry())
        self.showFullScreen()
        self.session.set_theme(
            self.session.theme.scaled(max(round(min(size.height() / 600, size.width() / 800), 2), 1.05))
        )

    def _show_controls(self, shown: bool) -> None:
        for part in self.menuBar(), self.top_bar, self.sidebar:
            part.setVisible(shown)
        self.stage.presenter.setVisible(not shown)
        for canvas in self.plots.canvases:
            canvas.put_cursor_away()
        self.plots.canvases[0].setFocus()

    # Small commands

    def back_out(self) -> None:
        """Escape puts away a message or the drawing cursor, or else ends the presentation."""
        if self.banner.isVisible():
            self.banner.hide()
        elif not sum(canvas.put_cursor_away() for canvas in self.plots.canvases) and self.presenting:
            self.toggle_presentation()
        self.plots.canvases[0].setFocus()

    def choose_theme(self, id: str) -> None:
        storage.preferences().setValue("theme", id)
        self.session.set_theme(THEMES[id].scaled(self.session.theme.scale))

    def choose_learner(self) -> None:
        panel = self.stage.presenter if self.presenting else self.sidebar.learner
        panel.picker.showPopup()

    def export_study(self) -> None:
        study = self.stage.study
        self.exports.study(study.finding if self.live.is_current and study.worker.latest is None else None)

    def show_shortcuts(self) -> None:
        show_shortcuts(self, self.menus.actions.values())

    def show_about(self) -> None:
        show_about(self, __version__)

    def open_window(self) -> Window:
        window = Window(Document())
        window.show()
        return window

    def offer_recovery(self) -> None:
        def restore() -> None:
            for i, path in enumerate(orphans):
                (self.open_window() if i else self).documents.restore(path)
            self.recovery.release_orphans()

        if orphans := self.recovery.claim_orphans():
            whose = "its unsaved work" if len(orphans) == 1 else f"the unsaved work of {len(orphans)} windows"
            self.banner.tell(
                f"STPR did not close properly last time, but {whose} was kept.", offer=("Restore", restore)
            )
            self.banner.dismiss.clicked.connect(self.recovery.release_orphans, Qt.ConnectionType.SingleShotConnection)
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
        # Space plays the run, unless the keyboard is on a control that it would press.
        is_space = (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() == Qt.Key.Key_Space
        )
        if is_space and isinstance(self.focusWidget(), QAbstractButton | QComboBox):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the control in focus has passed over."""
        key, focused = event.key(), self.focusWidget()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focused, QAbstractButton):
            focused.click()
        elif self.presenting and key in (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Up):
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
