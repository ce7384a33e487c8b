"""Data, clocks and tables."""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from stpr_gui.algorithms import Learner
from stpr_gui.scene.datasets import ripley, scene_of
from stpr_gui.scene.generators import GENERATORS, sample_gaussians
from stpr_gui.scene.points import Points
from stpr_gui.scene.scene import Scene, Shown

SHAPES = "ripley", "moons", "spirals"


def sample(shape: str, n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    if shape != "ripley":
        return GENERATORS[shape](size=n, seed=seed).sample()
    labels = np.arange(n) % 2
    return sample_gaussians(ripley().source, labels, np.random.default_rng(seed)), labels


def scene_for(learner: Learner, shape: str, n: int, seed: int) -> Scene:
    """With 1,000 test points, whose error is part of every picture."""
    scene = scene_of(Points(*sample(shape, n, seed)), f"{shape} {n}", ("A", "B"))
    return replace(scene, shown=(Shown(learner),), test=Points(*sample(shape, 1000, seed + 1)))


def median_ms(work: Callable[[], object], budget: float = 0.6, most: int = 41) -> float:
    """The first call is left out if there is time for another."""
    times, deadline = [], time.perf_counter() + budget
    while not times or (time.perf_counter() < deadline and len(times) < most):
        started = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times[1:] or times)


def peak_megabytes() -> str:
    if sys.platform == "win32":
        return "not measured"
    import resource

    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB"


def table(title: str, *header: str) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}", flush=True)


def line(*cells: object) -> None:
    texts = (
        f"{c:,.{0 if c >= 20 else 1}f}" if isinstance(c, float) else f"{c:,}" if isinstance(c, int) else str(c)
        for c in cells
    )
    print(f"| {' | '.join(texts)} |", flush=True)


def ratio(theirs: float, ours: float) -> str:
    return f"{theirs / ours:.1f}×"
