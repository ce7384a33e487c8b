"""Marker outlines. Each has about the visual weight of a disc of diameter 1, with y upwards."""

import numpy as np

from ..algorithms.core.numbers import Array


def _polygon(corners: int, radius: float, turn: float = 0.0, inner: float | None = None) -> Array:
    radii = np.tile([radius] if inner is None else [radius, inner], corners)
    angles = 2 * np.pi * (np.arange(len(radii)) / len(radii) + turn)
    return radii[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])


def _plus(arm: float, thickness: float, turn: float = 0.0) -> Array:
    quarter = np.array([-thickness + 1j * arm, thickness + 1j * arm, thickness + 1j * thickness])
    corners = np.concatenate([quarter * (-1j) ** k for k in range(4)]) * np.exp(2j * np.pi * turn)
    return np.column_stack([corners.real, corners.imag])


def _sector(share: float) -> Array:
    angles = np.linspace(0, 2 * np.pi * share, 2 + round(48 * share))
    return np.vstack([[0, 0], 0.5 * np.column_stack([np.sin(angles), np.cos(angles)])])


#: One for each class, in order.
CLASS_SHAPES = {
    "circle": _polygon(32, 0.5),
    "triangle": _polygon(3, 0.7),
    "square": _polygon(4, 0.62, 1 / 8),
    "diamond": _polygon(4, 0.66),
    "triangle down": _polygon(3, 0.7, 1 / 2),
    "plus": _plus(0.6, 0.21),
    "star": _polygon(5, 0.76, inner=0.36),
    "triangle left": _polygon(3, 0.7, 3 / 4),
    "pentagon": _polygon(5, 0.58),
    "triangle right": _polygon(3, 0.7, 1 / 4),
    "four-pointed star": _polygon(4, 0.8, inner=0.3),
    "bar": _polygon(4, 0.62, 1 / 8) * [1.45, 0.62],
}
PIE_STEPS = 24
#: The first k steps of a pie, clockwise from the top.
SECTORS = {f"sector {k}": _sector(k / PIE_STEPS) for k in range(1, PIE_STEPS)}
SHAPES = CLASS_SHAPES | SECTORS | {"cross": _plus(0.62, 0.075, 1 / 8), "crosshair": _plus(0.5, 0.045)}
