"""The steps at which a clicker stops: single ones at first, then in strides; and none that looks like the last."""

from collections.abc import Iterator
from dataclasses import fields

import numpy as np

from ..algorithms import CannotFit
from ..algorithms.core.functions import chosen_class
from ..algorithms.core.marks import Level
from ..algorithms.core.numbers import Array
from .outcome import Fit
from .scene import Scene
from .slices import Slice

STRIDES = (*range(6), *(2**k for k in range(3, 30)))
#: A change is seen if it takes in this share of the plot, or moves a mark by that share of its range.
AREA, WAY = 0.004, 0.02
NODES = 48

#: Arrays, each with the least change in it that is seen; without one, it is a map of the plot.
Look = list[tuple[Array, float | None]]


def _look(drawn: Slice, scene: Scene) -> Iterator[tuple[Array, float | None]]:
    view = scene.view
    xs, ys = np.linspace(view.left, view.right, NODES), np.linspace(view.bottom, view.top, NODES)
    if drawn.model.is_classifier and not scene.shows_table:
        yield chosen_class(drawn.function.on_grid(xs, ys)), None
    for mark in drawn.marks:
        if isinstance(mark, Level):
            yield np.digitize(mark.function.on_grid(xs, ys)[mark.output], np.sort(mark.values)), None
        for name in (field.name for field in fields(mark)):
            value = getattr(mark, name)
            if isinstance(value, np.ndarray) and value.size:
                is_place = name in ("points", "centre", "at", "start", "end", "starts", "ends")
                yield value, WAY * (view.size[0] if is_place else 3 * np.abs(value[np.isfinite(value)]).max(initial=0))


def _differs(one: Look, other: Look) -> bool:
    if [a.shape for a, _ in one] != [b.shape for b, _ in other]:
        return True
    with np.errstate(invalid="ignore"):
        return any(
            np.mean(a != b) > AREA if least is None else (np.abs(1.0 * a - b) > least).any()
            for (a, least), (b, _) in zip(one, other, strict=True)
        )


def stops(fit: Fit, scene: Scene, first: int = 0) -> list[int]:
    """From `first` to the end of the run."""
    run = fit.run
    if run is None or first >= run.last_index:
        return [first]
    kept = {(first + stride) // run.stride * run.stride for stride in STRIDES}  # the others would need a replay
    found: dict[int, Look] = {}
    for index in first, *sorted(index for index in kept if first < index < run.last_index), run.last_index:
        try:
            look = list(_look(Slice(run[index].model, fit.transform, scene.plane, fit.slots), scene))
        except CannotFit:
            look = []
        if not found or _differs(found[max(found)], look):
            found[index] = look
    return [first, *list(found)[1:-1], run.last_index]
