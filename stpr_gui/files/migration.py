"""Brings a scene file of version 1 up to date.

It had two features, whose names it called “axes”. Standardising rewrote the points, and left its formula in those
names, as in “(mass − 4200) / 800”. Such a scene gets its own units back, and keeps that scaling as its preparation.
Its captions had neither formulas nor lists.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..algorithms import Gaussian
from ..algorithms.core.scaling import Scaling
from ..scene.captions import as_plain_text
from ..scene.document import Document
from ..scene.points import Points
from ..scene.preparation import Preparation
from ..scene.scene import Scene
from ..scene.view import View

_NUMBER = r"\d+(?:\.\d+)?(?:e[+-]\d+)?"
_FORMULA = re.compile(rf"\((.+) ([−+]) ({_NUMBER})\) / ({_NUMBER})")


def _in_own_units(scene: Scene) -> Scene:
    formulas = [match for match in map(_FORMULA.fullmatch, scene.features) if match and 0 < float(match[4]) < 1e30]
    if len(formulas) != 2:
        return scene
    centre = np.array([float(match[3]) if match[2] == "−" else -float(match[3]) for match in formulas])
    scaling = Scaling(centre, np.array([float(match[4]) for match in formulas]))

    def points(scaled: Points) -> Points:
        return Points(scaling.inverse(scaled.X), scaled.labels)

    def gaussians(scaled: tuple[Gaussian, ...]) -> tuple[Gaussian, ...]:
        squares = np.outer(scaling.spread, scaling.spread)
        return tuple(Gaussian(scaling.inverse(g.mean), g.covariance * squares, g.label) for g in scaled)

    view, names = scene.view, tuple(match[1] for match in formulas)
    (left, bottom), (right, top) = scaling.inverse(
        np.array([[view.left, view.bottom], [view.right, view.top]])
    ).tolist()
    return replace(
        scene,
        features=names,
        columns=names,
        points=points(scene.points),
        test=points(scene.test),
        earlier=tuple(map(points, scene.earlier)),
        gaussians=gaussians(scene.gaussians),
        source=gaussians(scene.source),
        preparation=Preparation(standardise=True, scaling=scaling),
        view=View(left, right, bottom, top, view.equal, float(scaling.spread[1] / scaling.spread[0])),
    )


def from_version_1(contents: dict[str, Any], parse: Callable[[Any], Document]) -> Document:
    """`parse` reads the present version, and is left to find whatever is wrong."""
    entries = contents.get("scenes")
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, dict) and "axes" in entry:
            entry["features"] = entry.pop("axes")
    document = parse(contents)
    scenes = tuple(replace(_in_own_units(s), caption=as_plain_text(s.caption)) for s in document.scenes)
    return replace(document, scenes=scenes, slides=scenes if document.is_lesson else ())
