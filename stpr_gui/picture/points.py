"""The data's own layers: points, and Gaussians drawn by hand. They need no fit, so they redraw at once."""

from collections.abc import Iterator

import numpy as np

from ..algorithms import Gaussian
from ..algorithms.core.numbers import Array
from ..scene.points import Points
from .polylines import clipped, ellipse
from .primitives import Colour, Fill, Markers, Primitive, Stroke, Symbol, Viewport
from .shapes import CLASS_SHAPES
from .themes import Theme, faded, mixed

#: From this many points on, those that would be drawn on top of each other are drawn once.
CROWD = 4_000
TINT_STEPS = 8


def visible(xy: Array, viewport: Viewport, size: float) -> Array:
    """The indices of the points worth drawing, with markers of this size."""
    x, y = ((xy[:, axis] - viewport.origin[axis]) * viewport.scale[axis] + size for axis in (0, 1))
    width, height = viewport.width + 2 * size, viewport.height + 2 * size
    inside = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
    if len(inside) <= CROWD:
        return inside
    # One point per spot. It is chosen as if at random, so that no class hides another for coming later.
    spot = size * (0.4 if len(inside) < 10 * CROWD else 0.8)
    inside = inside[np.arange(len(inside)) * 1_000_003 % len(inside)]
    columns = int(width / spot) + 1
    owners = np.full(columns * (int(height / spot) + 1), -1, dtype=np.int32)
    owners[(y[inside] / spot).astype(int) * columns + (x[inside] / spot).astype(int)] = inside
    return owners[owners >= 0]


def markers(xy: Array, symbol: Symbol, viewport: Viewport) -> Markers:
    return Markers(xy[visible(xy, viewport, symbol.size)], symbol)


def blends(shares: Array, theme: Theme) -> tuple[Array, dict[int, Colour]]:
    """A code for each column of `shares`, and each code's colour: a mix of its two largest components'."""
    count, columns = len(shares), np.arange(shares.shape[1])
    first, rest = shares.argmax(axis=0), shares.copy()
    rest[first, columns] = 0
    second = rest.argmax(axis=0)
    level = np.rint(TINT_STEPS * rest[second, columns] / (shares[first, columns] + rest[second, columns])).astype(int)
    codes = (first * count + second * (level > 0)) * TINT_STEPS + level
    colours = {}
    for code in np.flatnonzero(np.bincount(codes)).tolist():
        pair, steps = divmod(code, TINT_STEPS)
        main, other = (theme.component_colour(k) for k in divmod(pair, count))
        colours[code] = mixed(main, other, steps / TINT_STEPS)
    return codes, colours


def training_markers(
    points: Points, viewport: Viewport, theme: Theme, shares: Array | None = None, weights: Array | None = None
) -> list[Markers]:
    """Shape tells the class. So does colour, unless `shares` tints the points by component. Area tells the weight.

    Shares and weights may be one edit old, and so of another length.
    """
    size = theme.marker_size(len(points))
    shown = visible(points.X, viewport, size)
    if not len(shown):
        return []
    codes, colours = (0, {}) if shares is None else blends(shares.take(shown, axis=1, mode="clip"), theme)
    sizes = 4 if weights is None else np.rint(4 * np.sqrt(weights.take(shown, mode="clip"))).clip(2, 15).astype(int)
    groups, xy, result = (codes * 16 + sizes) * 16 + points.labels[shown], points.X[shown], []
    for group in np.flatnonzero(np.bincount(groups)).tolist():
        code, quarters, label = group // 256, group // 16 % 16, group % 16
        result.append(Markers(xy[groups == group], theme.class_symbol(label, size * quarters / 4, colours.get(code))))
    return sorted(result, key=lambda markers: -markers.symbol.size)


def test_symbol(label: int, size: float, theme: Theme, colour: Colour | None = None) -> Symbol:
    return Symbol(
        list(CLASS_SHAPES)[label], size, None, faded(colour or theme.class_colour(label), 0.75), 0.9 * theme.scale
    )


def test_markers(points: Points, viewport: Viewport, theme: Theme) -> list[Markers]:
    """Small and hollow."""
    size = 0.7 * theme.marker_size(len(points))
    shown = points[visible(points.X, viewport, size)]
    return [Markers(shown.X[shown.labels == k], test_symbol(k, size, theme)) for k in np.unique(shown.labels).tolist()]


def drawn_gaussian(gaussian: Gaussian, viewport: Viewport, theme: Theme) -> Iterator[Primitive]:
    """Its 1σ ellipse, shaded."""
    colour, outline = theme.class_colour(gaussian.label), ellipse(gaussian.mean, gaussian.covariance, 1, viewport)
    if np.abs(viewport.to_pixels(outline)).max() < 20_000:
        yield Fill(outline, faded(colour, 0.2))
    yield Stroke(clipped(outline, viewport), colour, theme.scale)
    yield markers(gaussian.mean[None], Symbol("plus", 8 * theme.scale, colour), viewport)
