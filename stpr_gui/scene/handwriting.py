"""Makes an image of what is drawn on the pad, as like the training images as can be: their size, place and weight."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..algorithms.core.marks import Gallery
from ..algorithms.core.numbers import Array
from .edits import with_points
from .images import in_pixels, pixel_range
from .inputs import decisions
from .outcome import Outcome
from .points import Points
from .scene import CannotEdit, PenStroke, Scene, Study

MAX_PEN_POINTS = 5_000
#: The drawing is rendered with at least so many samples along its longer side, and then averaged into pixels.
SAMPLES = 32
#: A drawing that is narrower than this share of its height, such as a 1, is not widened.
NARROW = 0.3
#: The pen's radius lies between these shares of the image's height.
THINNEST, THICKEST = 0.02, 0.13


class Hand(NamedTuple):
    """What is usual in the training images. Lengths are in pixels, across and then down."""

    paper: float
    ink: float
    size: Array
    centre: Array  #: of the ink across, and of its extent down
    area: float  #: of the ink


@lru_cache(maxsize=2)
def _hand(points: Points, shape: tuple[int, int], levels: tuple[float, float]) -> Hand:
    images = points.X[:: len(points) // 500 + 1].reshape(-1, *shape)
    corners = np.median(images[:, [0, -1]][:, :, [0, -1]])
    paper, ink = sorted(levels, key=lambda level: abs(level - corners))
    cover = ((images - paper) / (ink - paper)).clip(0, 1)
    cover = cover[cover.any(axis=(1, 2))]
    if not len(cover):
        return Hand(paper, ink, 0.8 * np.array(shape[::-1]), np.array(shape[::-1]) / 2, 0.2 * shape[0] * shape[1])
    columns, rows = cover.max(axis=1), cover.max(axis=2)  # a pixel that is half inked adds half its width
    size = np.median([columns.sum(axis=1), rows.sum(axis=1)], axis=1)
    centre = [np.average(np.arange(len(own)) + 0.5, weights=own) for own in (cover.sum(axis=(0, 1)), rows.sum(axis=0))]
    return Hand(paper, ink, size, np.array(centre), float(np.median(cover.sum(axis=(1, 2)))))


def _along(strokes: tuple[PenStroke, ...]) -> Array:
    """About two hundred places, evenly along the strokes."""
    lines = [np.array(stroke) for stroke in strokes]
    ways = [np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()) for line in lines]
    spacing = sum(way[-1] for way in ways) / 200 or 1
    places = []
    for line, way in zip(lines, ways, strict=True):
        at = np.linspace(0, way[-1], int(way[-1] / spacing) + 2)
        places.append(np.column_stack([np.interp(at, way, coordinate) for coordinate in line.T]))
    return np.vstack(places)


def image_of(strokes: tuple[PenStroke, ...], scene: Scene) -> Array:
    """A point of the scene's features."""
    assert scene.image_shape
    (rows, columns), hand = scene.image_shape, _hand(scene.points, scene.image_shape, pixel_range(scene))
    fineness = -(-SAMPLES // max(rows, columns))
    xs, ys = ((np.arange(side * fineness) + 0.5) / fineness for side in (columns, rows))

    pen = _along(strokes)
    extent = np.maximum(np.ptp(pen, axis=0), 1e-9)
    pen -= [pen[:, 0].mean(), (pen[:, 1].min() + pen[:, 1].max()) / 2]
    radius = THICKEST * rows / 2
    for _ in range(2):  # the pen's width takes from the drawing's size, which decides the pen's width
        across, down = np.maximum(hand.size - 2 * radius, 0.1) / extent
        scale = np.array([across if extent[0] > NARROW * extent[1] else down, min(down, across / NARROW)])
        x, y = (hand.centre + pen * scale).T.astype(np.float32)
        squares = np.square(ys[:, None].astype(np.float32) - y)[:, None] + np.square(xs[:, None].astype(np.float32) - x)
        distances = np.sqrt(squares.min(axis=2))
        radius = float(np.clip(np.quantile(distances, hand.area / (rows * columns)), THINNEST * rows, THICKEST * rows))
    cover = ((radius - distances) * fineness + 0.5).clip(0, 1).reshape(rows, fineness, columns, fineness)
    return hand.paper + (hand.ink - hand.paper) * cover.mean(axis=(1, 3), dtype=float).ravel().round(3)


@dataclass(frozen=True, eq=False)
class Reading:
    """What the learner makes of the drawing. All is empty before the first stroke."""

    image: Array | None = None
    answer: str = ""
    scores: Array | None = None  #: one for each of the fit's classes
    are_probabilities: bool = False
    galleries: tuple[Gallery, ...] = ()


def read_drawing(outcome: Outcome) -> Reading:
    scene, fit = outcome.scene, outcome.active
    if not (scene.study and scene.study.strokes and len(scene.points)):
        return Reading()
    model, image = fit.model, image_of(scene.study.strokes, scene)
    if model is None:
        return Reading(image)
    X = fit.transform(image[None])
    galleries = tuple(in_pixels(own, fit) for own in model.galleries_at(X[0]))
    if not fit.has_rule:
        result = model.reconstruct(X)
        return Reading(image, galleries=() if result is None else (in_pixels(Gallery("Reconstruction", result), fit),))
    answer = (*scene.classes, "undecided")[decisions(model, fit.slots, X)[0]]
    if hasattr(model, "predict_proba"):
        return Reading(image, answer, model.predict_proba(X)[0], True, galleries)
    scores = model.scores(X)[0]
    return Reading(image, answer, np.append(-scores, scores) if len(scores) == 1 else scores, False, galleries)


def draw_on_pad(scene: Scene, at: Array, before: Array | None) -> Scene:
    """Goes on with the last stroke, unless the pen has just come down."""
    study = scene.study or Study()
    if sum(map(len, study.strokes)) >= MAX_PEN_POINTS:
        raise CannotEdit("The pad is full; clear it.")
    x, y = at.clip(0, 1).round(3).tolist()
    strokes = (*study.strokes, ()) if before is None or not study.strokes else study.strokes
    *earlier, last = strokes
    return replace(scene, study=replace(study, strokes=(*earlier, (*last, (x, y)))))


def clear_pad(scene: Scene) -> Scene:
    return replace(scene, study=scene.study and replace(scene.study, strokes=()))


def add_drawing(scene: Scene, label: int) -> Scene:
    if not (scene.study and scene.study.strokes and scene.image_shape and len(scene.points)):
        raise CannotEdit("Draw something on the pad first.")
    drawn = Points(image_of(scene.study.strokes, scene)[None], np.array([label]))
    return clear_pad(with_points(scene, scene.points + drawn))
