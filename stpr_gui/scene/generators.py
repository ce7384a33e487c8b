"""Seeded synthetic data sets."""

from collections.abc import Sequence

import numpy as np

from ..algorithms import Gaussian, Integer, Real, Seed
from ..algorithms.core.numbers import Array
from ..algorithms.core.parameters import Configurable

TEST_POINTS = 1_000


def _size(default: int) -> Integer:
    return Integer(
        "Points", default, "The number of training points.", limits=(2, 200_000), slider=(10, 5000), log=True
    )


def _noise(default: float) -> Real:
    return Real("Noise", default, "How widely the points scatter.", limits=(0, 10), slider=(0, 0.6))


def _on_circle(angles: Array) -> Array:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def sample_gaussians(gaussians: Sequence[Gaussian], labels: Array, rng: np.random.Generator) -> Array:
    """A point for each label, from one of that class's Gaussians."""
    xy = rng.standard_normal((len(labels), len(gaussians[0].mean)))
    for label in np.unique(labels):
        own, members = [g for g in gaussians if g.label == label], np.flatnonzero(labels == label)
        for k, gaussian in enumerate(own):
            share = members[k :: len(own)]
            xy[share] = gaussian.mean + xy[share] @ np.linalg.cholesky(gaussian.covariance).T
    return xy


class Generator(Configurable):
    size = _size(200)
    noise = _noise(0.1)
    seed = Seed("Sample", "Another number gives another sample.")

    @property
    def class_count(self) -> int:
        return 2

    def gaussians(self) -> tuple[Gaussian, ...]:
        """The distribution, if it is made of Gaussians."""
        return ()

    def shape(self, labels: Array, along: Array) -> Array:
        """Otherwise: the noiseless point of each label, at a position from 0 to 1 `along` its curve."""
        raise NotImplementedError

    def draw(self, labels: Array, rng: np.random.Generator) -> Array:
        gaussians = self.gaussians()
        if gaussians:
            return sample_gaussians(gaussians, labels, rng)
        return self.shape(labels, rng.random(len(labels))) + self.noise * rng.standard_normal((len(labels), 2))

    def sample(self, test: bool = False) -> tuple[Array, Array]:
        labels = np.arange(TEST_POINTS if test else self.size) % self.class_count
        return self.draw(labels, np.random.default_rng([self.seed, test])), labels


class Separable(Generator):
    id, title = "separable", "Separable"
    size = _size(60)
    noise = _noise(0.0)

    def draw(self, labels: Array, rng: np.random.Generator) -> Array:
        across, along = rng.random((2, len(labels)))
        flat = np.column_stack([(2 * labels - 1) * (0.15 + 0.85 * across), 1.6 * along - 0.8])
        return flat @ [[0.87, 0.5], [-0.5, 0.87]] + [0.4, 0.2] + self.noise * rng.standard_normal(flat.shape)


class Blobs(Generator):
    id, title = "blobs", "Blobs"
    noise = _noise(0.35)
    classes = Integer("Classes", 3, "The number of blobs.", limits=(2, 12))

    @property
    def class_count(self) -> int:
        return self.classes

    def gaussians(self) -> tuple[Gaussian, ...]:
        angles = 2 * np.pi * np.arange(self.classes) / self.classes + 0.4
        centres, long_axes = max(0.8, self.classes / 5) * _on_circle(angles), _on_circle(2.4 * angles)
        variance = max(self.noise, 1e-3) ** 2
        return tuple(
            Gaussian(centre, variance * (0.5 * np.eye(2) + np.outer(axis, axis)), k)
            for k, (centre, axis) in enumerate(zip(centres, long_axes, strict=True))
        )


class Moons(Generator):
    id, title = "moons", "Moons"
    noise = _noise(0.18)

    def shape(self, labels: Array, along: Array) -> Array:
        return (1 - 2 * labels)[:, None] * (_on_circle(np.pi * along) - [0.5, 0.25])


class Circles(Generator):
    id, title = "circles", "Circles"

    def shape(self, labels: Array, along: Array) -> Array:
        return (1 - 0.55 * labels)[:, None] * _on_circle(2 * np.pi * along)


class Xor(Generator):
    id, title = "xor", "XOR"
    noise = _noise(0.3)

    def gaussians(self) -> tuple[Gaussian, ...]:
        covariance = max(self.noise, 1e-3) ** 2 * np.eye(2)
        return tuple(Gaussian(0.6 * np.array([x, y]), covariance, int(x != y)) for x in (-1, 1) for y in (-1, 1))


class Spirals(Generator):
    id, title = "spirals", "Spirals"
    noise = _noise(0.04)

    def shape(self, labels: Array, along: Array) -> Array:
        radii = np.sqrt(0.01 + along)
        return radii[:, None] * _on_circle(2.6 * np.pi * radii + np.pi * labels)


GENERATORS = {generator.id: generator for generator in (Separable, Blobs, Moons, Circles, Xor, Spirals)}
