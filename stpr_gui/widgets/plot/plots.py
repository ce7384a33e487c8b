"""The scene's plots, side by side, with their legend above and a line of status beneath."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QProgressBar, QSizePolicy, QWidget

from ...algorithms import CannotFit
from ...algorithms.core.marks import Mark
from ...algorithms.core.numbers import Array, number
from ...picture.marks import MarkPainter
from ...picture.overlay import Overlay, dimmed
from ...picture.plot import class_legend, plot
from ...picture.primitives import Legend, Primitive, Viewport
from ...picture.sheet import columns_for, plot_aspect
from ...scene.controls import offers
from ...scene.outcome import Fit
from ...scene.scene import Scene
from ..live import Live
from ..style import column, discard, label, row
from ..worker import Job, Worker
from .canvas import Canvas
from .pens import TOOLS
from .view import LegendStrip, axis_margins


def _look_at(fit: Fit, point: Array) -> tuple[Fit, str, list[Mark]]:
    try:
        return (fit, fit.slice.reading(point), fit.slice.marks_at(point)) if fit.slice else (fit, "", [])
    except CannotFit:
        return fit, "", []


def _lit(painter: MarkPainter, marks: Callable[[], Iterable[Mark]]) -> list[Primitive]:
    try:
        return [primitive for mark in marks() for primitive in painter.paint(mark)]
    except CannotFit:
        return []


def _place_in_words(scene: Scene, pixels: Array, viewport: Viewport) -> str:
    """With as many digits as tell one pixel from the next."""
    point = viewport.to_data(pixels)
    digits = np.clip(np.log10(np.abs(point * viewport.scale) + 1) + 1, 2, 15).astype(int)
    coordinates = ", ".join(map(number, point[: 1 if scene.is_line else 2], digits))
    return "" if scene.shows_table else f"({coordinates})"


def _names_axes(scene: Scene) -> bool:
    """Side by side, x₁ and x₂ are not worth their room."""
    return len(scene.panels) == 1 or scene.shows_table or scene.axis_names != Scene.features or not scene.is_planar


class Plots(QWidget):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live, self.session = live, live.session
        self.canvases: list[Canvas] = []
        self.legend, self.grid, self._columns = LegendStrip(), QGridLayout(), 0
        self.status, self.progress = label(role="muted"), QProgressBar(maximum=0, textVisible=False)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.progress.setFixedWidth(70)
        self.progress.hide()
        self.readout = label()
        # A fallback font for its arrow may be taller, and must not move the plot.
        self.readout.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.readout.setAccessibleName("Value under the cursor")
        self.grid.setSpacing(0)
        bottom = row(self.progress, self.status, self.readout, spacing=10, margins=(12, 3, 12, 6))
        bottom.setStretch(1, 1)
        layout = column(self.legend, self.grid, bottom, spacing=0)
        self.setLayout(layout)
        layout.setStretch(1, 1)

        self.reader, self.lighter = Worker(self), Worker(self)
        self.lighter.finished.connect(self._show_light)
        self.session.changed.connect(partial(self._light, None))
        self._pointed: tuple[int, Array] | None = None
        self._ticker = QTimer(self, interval=120)
        self._ticker.timeout.connect(self._show_status)
        self.reader.finished.connect(self._show_reading)
        self.session.changed.connect(self._follow_scene)
        self.session.theme_changed.connect(self._follow_scene)
        self.session.controls_changed.connect(self._show_status)
        self.session.lit.connect(self._light)
        live.redraw.connect(self._redraw)
        live.arrived.connect(self._read)
        self._arrange()

    def _follow_scene(self) -> None:
        self._arrange()
        self.live.request()

    def _arrange(self) -> None:
        scene, theme = self.session.scene, self.session.theme
        count = len(scene.panels)
        frame = _names_axes(scene), count > 1, 4.2 if scene.shows_table else 3.3
        left, right, above, below = axis_margins(theme, *frame)
        height = self.height() - 4 * theme.text_size  # less the legend and the status line
        columns = columns_for(count, self.width(), height, plot_aspect(scene), (left + right, above + below))
        if (count, columns) != (len(self.canvases), self._columns):
            while len(self.canvases) > count:
                self.canvases[-1].pointed.disconnect()  # it may still have the mouse
                discard(self.canvases.pop())
            while len(self.canvases) < count:
                canvas = Canvas(self.live)
                self.canvases.append(canvas)
                canvas.pointed.connect(partial(self._point_at, len(self.canvases) - 1))
                if len(self.canvases) == 1:
                    canvas.resized.connect(self._resized)
            for i, canvas in enumerate(self.canvases):
                self.grid.addWidget(canvas, *divmod(i, columns))
                canvas.decorate()
            self._columns = columns
        for canvas in self.canvases:
            canvas.configure(theme, *frame)

    def resizeEvent(self, event: Any) -> None:
        self._arrange()

    def _resized(self) -> None:
        if self.isVisible():
            self.live.resize(self.canvases[0].plot_size)

    def showEvent(self, event: Any) -> None:
        self._resized()

    def _overlay(self, panel: int, viewport: Viewport) -> Overlay:
        """The latest frame's, if that is of the same plots and near enough in zoom to stand in until the next."""
        frame = self.live.frame
        if frame is None or len(frame.overlays) != len(self.canvases):
            return Overlay(viewport)
        overlay = frame.overlays[panel]
        if frame.outcome.scene.axis_names != self.session.scene.axis_names:
            return Overlay(viewport)
        old, new = overlay.viewport.view, viewport.view
        if np.abs(np.log(old.size / new.size)).max() > 2 or (np.abs(old.centre - new.centre) > 2 * new.size).any():
            return Overlay(viewport)
        return dimmed(overlay, viewport, self.session.theme) if self.live.outdated else overlay

    def _redraw(self) -> None:
        scene, theme = self.session.scene, self.session.theme
        legend: Legend = {}
        for panel, canvas in enumerate(self.canvases):
            viewport = canvas.current_viewport
            overlay = self._overlay(panel, viewport)
            picture = plot(scene, overlay, viewport, theme)
            if not _names_axes(scene):
                picture = replace(picture, x=replace(picture.x, label=""), y=replace(picture.y, label=""))
            canvas.draw(picture, overlay.curves)
            # The class bar is the legend of the classes, unless it is put away or colour means something else.
            if overlay.shares is not None or (self.session.presenting and not offers(scene, "tools")):
                legend |= class_legend(scene, theme, overlay.shares is not None)
            legend |= picture.legend
        self.legend.show_legend(legend, theme)
        self._show_status()

    def _show_status(self) -> None:
        busy, scene = self.live.outdated and self.live.worker.latest is not None, self.session.scene
        self.progress.setVisible(busy)
        if busy:
            self._ticker.start()
            self.status.setText(f"Fitting… {self.live.worker.activity}")
            return
        self._ticker.stop()
        hint = "Change the counts with Data ▸ Edit table." if scene.shows_table else TOOLS[self.session.tool].hint
        own = (canvas for canvas, members in zip(self.canvases, scene.panels, strict=False) if scene.active in members)
        text = next((canvas.unsaid for canvas in own), "") or ("" if self.session.presenting else hint)
        self.status.setText(
            self.status.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.status.width())
        )

    def _light(self, marks: Callable[[], Iterable[Mark]] | None) -> None:
        fit = self.live.fit
        if marks is None or fit is None:
            self.lighter.cancel()
            self._show_light(None, [])
            return
        painter = self._painter(self.canvases[0].current_viewport, fit)
        self.lighter.submit(Job(partial(_lit, painter, marks), grace_seconds=1))

    def _show_light(self, job: Job | None, primitives: list[Primitive]) -> None:
        scene = self.session.scene
        for canvas, members in zip(self.canvases, scene.panels, strict=False):
            before, canvas.lit_marks = canvas.lit_marks, primitives if scene.active in members else []
            if before or canvas.lit_marks:
                canvas.decorate()

    def _point_at(self, panel: int, pixels: Array | None) -> None:
        self._pointed = None if pixels is None else (panel, pixels)
        self.session.pointed.emit(None if pixels is None else self.canvases[panel].current_viewport.to_data(pixels))
        self._read()

    def _read(self) -> None:
        frame = self.live.frame
        plots = min(len(frame.overlays), len(self.canvases)) if frame else 0
        if not (frame and self._pointed and self._pointed[0] < plots) or self.session.history.in_gesture:
            self.reader.cancel()
            self._show_reading(None, None)
            return
        (panel, pixels), scene = self._pointed, frame.outcome.scene
        fit = frame.outcome.fits[scene.leader_of(scene.panels[panel])]
        point = self.canvases[panel].current_viewport.to_data(pixels)
        self.reader.submit(Job(partial(_look_at, fit, point), grace_seconds=1))

    def _painter(self, viewport: Viewport, fit: Fit) -> MarkPainter:
        return MarkPainter(viewport, self.session.theme.within(viewport), fit.slots, self.session.scene.plotted)

    def _show_reading(self, job: Job | None, result: tuple[Fit, str, list[Mark]] | None) -> None:
        text = ""
        for panel, canvas in enumerate(self.canvases):
            before, canvas.cursor_marks = canvas.cursor_marks, ()
            if result and self._pointed and self._pointed[0] == panel:
                (fit, reading, marks), viewport = result, canvas.current_viewport
                painter = self._painter(viewport, fit)
                canvas.cursor_marks = [primitive for mark in marks for primitive in painter.paint(mark)]
                text = f"{_place_in_words(self.session.scene, self._pointed[1], viewport)}   {reading}".strip()
            if before or canvas.cursor_marks:
                canvas.decorate()
        if text != self.readout.text():
            metrics = self.readout.fontMetrics()
            self.readout.setText(metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width() - 120))
            self.layout().activate()  # type: ignore[union-attr]
            self._show_status()
