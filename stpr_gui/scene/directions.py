"""Two directions along which many features are best seen. They are for the eye, and must come at once."""

import numpy as np

from ..algorithms.core.numbers import Array
from ..algorithms.mappings.pca import pca

#: Of more numbers than this, an even sample of the points is taken.
MAX_NUMBERS = 2_000_000
#: Of more features, only the leading components count.
MAX_COMPONENTS = 100
#: Added to the scatter within the classes, as a share of its mean, so that a rarely inked pixel decides nothing.
RIDGE = 1e-6


def sample_of(X: Array) -> slice:
    return slice(None, None, X.size // MAX_NUMBERS + 1)


def principal_directions(X: Array) -> Array:
    """As rows, the first first. Past `MAX_COMPONENTS` features they are sought by a few steps of power iteration."""
    if X.shape[1] <= 2 * MAX_COMPONENTS:
        return pca(X)[1]
    centred, basis = X - X.mean(axis=0), np.random.default_rng(0).standard_normal((X.shape[1], MAX_COMPONENTS // 2))
    for _ in range(2):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    return pca(centred @ basis)[1] @ basis.T


def fisher_directions(X: Array, labels: Array) -> Array:
    """Two rows, which part the classes' means most, in units of the spread within the classes.

    Two classes have only one such direction. The second then has the most variance of those unrelated to it.
    """
    _, y = np.unique(labels, return_inverse=True)
    basis = principal_directions(X)[: max(min(MAX_COMPONENTS, (len(X) - y.max()) // 2), 2)]
    Z = (X - X.mean(axis=0)) @ basis.T
    means = np.array([Z[y == k].mean(axis=0) for k in range(y.max() + 1)])[y]
    within, between = (Z - means).T @ (Z - means) / len(Z), means.T @ means / len(Z)
    within += (RIDGE * np.median(np.diag(within + between)) + 1e-12 * np.trace(between) + 1e-200) * np.eye(len(within))
    whitening = np.linalg.inv(np.linalg.cholesky(within))
    first, second = np.linalg.eigh(whitening @ between @ whitening.T)[1].T[:-3:-1] @ whitening
    if y.max() < 2:
        along = Z @ first
        slopes = along @ Z / (along @ along or 1)
        leading = pca(Z - np.outer(along, slopes))[1][0]
        second = leading - (leading @ slopes) * first
        second /= np.sqrt(second @ within @ second) or 1
    directions = np.array([first, second]) @ basis
    ramp = np.linspace(1, 2, len(y))[y.argsort(kind="stable").argsort()]  # the later classes lie right, and up
    return directions * np.where((ramp - ramp.mean()) @ X @ directions.T < 0, -1, 1)[:, None]
