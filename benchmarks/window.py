"""Through the real window at 1280 × 720: from a mouse event to the repainted picture."""

import atexit
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import count

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from stpr_gui.algorithms import BUILT_IN, SVM
from stpr_gui.scene.document import Document
from stpr_gui.scene.scene import Scene
from stpr_gui.widgets.application import prepare
from stpr_gui.widgets.panels.form import NumberField
from stpr_gui.widgets.window import Window
from stpr_gui.widgets.worker import Worker

from .harness import line, median_ms, peak_megabytes, ratio, scene_for, table


class Driver:
    def __init__(self) -> None:
        self.application = QApplication([])
        prepare(self.application)
        self.window = Window(Document())
        self.window.resize(1280, 720)
        self.window.show()
        atexit.register(lambda: [worker.close() for worker in self.window.findChildren(Worker)])
        self.settle()

    def settle(self) -> None:
        """Until the newest request's picture has been painted."""
        for _ in range(2):
            while not self.window.live.is_current or self.window.stage.study.worker.latest:
                self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            self.application.processEvents()

    def load(self, scene: Scene) -> None:
        self.window.session.look_at(Document((scene,)).coming_from("data"))
        self.settle()

    def mouse(self, widget: QWidget, kind: QEvent.Type, at: QPointF) -> None:
        left = Qt.MouseButton.LeftButton
        held = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseButtonRelease else left
        button = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseMove else left
        self.application.sendEvent(
            widget, QMouseEvent(kind, at, widget.mapToGlobal(at), button, held, Qt.KeyboardModifier.NoModifier)
        )

    def drag(self, widget: QWidget, path: Callable[[int], QPointF], budget: float) -> float:
        moves = count(1)

        def move() -> None:
            self.mouse(widget, QEvent.Type.MouseMove, path(next(moves)))
            self.settle()

        self.mouse(widget, QEvent.Type.MouseButtonPress, path(0))
        self.settle()
        milliseconds = median_ms(move, budget)
        self.mouse(widget, QEvent.Type.MouseButtonRelease, path(next(moves)))
        return milliseconds

    def drag_a_point(self, budget: float = 1.0) -> float:
        """The point nearest the middle, where the classes meet, goes round a circle in steps of 6 pixels."""
        canvas, xy = self.window.plots.canvases[0], self.window.session.scene.plotted.X
        x, y = canvas.current_viewport.to_pixels(xy[np.square(xy - xy.mean(axis=0)).sum(axis=1).argmin()])
        return self.drag(
            canvas.viewport(),
            lambda i: canvas.item.pos() + QPointF(x + 40 * np.sin(0.15 * i), y + 40 - 40 * np.cos(0.15 * i)),
            budget,
        )

    def drag_a_slider(self) -> float | str:
        """The first slider goes to and fro around its default."""
        fields = [
            f
            for f in self.window.sidebar.learner.form.fields.values()
            if isinstance(f, NumberField) and f.slider.isVisible()
        ]
        if not fields:
            return "–"
        slider = fields[0].slider
        span, inset = slider.maximum() - slider.minimum(), slider.height() // 3
        stride, first = max(span // 40, 1), max(slider.value() - slider.minimum(), max(span // 40, 1))
        return self.drag(
            slider,
            lambda i: QPointF(inset + (slider.width() - 2 * inset) * (first + stride * (0, 1, 0, -1)[i % 4]) / span, 9),
            0.5,
        )


def _scikit_learn_picture(scene: Scene, sigma: float, C: float) -> float:
    """The figure, its axes and its points are made once; each edit refits, and replaces only the regions."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from sklearn.inspection import DecisionBoundaryDisplay
    from sklearn.svm import SVC

    X, y = scene.points.X.copy(), scene.points.labels
    canvas = FigureCanvasAgg(figure := Figure((12.8, 7.2), dpi=100))
    axes = figure.add_subplot()
    scatters = [axes.scatter(*X[y == k].T, s=20, zorder=2) for k in (0, 1)]

    def edit() -> None:
        X[0] += 0.002
        scatters[y[0]].set_offsets(X[y == y[0]])
        model = SVC(C=C, gamma=0.5 / sigma**2).fit(X, y)
        display = DecisionBoundaryDisplay.from_estimator(
            model, X, ax=axes, grid_resolution=100, eps=0.2, levels=[-1e9, 0, 1e9], response_method="decision_function"
        )
        canvas.draw()
        display.surface_.remove()

    return median_ms(edit, 2)


def picture(sizes: list[int], seed: int) -> None:
    driver, cases = (
        Driver(),
        [(n, shape, C) for n in sizes for shape, C in (("ripley", 10), ("ripley", 100), ("moons", 10))],
    )
    ours = []
    for n, shape, C in cases:
        driver.load(scene_for(SVM(sigma=0.5, C=C), shape, n, seed))
        ours.append((driver.drag_a_point(2), peak_megabytes()))  # before the peer is even imported
    table(
        "Edit → picture, RBF SVM with σ = 0.5 (ms)",
        "Data",
        "Points",
        "C",
        "STPR",
        "scikit-learn",
        "Ratio",
        "Peak memory",
    )
    for (n, shape, C), (milliseconds, memory) in zip(cases, ours, strict=True):
        theirs = _scikit_learn_picture(scene_for(SVM(), shape, n, seed), 0.5, C)
        line(shape, n, C, milliseconds, theirs, ratio(theirs, milliseconds), memory)


def drag(sizes: list[int], seed: int) -> None:
    driver = Driver()
    table(
        "Dragging a point / a slider, every learner at its defaults, Ripley's mixture (ms per picture)",
        "Learner",
        *(f"{n:,} {what}" for n in sizes for what in ("point", "slider")),
    )
    for id, kind in BUILT_IN.items():
        cells: list[object] = []
        for n in sizes:
            driver.load(scene_for(kind(), "ripley", n, seed))
            cells += [driver.drag_a_point(0.5), driver.drag_a_slider()]
        line(f"`{id}`", *cells)


def large(sizes: list[int], seed: int) -> None:
    driver, gaps, last = Driver(), [], [0.0]

    def beat() -> None:
        gaps.append(1000 * (time.perf_counter() - last[0]))
        last[0] = time.perf_counter()

    heart = QTimer(interval=5)
    heart.timeout.connect(beat)
    table(
        "200,000 points (ms)", "Learner", "First picture", "Drag", "Undo", "Longest pause of the window", "Peak memory"
    )
    base = scene_for(SVM(), "ripley", 200_000, seed)
    for id, kind in BUILT_IN.items():
        gaps.clear()
        last[0] = started = time.perf_counter()
        heart.start()
        driver.load(replace(base, shown=(replace(base.shown[0], learner=kind()),)))
        first, dragging = 1000 * (time.perf_counter() - started), driver.drag_a_point(0.3)
        undo = median_ms(lambda: (driver.window.session.undo(), driver.settle()), 0)
        heart.stop()
        fit = driver.window.live.fit
        line(
            f"`{id}`" + " (refuses)" * bool(fit and fit.refusal),
            first,
            dragging,
            undo,
            max(gaps, default=0.0),
            peak_megabytes(),
        )
