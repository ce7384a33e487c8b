"""Polylines: arrays of points, with a row of NaN between pieces."""

import numpy as np

from ..algorithms.core.numbers import Array
from .primitives import GAP, Viewport

#: Simplifying a line moves it by about this many pixels at most.
TOLERANCE = 0.08


def joined(pieces: list[Array]) -> Array:
    return np.vstack([part for piece in pieces for part in (piece, GAP)]) if pieces else np.empty((0, 2))


def segments(starts: Array, ends: Array) -> Array:
    return np.stack([starts, ends, np.full_like(starts, np.nan, dtype=float)], axis=1).reshape(-1, 2)


def rectangles(left: Array, right: Array, bottom: Array, top: Array) -> Array:
    gap = np.full(np.shape(left), np.nan)
    return np.array([[left, right, right, left, left, gap], [bottom, bottom, top, top, bottom, gap]]).T.reshape(-1, 2)


def _turns(line: Array, viewport: Viewport) -> tuple[Array, Array]:
    """At each inner vertex, the angle turned and the length of line around it, in pixels. NaN beside a gap."""
    steps = np.diff(line, axis=0) @ (viewport.scale * [1, 1j])
    lengths = np.abs(steps)
    return np.abs(np.angle(steps[1:] * steps[:-1].conj())), (lengths[1:] + lengths[:-1]) / 2


def length_in_pixels(line: Array, viewport: Viewport) -> float:
    return float(np.nansum(np.abs(np.diff(line, axis=0) @ (viewport.scale * [1, 1j]))))


def looks_angular(line: Array, viewport: Viewport) -> bool:
    """Whether the line bends too sharply, too often, for the grid that it was traced on."""
    return len(line) > 2 and int((_turns(line, viewport)[0] > 0.4).sum()) > 3 + len(line) / 100


def simplified(line: Array, viewport: Viewport, tolerance: float = TOLERANCE) -> Array:
    """Keep only as many vertices as the curvature calls for: wide lines are slow to draw, and files stay small."""
    line = line[np.append(True, np.diff(line, axis=0).any(axis=1))[: len(line)]]  # a repeat would hide its corner
    if len(line) < 4:
        return line
    angles, lengths = _turns(line, viewport)
    cost = np.sqrt(angles * lengths / (8 * tolerance))
    essential = ~((angles < 0.25) & (lengths > 1e-6))
    total = np.floor(np.cumsum(np.where(essential, 0, cost)))
    return line[np.concatenate([[True], essential | (np.diff(total, prepend=0) > 0), [True]])]


def where_positive(line: Array, values: Array) -> Array:
    """The parts of the line on which `values`, given at its vertices and linear between them, are not negative."""
    with np.errstate(invalid="ignore"):
        inside, outside = values >= 0, values < 0
    crossing = np.flatnonzero((inside[:-1] & outside[1:]) | (outside[:-1] & inside[1:]))
    share = (values[crossing] / (values[crossing] - values[crossing + 1]))[:, None]
    cuts = line[crossing] + share * (line[crossing + 1] - line[crossing])
    result = np.insert(np.where(inside[:, None], line, np.nan), crossing + 1, cuts, axis=0)
    gaps = np.isnan(result[:, 0])
    return result[~(gaps & np.append(True, gaps[:-1]))]


def clipped(line: Array, viewport: Viewport) -> Array:
    """Without what lies far outside the view, where a dashed line could have millions of dashes."""
    centre, reach = viewport.view.centre, viewport.view.size
    if (np.abs(line - centre) > reach).any():
        for axis in (0, 1):
            for side in (-1, 1):
                line = where_positive(line, reach[axis] - side * (line[:, axis] - centre[axis]))
    return line


def ellipse(centre: Array, covariance: Array, radius: float, viewport: Viewport) -> Array:
    scale = np.abs(viewport.scale)
    variances, axes = np.linalg.eigh(covariance * np.outer(scale, scale))
    semi_axes = radius * np.sqrt(np.maximum(variances, 0))
    angles = np.linspace(0, 2 * np.pi, 4 * int(np.clip(2 * semi_axes[1] ** 0.5, 8, 20_000)) + 1)
    return centre + (np.column_stack([np.cos(angles), np.sin(angles)]) * semi_axes) @ axes.T / scale


def arrowhead(start: Array, end: Array, length: float, viewport: Viewport) -> Array:
    direction = complex(*((end - start) * viewport.scale))
    corners = np.array([0, -1 + 0.36j, -1 - 0.36j, 0]) * length * direction / (abs(direction) or 1)
    return end + np.column_stack([corners.real, corners.imag]) / viewport.scale
