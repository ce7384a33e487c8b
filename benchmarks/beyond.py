"""Through the real window: one feature, the digits, and the views inside a model."""

import time
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np
from PySide6.QtCore import QPointF

from stpr_gui.algorithms import BUILT_IN
from stpr_gui.scene import feature_edits
from stpr_gui.scene.datasets import digits
from stpr_gui.scene.learner_edits import with_learner
from stpr_gui.scene.views import offered_views, with_study

from .harness import line, median_ms, peak_megabytes, scene_for, table
from .window import Driver


def _on_the_pad(driver: Driver) -> float:
    driver.window.session.edit("Draw", with_study, kind="pad")
    driver.settle()
    view = driver.window.stage.study.view
    middle = view.picture.targets[0].corners.mean(axis=0)
    return driver.drag(view.viewport(), lambda i: QPointF(*middle + 60 * np.array([np.sin(i / 7), np.cos(i / 5)])), 0.5)


def beyond(sizes: list[int], seed: int) -> None:
    driver, axes = Driver(), cycle(["pca", (20, 36), "lda", (42, 21)])
    table(
        "A line and the digits (ms)",
        "Learner",
        "Drag on a line, 250",
        "Digits: first picture",
        "Other axes",
        "Pad",
        "Peak memory",
    )

    def change_axes() -> None:
        driver.window.session.look_by(feature_edits.with_axes, next(axes))
        driver.settle()

    for id, kind in BUILT_IN.items():
        driver.load(feature_edits.with_features(scene_for(kind(), "ripley", 250, seed), [1]))
        on_a_line = driver.drag_a_point(0.5)
        started = time.perf_counter()
        driver.load(with_learner(replace(digits(), seed=seed), kind()))
        first = 1000 * (time.perf_counter() - started)
        cells = ["refuses"] * 2 if driver.window.live.fit.refusal else [median_ms(change_axes), _on_the_pad(driver)]
        line(f"`{id}`", on_a_line, first, *cells, peak_megabytes())


def views(sizes: list[int], seed: int) -> None:
    driver = Driver()
    session, pane = driver.window.session, driver.window.stage.study.view
    kinds = "surface", "formula", "scores", "weights", "diagram"
    table("Dragging a point with a view open, 250 points (ms)", "Learner", *kinds, "Turning", "A step")

    def look_into(kind: str) -> float | str:
        if kind not in offered_views(session.scene):
            return "–"
        session.edit("Look inside", with_study, kind=kind)
        driver.settle()
        return driver.drag_a_point(0.4)

    def turn() -> float | str:
        if look_into("surface") == "–" or not pane.picture.targets:
            return "–"
        return driver.drag(pane.viewport(), lambda i: QPointF(200 + 3 * i, 150), 0.4)

    def step() -> None:
        session.look_by(partial(replace, step=next(steps)))
        driver.settle()

    for id, kind in BUILT_IN.items():
        driver.load(scene_for(kind(), "ripley", 250, seed))
        cells, steps = [turn(), *map(look_into, kinds)], cycle(range(1, 12))
        line(f"`{id}`", *cells[1:], cells[0], median_ms(step, 0.3) if kind.curves else "–")
