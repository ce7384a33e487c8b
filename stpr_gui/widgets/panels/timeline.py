"""The timeline of an iterative method: its buttons, its curve to scrub along, and each step's sentence."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from ...picture.charts import run_curve
from ..playback import SPEEDS, Playback
from ..plot.view import PictureView
from ..style import Area, button, choose, column, combo, control_scale, label, restyle, row, unbroken


class Scrubber(PictureView):
    def __init__(self, playback: Playback) -> None:
        super().__init__("The run's curve; drag along it, or use the arrow keys")
        self.playback = playback
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() and self.picture:
            step = self.picture.viewport.to_data(self.pixels_at(event.position()))[0]
            self.playback.scrub(step / max(self.playback.last, 1))

    mousePressEvent = mouseDoubleClickEvent = mouseMoveEvent

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.playback.step(1 if event.key() == Qt.Key.Key_Right else -1)
        else:
            event.ignore()


class Timeline(Area):
    def __init__(self, playback: Playback, actions: dict[str, QAction]) -> None:
        super().__init__("bar")
        self.playback, self.live, self.session = playback, playback.live, playback.session
        self.scrubber, self.counter, self.sentence = Scrubber(playback), label(role="muted"), label(wrap=True)
        self.speed = combo("Steps per second", {speed: f"{speed:,}/s" for speed in SPEEDS})
        self.speed.setMinimumContentsLength(4)
        self.speed.setToolTip("Steps per second")
        choose(self.speed, playback.speed)
        self.speed.activated.connect(lambda: setattr(playback, "speed", self.speed.currentData()))
        self.sentence.setAccessibleName("What this step did")
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        for text in self.counter, self.sentence:
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        buttons = (button(actions[id]) for id in ("first", "back", "play", "forward", "last"))
        controls = row(*buttons, self.speed, self.counter, spacing=2)
        controls.insertSpacing(6, 8)
        controls.setStretch(7, 1)
        layout = row(column(controls, self.sentence, spacing=3), self.scrubber, spacing=10, margins=(10, 7, 10, 7))
        self.setLayout(layout)
        layout.setStretch(0, 5)
        layout.setStretch(1, 3)
        for signal in self.live.arrived, self.live.became_outdated, self.scrubber.resized:
            signal.connect(self.refresh)
        self.session.changed.connect(self._follow_scene)

    def _follow_scene(self) -> None:
        scene = self.session.scene
        is_idle = self.session.presenting and scene.controls is not None and scene.step is None
        self.setVisible(bool(scene.learner.curves) and not is_idle)

    def showEvent(self, event: Any) -> None:
        self.refresh()

    def refresh(self) -> None:
        self._follow_scene()
        if not self.isVisible():
            return
        fit, theme = self.live.fit, self.session.theme
        theme = theme.scaled(control_scale(theme))
        restyle(self.sentence, "role", "caption" if self.session.presenting else "")
        self.sentence.setFixedHeight(2 * self.sentence.fontMetrics().lineSpacing() + 2)
        self.scrubber.configure(theme, ticks=0)
        running = fit and fit.run and fit.step and fit.learner.curves
        self.counter.setText(f"step {fit.index:,} of {self.playback.last:,}" if fit and running else "")
        self.sentence.setText(unbroken(fit.step.sentence) if fit and fit.step and running else "")
        self.scrubber.show_picture(
            run_curve(fit, theme, *self.scrubber.plot_size, bare=True) if fit and running else None,
            is_pale=self.live.outdated,
        )
        for text in self.counter, self.sentence:
            text.setEnabled(not self.live.outdated)
