"""A model's formula with its running code, and its diagram."""

from dataclasses import dataclass

import numpy as np

from ..algorithms import CannotFit
from ..algorithms.core.marks import Diagram
from ..algorithms.core.numbers import Array
from ..algorithms.core.tracing import Trace
from .outcome import Outcome

#: A node's small picture has so many pixels a side.
THUMBNAIL = 20


@dataclass(frozen=True, eq=False)
class Working:
    formula: str
    substituted: str
    trace: Trace | None


def working_of(outcome: Outcome) -> Working:
    fit = outcome.active
    assert fit.model and fit.run
    working = Working(fit.learner.formula, fit.model.substituted(), fit.run.trace(fit.index))
    if not (working.formula or working.trace):
        raise CannotFit("This learner has neither a formula nor a loop of its own to show.")
    return working


@dataclass(frozen=True, eq=False)
class Structure:
    diagram: Diagram
    thumbnails: dict[int, Array]  #: by node: its function across the plot, from −1 to 1, with the top row first


def structure_of(outcome: Outcome) -> Structure:
    fit, view = outcome.active, outcome.scene.view
    assert fit.model and fit.slice
    diagram = fit.model.diagram()
    if diagram is None or not diagram.nodes:
        raise CannotFit("This model has no diagram.")
    xs, ys = np.linspace(view.left, view.right, THUMBNAIL), np.linspace(view.bottom, view.top, THUMBNAIL)
    functions = {node.function for node in diagram.nodes if node.function}
    grids = {function: fit.slice.on_plane(function).on_grid(xs, ys)[:, ::-1] for function in functions}
    values = {i: grids[node.function][node.output] for i, node in enumerate(diagram.nodes) if node.function}
    return Structure(diagram, {i: own / (np.abs(own).max() or 1) for i, own in values.items()})
