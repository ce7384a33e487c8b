"""Averages over a Gaussian mixture, as sums over points that are far more even than a sample."""

from functools import cache

import numpy as np

from ..core.numbers import Array
from ..gaussians.mixture import Mixture

#: A Fibonacci number, which closes the spiral evenly.
NODES = 17_711
SOBOL_NODES = 2**14


@cache
def standard_nodes(dimension: int) -> Array:
    """For N(0, I), equally weighted: quantiles on a line, a sunflower spiral in the plane, else Sobol's points."""
    shares = (np.arange(NODES) + 0.5) / NODES
    if dimension == 2:
        radii, angles = np.sqrt(-2 * np.log(shares)), np.arange(NODES) * np.pi * (3 - 5**0.5)
        return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    from scipy.special import ndtri

    if dimension == 1:
        return ndtri(shares)[:, None]
    from scipy.stats import qmc

    return ndtri(qmc.Sobol(dimension, rng=0).random(SOBOL_NODES).clip(1e-9, 1 - 1e-9))


def nodes_of(mixtures: list[Mixture]) -> tuple[Array, Array]:
    """Points as columns, and their weights, which sum to those of the components."""
    standard = standard_nodes(mixtures[0].means.shape[1]).T
    columns = [
        mean[:, None] + np.linalg.cholesky(covariance) @ standard
        for mixture in mixtures
        for mean, covariance in zip(mixture.means, mixture.covariances, strict=True)
    ]
    weights = np.concatenate([mixture.weights for mixture in mixtures]) / standard.shape[1]
    return np.hstack(columns), np.repeat(weights, standard.shape[1])
