"""Sums of many Gaussians in the plane, in time n + m in place of n·m.

A Gaussian is the overlap of two narrower ones. With lengths in units of σ, and nodes z on a lattice of spacing h,

    exp(−‖u − v‖²/2) = Σ_z φ(u − z) φ(v − z),    φ(d) = h √(2/π) exp(−‖d‖²),

with a relative error of 2 exp(−π²/2h²) per coordinate. So the centres' weights are spread onto the nodes near
them, once; and a point's sum is read off the nodes near it.
"""

from collections.abc import Iterator

import numpy as np

from ..core.numbers import Array
from ..core.progress import chunks

SPACING = 0.375  #: its error is that of rounding
OVERLAP = 4.2  #: the product of two φ is below rounding error this far from their midpoint
TILE = 14  #: points are taken in squares of this side, which share their nodes
HEIGHT = (SPACING**2 * 2 / np.pi) ** 0.25  #: of one coordinate's factor of φ


def bell(squares: Array) -> Array:
    """exp(−squares), in place. The cap avoids subnormal numbers, on which processors crawl."""
    np.negative(squares, out=squares)
    return np.exp(np.maximum(squares, -150, out=squares), out=squares)


def _factors(values: Array, nodes: slice) -> tuple[Array, Array]:
    """exp(−(x − z)²) in two parts: exp(2xz − x²) as nodes × values, which is a geometric series; and exp(−z²)."""
    middle = round(float(values.min() + values.max()) / 2 / SPACING)
    x, z = values - middle * SPACING, np.arange(nodes.start - middle, nodes.stop - middle) * SPACING
    series = np.empty((len(z), len(x)))
    series[0], ratio, done = np.exp(x * (2 * z[0] - x)), np.exp(2 * SPACING * x), 1
    while done < len(z):
        more = min(done, len(z) - done)
        np.multiply(series[:more], ratio, out=series[done : done + more])
        ratio, done = ratio * ratio, done + more
    return series, HEIGHT * np.exp(-z * z)


def _tiles(columns: Array) -> list[Array]:
    """The indices of the points in each square."""
    if not columns.size or np.ptp(columns, axis=1).max() < TILE:
        return [np.arange(columns.shape[1])]
    across, up = ((row - row.min()) / (np.ptp(row) or 1) * (np.ptp(row) // TILE + 0.999) for row in columns)
    tiles = (across.astype(np.uint16) << 8) + up.astype(np.uint16)
    order = tiles.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1)


class GaussTransform:
    """A sum is exact to rounding error, and has eight digits even if its nearest centre is 2(`reach` − 3) away."""

    def __init__(self, centres: Array, weights: Array, sigma: float, reach: float) -> None:
        self.sigma, self.reach, self.corner = sigma, reach, np.array([column.min() for column in centres.T])
        columns = self._placed(centres)
        self.ends = columns.max(axis=1)
        self.sizes = ((self.ends + reach) / SPACING).astype(int) + 1
        self.spread = np.zeros((weights.shape[1], *self.sizes))
        for points, nodes, across, up, scales in self._patches(columns, reading=False):
            for plane, own in zip(self.spread, weights[points].T, strict=True):
                plane[nodes] += (across * own) @ up.T * scales

    def _placed(self, X: Array) -> Array:
        """Points as columns, measured from the first node."""
        return (np.ascontiguousarray(X.T) - self.corner[:, None]) / self.sigma + self.reach

    def _patches(self, columns: Array, reading: bool) -> Iterator[tuple[Array, tuple[slice, ...], Array, Array, Array]]:
        """Groups of points, the nodes that matter to them, and the three parts of φ between those."""
        for tile in _tiles(columns):
            for part in chunks(len(tile), 80):
                points = tile[part]
                rows = columns.take(points, axis=1)
                low, high = rows.min(axis=1), rows.max(axis=1)
                first, last = low - self.reach, high + self.reach
                if reading:  # only those around the midpoints between these points and the centres
                    first = np.maximum(first, (low + self.reach) / 2 - OVERLAP)
                    last = np.minimum(last, (high + self.ends) / 2 + OVERLAP)
                starts, stops = np.maximum(first / SPACING, 0), np.minimum(last / SPACING + 1, self.sizes)
                nodes = tuple(map(slice, starts.astype(int), stops.astype(int)))
                if all(span.start < span.stop for span in nodes):
                    (across, wide), (up, tall) = map(_factors, rows, nodes)
                    yield points, nodes, across, up, wide[:, None] * tall

    def at(self, X: Array) -> Array:
        sums, columns = np.zeros((len(self.spread), len(X))), self._placed(X)
        near = np.flatnonzero(((columns > -self.reach) & (columns < self.ends[:, None] + 2 * self.reach)).all(axis=0))
        for points, nodes, across, up, scales in self._patches(columns.take(near, axis=1), reading=True):
            for own, plane in zip(sums, self.spread, strict=True):
                own[near[points]] = np.einsum("ij,ij->j", plane[nodes] * scales @ up, across)
        return sums.T

    def on_grid(self, xs: Array, ys: Array) -> Array:
        across, up = (
            HEIGHT * bell(np.square((values - low) / self.sigma + self.reach - SPACING * np.arange(size)[:, None]))
            for values, low, size in zip((xs, ys), self.corner, self.sizes, strict=True)
        )
        return (self.spread @ up).transpose(0, 2, 1) @ across
