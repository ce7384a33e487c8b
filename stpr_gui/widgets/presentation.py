"""Presenting: the window fills a display, with large text and few controls."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QObject, QTimer
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from ..scene import slides
from .plot.plots import Plots
from .session import Session
from .storage import preferences

#: Even on the smallest projector, the plot's text is a little larger than in the window.
MIN_SCALE = 1.05


class Presentation(QObject):
    """The `presenter` bar takes the place of the `controls`. `Session.presenting` tells whether it has."""

    def __init__(
        self, window: QWidget, session: Session, plots: Plots, controls: Sequence[QWidget], presenter: QWidget
    ) -> None:
        super().__init__(window)
        self.window, self.session, self.plots = window, session, plots
        self.controls, self.presenter = controls, presenter
        self._geometry_before = QByteArray()
        # On the way to another display the window leaves full screen too, so this waits for the outcome.
        self._settling = QTimer(self, singleShot=True, interval=400)
        self._settling.timeout.connect(self._follow_window)

    def window_state_changed(self) -> None:
        self._settling.start()
        self.window.update()  # Wayland has swapped its buffer for an empty one

    def _follow_window(self) -> None:
        """The window manager can end full screen by itself."""
        self.window.update()
        if self.session.presenting and not (self.window.isFullScreen() or self.window.isMinimized()):
            self.end()

    def toggle(self) -> None:
        if self.session.presenting:
            self.end()
        else:
            screens = {screen.name(): screen for screen in QGuiApplication.screens()}
            self.begin(screens.get(str(preferences().value("display")), self.window.screen()))

    def begin(self, screen: QScreen) -> None:
        preferences().setValue("display", screen.name())
        if not self.session.presenting:
            self._geometry_before = self.window.saveGeometry()
            self.session.look_at(slides.rewound(self.session.document))
        self._show_controls(False)
        self.window.showNormal()
        self.window.windowHandle().setScreen(screen)  # Wayland lets no window place itself
        self.window.move(screen.geometry().topLeft())
        self.window.showFullScreen()
        scale = min(screen.size().height() / 600, screen.size().width() / 800)
        self.session.set_presenting(True, max(round(scale, 2), MIN_SCALE))

    def end(self) -> None:
        self._show_controls(True)
        self.session.set_presenting(False)
        self.window.showNormal()
        self.window.restoreGeometry(self._geometry_before)

    def _show_controls(self, shown: bool) -> None:
        for part in self.controls:
            part.setVisible(shown)
        self.presenter.setVisible(not shown)
        for canvas in self.plots.canvases:
            canvas.put_cursor_away()
        self.plots.canvases[0].setFocus()
