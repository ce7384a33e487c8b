"""`stpr_gui.plot` and `stpr_gui.show`: STPR's pictures and its window, from Python."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from .algorithms import CannotFit, Data, Learner, Model, Step
from .algorithms.core.numbers import feature_name
from .files.figures.export import figure_of, scene_sheet
from .files.figures.options import FigureOptions
from .processes import library_settings, serving
from .scene.datasets import scene_of
from .scene.document import Document
from .scene.feature_edits import with_axes
from .scene.plane import DERIVED_AXES
from .scene.points import Points
from .scene.preparation import Preparation, has_unlike_spreads
from .scene.scene import MAX_CLASSES, MAX_FEATURES, MAX_POINTS, Scene, Shown
from .widgets.system_libraries import obstacle

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(model: Any, axes: tuple[int | str, int | str] | str = (0, 1), **options: Any) -> Figure:
    """A matplotlib Figure of a model, or of a fitted `Classifier`, with its training points. Nothing is refitted.

    Of more than two features, `axes` are on show, by name or index or as “pca” or “lda”.
    The regions are then a slice through the mean.
    The `options` are title, x_label, y_label, theme, legend, text_scale, and width and height in cm.
    """
    model = getattr(model, "model_", model)
    if not isinstance(model, Model):
        raise TypeError("plot takes the model that fit returns, or a Classifier that has been fitted.")
    dimension = model.X.shape[1]
    index: dict[int | str, int] = {j: j for j in range(max(dimension, 2))}
    index |= {name: j for j, name in enumerate(model.features)}
    shown = list(dict.fromkeys(index[axis] for axis in axes if axis in index))
    if len(shown) != 2 and axes not in tuple(DERIVED_AXES):
        raise CannotFit(f"axes must be two different features, by name or from 0 to {dimension - 1}.")
    scene = replace(_scene(model), shown=(Shown(_learner_of(model)),), table=model.table)
    if scene.is_sliced:
        scene = with_axes(scene, axes if isinstance(axes, str) else (shown[0], shown[1]))
    scene = replace(scene, gaussians=model.gaussians).with_all_in_view()
    figure = FigureOptions(**options)
    return figure_of(scene_sheet(scene, figure), figure)


def show(X: ArrayLike, y: ArrayLike | None = None) -> subprocess.Popen[bytes]:
    """Open the window on these points, and return at once. It has a process of its own, which outlives this one."""
    data = Data.checked(X, y)
    data.require_points(MAX_POINTS, "The window")
    data.require_features(MAX_FEATURES, "The window")
    _require_few_classes(data)
    reason = obstacle()
    if reason:
        raise RuntimeError(reason)
    environment = os.environ | library_settings(os.environ)
    # A session of its own, so that interrupting the notebook does not end the window.
    process = subprocess.Popen(serving(__name__), stdin=subprocess.PIPE, env=environment, start_new_session=True)
    assert process.stdin
    with process.stdin:
        pickle.dump(data, process.stdin)
    return process


def serve() -> None:
    """The other end of `show`."""
    from .widgets.application import run
    from .widgets.window import Window

    scene = _scene(pickle.load(sys.stdin.buffer))
    scene = replace(scene, preparation=Preparation(has_unlike_spreads(scene.points.X))).with_all_in_view()
    run(lambda: Window(Document((scene,)).coming_from("data")), lambda window: None)


def _require_few_classes(data: Data | Model) -> None:
    if len(data.classes) > MAX_CLASSES:
        raise CannotFit(f"At most {MAX_CLASSES} classes can be shown; there are {len(data.classes):,}.")


def _scene(data: Data | Model) -> Scene:
    _require_few_classes(data)
    features = data.features or tuple(feature_name(j) for j in range(data.X.shape[1]))
    return scene_of(Points(data.X, data.y), "", tuple(map(str, data.classes)) or Scene.classes, features)


def _learner_of(model: Model) -> Learner:
    class Fitted(Learner):
        id, title = "fitted", model.method
        reads_gaussians = reads_table = True

        def steps_on(self, data: Data) -> Iterator[Step]:
            yield Step(model)

    return Fitted()
