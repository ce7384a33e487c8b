"""The handles of a drawn Gaussian: its centre, and the ends of its 1σ ellipse's axes as they look on the screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...algorithms import Gaussian
from ...algorithms.core.numbers import Array
from ...picture.points import drawn_gaussian, markers
from ...picture.primitives import Primitive, Symbol, Viewport
from ...scene import edits
from ..session import Session

REACH, THINNEST, FIRST_SIZE = 10, 4, 45


def _arms(gaussian: Gaussian, viewport: Viewport) -> Array:
    """From the centre to itself and to each end of an axis, in pixels."""
    if len(gaussian.mean) == 1:
        return np.outer([0, 1, -1], [gaussian.covariance[0, 0] ** 0.5 * viewport.scale[0], 0])
    variances, axes = np.linalg.eigh(gaussian.covariance * np.outer(viewport.scale, viewport.scale))
    if variances[0] > 0.9999 * variances[1]:  # a circle has any axes; take the upright ones
        axes = np.eye(2)
    half = (axes * np.sqrt(np.maximum(variances, 0))).T
    return np.vstack([[0, 0], half, -half])


@dataclass(frozen=True, eq=False)
class Grip:
    index: int
    gaussian: Gaussian  #: as it was when gripped
    arm: Array | None  #: None for the centre
    other_length: float = 0.0  #: of the axis that is not held

    def pull(self, session: Session, by: Array, viewport: Viewport) -> None:
        mean, covariance = self.gaussian.mean, self.gaussian.covariance
        if self.arm is None:
            mean = mean + (by / viewport.scale)[: len(mean)]
        elif len(mean) == 1:
            covariance = np.array([[(np.clip(abs(self.arm[0] + by[0]), THINNEST, 1e5) / viewport.scale[0]) ** 2]])
        else:
            arm = self.arm + by
            length = float(np.linalg.norm(arm))
            along = arm / length if length else np.array([1.0, 0.0])
            across = np.array([-along[1], along[0]])
            widths = np.clip([length, self.other_length], THINNEST, 1e5)
            in_pixels = widths[0] ** 2 * np.outer(along, along) + widths[1] ** 2 * np.outer(across, across)
            covariance = in_pixels / np.outer(viewport.scale, viewport.scale)
        session.edit(
            "Shape Gaussian", edits.place_gaussian, self.index, Gaussian(mean, covariance, self.gaussian.label)
        )


def _gaussians(session: Session) -> list[Gaussian]:
    """Those that can be gripped. Their own tool brings hidden ones out, for as long as it is in hand."""
    scene = session.scene
    is_whole = not (scene.is_sliced or scene.preparation.project)
    return scene.plotted_gaussians if is_whole and (scene.shows("gaussians") or session.tool == "gaussian") else []


def grip_at(
    session: Session, pixels: Array, viewport: Viewport, centres_only: bool = False, bluntness: float = 1
) -> Grip | None:
    best, reach = None, REACH * bluntness * session.theme.scale
    for index, gaussian in enumerate(_gaussians(session)):
        arms = _arms(gaussian, viewport)
        offsets = viewport.to_pixels(np.resize(gaussian.mean, 2)) + arms[: 1 if centres_only else None] - pixels
        if session.scene.is_line:  # a bell is held at any height above the points
            offsets[:, 1] = 0 if viewport.to_data(pixels)[1] > 0 else np.inf
        distances = np.linalg.norm(offsets, axis=1)
        handle = int(distances.argmin())
        if distances[handle] <= reach:
            reach, other = distances[handle], float(np.linalg.norm(arms[1 + handle % 2]))
            best = Grip(index, gaussian, arms[handle] if handle else None, other)
    return best


def new_gaussian(session: Session, mean: Array, viewport: Viewport) -> Grip | None:
    """Place a round one. Dragging on from here stretches it."""
    size, index = FIRST_SIZE * session.theme.scale, len(session.scene.gaussians)
    axes = slice(1 if session.scene.is_line else 2)
    gaussian = Gaussian(mean[axes], np.diag((size / viewport.scale[axes]) ** 2), session.label)
    session.edit("Add Gaussian", edits.place_gaussian, index, gaussian)
    return Grip(index, gaussian, np.zeros(2), size) if len(session.scene.gaussians) > index else None


def handle_markers(session: Session, viewport: Viewport, bells: Sequence[float]) -> Iterator[Primitive]:
    """`bells` holds the heights of the Gaussians' peaks, on a line."""
    theme = session.theme
    for index, gaussian in enumerate(_gaussians(session)):
        symbol = Symbol("square", 8 * theme.scale, theme.paper, theme.class_colour(gaussian.label), 1.6 * theme.scale)
        if session.scene.is_line:
            sides, peak = np.array([-1, 0, 1]), bells[index] if index < len(bells) else 0.5
            xs = gaussian.mean + sides * gaussian.covariance[0, 0] ** 0.5
            yield markers(np.column_stack([xs, peak * np.exp(-(sides**2) / 2)]), symbol, viewport)
            continue
        if not session.scene.shows("gaussians"):
            yield from drawn_gaussian(gaussian, viewport, theme)
        yield markers(gaussian.mean + _arms(gaussian, viewport)[1:] / viewport.scale, symbol, viewport)
