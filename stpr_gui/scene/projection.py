"""Points of many measurements, brought into the plane."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..algorithms.core.data import Scaling
from ..algorithms.core.numbers import Array

PRINCIPAL_AXES = "principal component 1", "principal component 2"


@dataclass(frozen=True, eq=False)
class Projection:
    """Onto the first two principal components. Test points must use the training points'."""

    names: tuple[str, ...]  #: of the measurements; empty texts if they had none
    mean: Array
    axes: Array

    @classmethod
    def of(cls, X: Array, names: tuple[str, ...], standardised: bool) -> Projection:
        mean, spread = X.mean(axis=0), Scaling.of(X).spread if standardised else np.ones(X.shape[1])
        centred = (X - mean) / spread
        axes = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
        return cls(names, mean, axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]]) / spread[:, None])

    def __call__(self, X: Array) -> Array:
        return (X - self.mean) @ self.axes
