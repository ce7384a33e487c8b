"""The plane, lifted into three dimensions: into a feature space, or up to a density or a score.

Each place has five coordinates: two on the floor, and three where it is lifted to. All are scaled into a box.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..algorithms import CannotFit, Model
from ..algorithms.core.functions import one_per_class, two_class_score
from ..algorithms.core.model import NoDensity
from ..algorithms.core.numbers import Array
from .clipping import clip_polygons
from .outcome import Outcome

#: The sheet's cells, across and up.
CELLS = 26, 22
#: The floor runs from −1 to 1, at height 0. What is lifted lies between these heights; hills stand on the floor.
LOW, HIGH = 0.35, 1.45
MAX_POINTS = 1_500


@dataclass(frozen=True, eq=False)
class Surface:
    sheets: list[tuple[int | None, Array]]  #: each class's polygons, with the scene's class; None without classes
    cut: Array  #: segments × 2 ends
    points: Array
    rows: Array  #: those points' indices
    plane: Array | None  #: positive for the second class, in the box's coordinates
    names: tuple[str, str, str]
    title: str
    is_hills: bool
    place_of: Callable[[Array], Array]  #: from the plot's coordinates


def _graph(model: Model, X: Array) -> tuple[Callable[[Array], Array], str, bool]:
    """For a model without a feature space: a height, its name, and whether that is a density."""
    try:
        model.log_density(X[:1])
    except NoDensity:
        pass
    else:
        if not model.is_classifier or len(model.priors) != len(model.classes) or not _has_joint(model, X):
            return lambda X: np.exp(model.log_density(X)), "p(x)", True
        return lambda X: np.exp(model.log_joint(X).max(axis=0)), "P(k) p(x | k)", True
    if not model.is_classifier:
        raise CannotFit("This model has neither scores of classes nor a density to show as heights.")
    if len(model.classes) == 2:
        return lambda X: two_class_score(model.scores(X).T), "f(x)", False
    return lambda X: np.diff(np.sort(model.scores(X), axis=1)[:, -2:])[:, 0], "the best score's lead", False


def _has_joint(model: Model, X: Array) -> bool:
    """A plug-in's model may have only their sum."""
    try:
        return model.log_joint(X[:1]) is not None
    except NoDensity:
        return False


def surface_of(outcome: Outcome) -> Surface:
    scene, fit = outcome.scene, outcome.active
    model, drawn = fit.model, fit.slice
    assert model and drawn
    if model.is_classifier and not fit.has_rule:
        raise CannotFit("There is no rule yet; take a step.")
    view = scene.with_all_in_view(equal=False).view
    xs, ys = np.linspace(view.left, view.right, CELLS[0] + 1), np.linspace(view.bottom, view.top, CELLS[1] + 1)
    nodes = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    rows = np.random.default_rng(0).permutation(len(scene.points))[:MAX_POINTS]

    lift, is_hills = model.lift(), False
    if lift:
        own = dict(zip(("x₁", "x₂"), scene.axis_names, strict=True))
        across, up, height = (own.get(name, name) for name in lift.names)
        plane, title = lift.plane, "The points in feature space"
    else:
        heights, height, is_hills = _graph(model, drawn.prepared(nodes))
        (across, up), title = scene.axis_names, "The densities' hills" if is_hills else "The scores, as heights"
        plane = np.array([0, 0, 1.0, 0]) if height == "f(x)" else None

    def lifted(xy: Array) -> Array:
        X = drawn.prepared(xy)
        return np.column_stack([xy, lift.function(X) if lift else np.column_stack([xy, heights(X)])])

    grid, points = lifted(nodes), lifted(scene.plotted.X[rows])
    low, high = _box(grid, points, is_hills)
    rows, points = rows[points[:, 4] <= high[4]], points[points[:, 4] <= high[4]]  # a spike is cut off with its points
    bottom = np.array([-1, -1, -1, -1, 0 if is_hills else LOW])
    scale = (np.array([1, 1, 1, 1, HIGH]) - bottom) / np.where(high > low, high - low, 1)
    if plane is not None:
        plane = np.append(plane[:3] / scale[2:], plane[3] + plane[:3] @ (low - bottom / scale)[2:])

    grid = bottom + (grid - low) * scale
    sheets, cut = _sheets(grid, model.function(drawn.prepared(nodes)).T if fit.has_rule else None, plane)
    owners = [*fit.slots.tolist(), None] if fit.has_rule else [None]
    return Surface(
        list(zip(owners, sheets, strict=False)),
        cut,
        bottom + (points - low) * scale,
        rows,
        plane,
        (across, up, height),
        title,
        is_hills,
        lambda xy: bottom + (lifted(xy) - low) * scale,
    )


def _box(grid: Array, points: Array, is_hills: bool) -> tuple[Array, Array]:
    """Its corners. The heights are those near the points, since a polynomial's corners would dwarf them."""
    everything = np.vstack([grid, points])
    low, high = everything.min(axis=0), everything.max(axis=0)
    if is_hills:
        low[4], high[4] = 0, min(high[4], 4 * np.quantile(grid[:, 4], 0.98)) or high[4]
    elif len(points):
        reach = 0.3 * np.ptp(points[:, 4])
        low[4], high[4] = max(low[4], points[:, 4].min() - reach), min(high[4], points[:, 4].max() + reach)
    return low, high


def _sheets(grid: Array, scores: Array | None, plane: Array | None) -> tuple[list[Array], Array]:
    """The grid's cells, cut where the class changes and where they leave the box. A plane's cut lies exactly in it."""
    firsts = np.arange(len(grid)).reshape(CELLS[1] + 1, -1)[:-1, :-1].reshape(-1, 1)
    corners = firsts + np.array([0, 1, CELLS[0] + 2, CELLS[0] + 1])
    if plane is not None:
        scores = (grid[:, 2:] @ plane[:3] + plane[3])[None]
    sheets, cuts = [grid[corners]], [np.empty((0, 2, 5))]
    if scores is not None:
        scores = one_per_class(scores) - 1e-200 * np.arange(max(len(scores), 2))[:, None]  # a tie goes to the first
        leads = [own - np.delete(scores, k, axis=0).max(axis=0) for k, own in enumerate(scores)]
        sheets, cuts = map(list, zip(*(clip_polygons(grid[corners], lead[corners]) for lead in leads), strict=True))
    for sign, limit in (1, HIGH), (-1, 0 if grid[:, 4].min() > -1e-9 else -LOW):
        if (sign * grid[:, 4]).max() > limit + 1e-9:
            sheets = [clip_polygons(sheet, limit - sign * sheet[..., 4])[0] for sheet in sheets]
    return sheets, np.vstack(cuts[:-1] or cuts)
