"""Puts measurements of unlike units on one scale.

The axes' names state the formula, as in “(mass − 4200) / 800”. A figure thereby keeps its units, and a saved scene
knows how to treat test points that come later.
"""

import math
import re
from dataclasses import replace

import numpy as np

from ..algorithms import Gaussian
from ..algorithms.core.data import Scaling
from .edits import fit_view
from .scene import CannotEdit, Points, Scene
from .view import View

_NUMBER = r"\d+(?:\.\d+)?(?:e[+-]\d+)?"
_FORMULA = re.compile(rf"\((.+) ([−+]) ({_NUMBER})\) / (?!0$)({_NUMBER})", re.DOTALL)


def _formula(name: str, centre: float, spread: float) -> str:
    """Rounded to three digits of the spread."""
    digits = 2 - math.floor(math.log10(spread))
    centre, spread = round(centre, digits), round(spread, digits)
    return f"({name} {'−+'[centre < 0]} {abs(centre):.15g}) / {spread:.15g}"


def stated_by(axes: tuple[str, str]) -> tuple[tuple[str, str], Scaling] | None:
    """The measurements' own names and their scaling, if these are standardised axes."""
    x, y = (_FORMULA.fullmatch(axis) for axis in axes)
    if not (x and y):
        return None
    centre = [float(match[3]) * (1 if match[2] == "−" else -1) for match in (x, y)]
    return (x[1], y[1]), Scaling(np.array(centre), np.array([float(x[4]), float(y[4])]))


def scaled(points: Points, scaling: Scaling) -> Points:
    return Points(scaling(points.X), points.labels)


def standardised(scene: Scene) -> Scene:
    """The training points get mean 0 and standard deviation 1 on each axis; all else in the plane goes with them."""
    if stated_by(scene.axes):
        raise CannotEdit("The axes are standardised already.")
    if len(scene.points) < 2 or scene.shows_table:
        raise CannotEdit("Standardising needs two points or more.")
    exact = Scaling.of(scene.points.X)
    x, y = map(_formula, (name or "x" for name in scene.axes), exact.centre.tolist(), exact.spread.tolist())
    stated = stated_by((x, y))
    assert stated
    scaling = stated[1]

    def carried(gaussians: tuple[Gaussian, ...]) -> tuple[Gaussian, ...]:
        squares = np.outer(scaling.spread, scaling.spread)
        return tuple(Gaussian(scaling(g.mean), g.covariance / squares, g.label) for g in gaussians)

    return fit_view(
        replace(
            scene,
            axes=(x, y),
            points=scaled(scene.points, scaling),
            test=scaled(scene.test, scaling),
            earlier=tuple(scaled(points, scaling) for points in scene.earlier),
            gaussians=carried(scene.gaussians),
            source=carried(scene.source),
            generator=None,
            shown=tuple(replace(entry, learner=entry.learner.automatic()) for entry in scene.shown),
            view=View(),
        )
    )


def dominant_axis(scene: Scene) -> str:
    """Of freshly loaded data: the axis whose range dwarfs the other's, and which would so decide every distance."""
    return "" if scene.view.equal else scene.axes[int(scene.view.size.argmax())]
