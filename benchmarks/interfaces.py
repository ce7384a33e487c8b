"""Every learner at its defaults, on one file, through Python, the window and the command line."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from stpr_gui.algorithms import BUILT_IN, CannotFit
from stpr_gui.files.opening import open_file
from stpr_gui.scene.inputs import inputs_for
from stpr_gui.scene.learner_edits import with_learner
from stpr_gui.scene.scene import Scene

from .features import problem
from .harness import line, table
from .window import Driver

SHAPES = (500, 1), (20_000, 1), (500, 10), (5_000, 10), (500, 64), (5_000, 64), (2_000, 784)


def _file(n: int, d: int, seed: int) -> Path:
    """Of two classes, so that every learner can take it."""
    X, y, *_ = problem(n, max(d, 10), seed)
    path = Path(os.environ["STPR_HOME"], f"{n}x{d}.csv")
    header = ",".join([*(f"f{j}" for j in range(d)), "class"])
    np.savetxt(path, np.column_stack([X[:, :d], y % 2]), "%.6g", ",", header=header, comments="")
    return path


def _timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work(*arguments)
    return 1000 * (time.perf_counter() - started), result


def _in_python(scene: Scene) -> float | None:
    data = inputs_for(scene.learner, scene, scene.points).data
    model = scene.learner.fit(data.X, data.y)
    return float(np.mean(model.predict(data.X) != data.y)) if model.is_classifier else None


def _in_the_window(scene: Scene, driver: Driver) -> float | None:
    driver.load(scene)
    assert driver.window.live.fit
    return driver.window.live.fit.train.error


def _by_command(path: Path, id: str) -> float | None:
    command = [sys.executable, "-m", "stpr_gui", "fit", str(path), "--learner", id, "--json"]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))["train_error"]


def _cell(id: str, path: Path, scene: Scene, driver: Driver) -> str:
    scene = with_learner(scene, BUILT_IN[id]())
    try:
        results = [_timed(_in_python, scene), _timed(_in_the_window, scene, driver), _timed(_by_command, path, id)]
    except CannotFit:
        return "refuses"
    finally:
        driver.load(Scene())  # which ends its cross-validation
    differ = " **differ**" if len({error for _, error in results}) > 1 else ""
    return " / ".join(f"{milliseconds:,.0f}" for milliseconds, _ in results) + differ


def interfaces(sizes: list[int], seed: int) -> None:
    title = "Python / to the window's picture / the whole command (ms); their training errors must be equal"
    table(title, "Learner", *(f"{n:,} × {d}" for n, d in SHAPES))
    driver, paths = Driver(), [_file(n, d, seed) for n, d in SHAPES]
    scenes = [open_file(path).document.scene for path in paths]
    for id in BUILT_IN:
        line(f"`{id}`", *(_cell(id, path, scene, driver) for path, scene in zip(paths, scenes, strict=True)))
