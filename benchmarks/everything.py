"""Every learner with every kernel, mapping and solver, through Python, the window and the command line."""

import os
import statistics
from functools import partial
from pathlib import Path

from stpr_gui.algorithms import Learner
from stpr_gui.files.scene_writer import save_document
from stpr_gui.scene.document import Document
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.outcome import Fit
from stpr_gui.scene.reports import describe
from tests.samples import variants as every_variant

from .commands import command_ms
from .harness import SHAPES, line, median_ms, scene_for, table
from .window import Driver

INTERFACES = "Python", "window", "command"


def _times(driver: Driver, learner: Learner, n: int, seed: int) -> list[float | str]:
    """Python is timed on every shape, and the other two on the shape that was slowest there."""
    scenes = [scene_for(learner, shape, n, seed) for shape in SHAPES]
    times = [median_ms(partial(evaluate, scene), 0.1) for scene in scenes]
    driver.load(scene := scenes[times.index(max(times))])
    if driver.window.live.fit.refusal:
        return [f"refuses in {max(times):.0f}", "–", "–"]
    dragging = driver.drag_a_point(0.2)
    driver.settle()
    save_document(Document((scene,)), path := Path(os.environ["STPR_HOME"], "variant.stpr"))
    return [max(times), dragging, command_ms("-m", "stpr_gui", "fit", path, budget=0)]


def variants(sizes: list[int], seed: int) -> None:
    table(
        f"Every kernel, mapping and solver, on the slowest of {', '.join(SHAPES)} (ms)",
        "Learner",
        *(f"{n:,}: {interface}" for n in sizes for interface in INTERFACES),
    )
    driver, rows = Driver(), []
    for learner in every_variant():
        rows.append([cell for n in sizes for cell in _times(driver, learner, n, seed)])
        line(describe(Fit(learner)), *rows[-1])
    columns = [sorted(cell for cell in column if isinstance(cell, float)) for column in zip(*rows, strict=True)]
    line("median", *map(statistics.median, columns))
    line("nine in ten are within", *(column[9 * len(column) // 10] for column in columns))
    line("slowest", *map(max, columns))
