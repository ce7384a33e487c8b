"""The pre-image of a point's projection in the RBF kernel's feature space (Mika et al., 1999).

The projection, mean included, is Σγᵢφ(xᵢ). It is the image of no point, and the z whose φ(z) is nearest satisfies

    z = Σγᵢ k(z, xᵢ) xᵢ / Σγᵢ k(z, xᵢ).

Noise lies off the leading components, so z is the point with less of it.
"""

import numpy as np

from ..core.numbers import Array
from ..core.progress import checkpoint
from ..kernels import RBFKernel

MAX_ITERATIONS = 50
#: A point has settled when it moves less than this share of σ.
TOLERANCE = 1e-4


def preimages(kernel: RBFKernel, centres: Array, gamma: Array, starts: Array) -> Array:
    """`gamma` has a row for each start, and a column for each centre."""
    Z, moving = starts.copy(), np.arange(len(starts))
    for _ in range(MAX_ITERATIONS):
        checkpoint()
        weights = gamma[moving] * kernel(Z[moving], centres)
        totals = weights.sum(axis=1)
        is_sound = totals > 1e-6 * np.abs(weights).sum(axis=1)  # else the step would fling the point away
        moving, following = moving[is_sound], (weights @ centres)[is_sound] / totals[is_sound, None]
        steps = np.linalg.norm(following - Z[moving], axis=1)
        Z[moving] = following
        moving = moving[steps > TOLERANCE * kernel.sigma]
        if not len(moving):
            break
    return Z
