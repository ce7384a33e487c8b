"""The sigmoid kernel, which is no true dot product: its Gram matrices may have negative eigenvalues."""

import numpy as np

from ..core.data import Data
from ..core.numbers import Array, round_number
from ..core.parameters import BadSetting, Real
from .kernel import Kernel


def _unsaturated_slope(kernel: object, data: Data) -> float:
    return round_number(0.5 / max(float(np.square(data.without_outliers.X).sum(axis=1).mean()), 1e-90))


class SigmoidKernel(Kernel):
    """k(u, v) = tanh(slope u·v + offset) (Vapnik, 1995)."""

    id, title = "sigmoid", "Sigmoid"
    definite = False
    slope = Real(
        "Slope",
        None,
        "Multiplies u·v. Automatic: small enough that tanh does not saturate.",
        limits=(1e-100, 1e100),
        slider=(0.03, 30),
        log=True,
        relative=True,
        auto=_unsaturated_slope,
    )
    offset = Real("Offset", 0.0, "Added to slope × u·v.", limits=(-100, 100), slider=(-3, 3))

    def __call__(self, U: Array, V: Array) -> Array:
        if self.slope is None:
            raise BadSetting("Give slope to use the sigmoid kernel by itself; only a learner derives it from data.")
        return np.tanh((self.slope * U) @ V.T + self.offset)
