"""Points of many measurements, brought into the plane."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..algorithms.core.numbers import Array

PRINCIPAL_AXES = "principal component 1", "principal component 2"


@dataclass(frozen=True, eq=False)
class Projection:
    """Onto the first two principal components. Test points must use the training points'."""

    names: tuple[str, ...]  #: of the measurements; empty texts if they had none
    mean: Array
    axes: Array

    @classmethod
    def of(cls, X: Array, names: tuple[str, ...]) -> Projection:
        mean = X.mean(axis=0)
        axes = np.linalg.eigh((X - mean).T @ (X - mean))[1][:, :-3:-1]
        return cls(names, mean, axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]]))

    def __call__(self, X: Array) -> Array:
        return (X - self.mean) @ self.axes
