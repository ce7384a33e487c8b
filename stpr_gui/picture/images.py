"""A point of feature space, as the image that it is."""

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.core.numbers import Array
from ..scene.images import pixel_range
from ..scene.scene import Scene
from .polylines import rectangles
from .primitives import Colour, Primitive, Raster, Stroke, Viewport
from .themes import Theme


def grey_pixels(point: Array, shape: tuple[int, int], levels: tuple[float, float]) -> Array:
    """From white to black in every theme, so that no photograph turns into its negative."""
    darkness = ((point - levels[0]) / (levels[1] - levels[0])).clip(0, 1)
    return np.repeat(np.rint(255 * (1 - darkness)).astype(np.uint8), 3).reshape(*shape, 3)


def signed_pixels(values: Array, theme: Theme, low: Colour | None = None, high: Colour | None = None) -> Array:
    """`values` run from −1 through the paper's colour to 1."""
    if theme.is_grey:
        return np.repeat(np.rint(127.5 * (1 - values.clip(-1, 1))).astype(np.uint8)[..., None], 3, axis=-1)
    paper, low_end, high_end = (
        np.array(c[:3]) for c in (theme.paper, low or theme.palette[0], high or theme.palette[1])
    )
    ends = np.where(values[..., None] < 0, low_end, high_end)
    return np.rint(255 * (paper + np.abs(values).clip(0, 1)[..., None] * (ends - paper))).astype(np.uint8)


def box(start: ArrayLike, size: ArrayLike) -> Array:
    """Its two corners."""
    return np.array([start, np.add(start, size)], dtype=float)


def outline(corners: Array) -> Array:
    return rectangles(*corners.T.ravel())


def framed(corners: Array, pixels: Array, theme: Theme, is_chosen: bool = False) -> list[Primitive]:
    colour, width = (theme.alarm, 2.2) if is_chosen else (theme.hairline, 1)
    return [Raster(corners, pixels), Stroke(outline(corners), colour, width * theme.scale)]


def image_near(scene: Scene, pixels: Array, viewport: Viewport, theme: Theme) -> list[Primitive]:
    """The image of the point at this place on the plot, if there is one: beside it, and towards the middle."""
    layers = (scene.points, scene.plotted, "points"), (scene.test, scene.plotted_test, "test")
    for points, plotted, layer in layers if scene.image_shape else ():
        if not (len(points) and scene.shows(layer) and scene.image_shape):
            continue
        offsets = viewport.to_pixels(plotted.X) - pixels
        nearest = int(np.vecdot(offsets, offsets).argmin())
        if np.linalg.norm(offsets[nearest]) < 9 * theme.scale:
            size = 80 * theme.scale * np.array(scene.image_shape[::-1]) / max(scene.image_shape)
            is_far = pixels > np.array([viewport.width, viewport.height]) / 2
            start = np.floor(pixels + np.where(is_far, -size - 14 * theme.scale, 14 * theme.scale))
            corners, label = viewport.to_data(np.array([start, start + size])), points.labels[nearest]
            image = grey_pixels(points.X[nearest], scene.image_shape, pixel_range(scene))
            return [Raster(corners, image), Stroke(outline(corners), theme.class_colour(label), 3 * theme.scale)]
    return []
