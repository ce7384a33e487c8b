"""Weighted Gaussians: their densities, and their maximum-likelihood estimates."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.data import Gaussian, is_positive_definite
from ..core.distances import FEW_FEATURES, MAX_REACH, as_columns, squares_from_centres
from ..core.functions import Function, single_if_two
from ..core.marks import Bumps, Dots, Ellipse, Mark, Role
from ..core.numbers import Array, log_sum_exp
from ..core.scaling import Scaling

#: A covariance matrix of d features takes d² numbers, and d³ operations to invert.
MAX_FEATURES = 1_000
#: In units of the data's variance: below SINGULAR a class's covariance is flat, and is widened to WIDENED.
SINGULAR, WIDENED = 1e-12, 0.0025


@dataclass(frozen=True, eq=False)
class Mixture(Function):
    """As a function it has one output per component: log πₖ N(x; μₖ, Σₖ)."""

    weights: Array
    means: Array
    spreads: Array  #: the covariance matrices; or, if those are diagonal, perhaps only the variances
    collapsed: Array | None = None  #: which covariances are held at a floor

    @classmethod
    def of(cls, gaussians: Sequence[Gaussian], weight: float = 1.0) -> Mixture:
        """The given Gaussians, sharing `weight` equally."""
        weights = np.full(len(gaussians), weight / len(gaussians))
        return cls(weights, np.array([g.mean for g in gaussians]), np.array([g.covariance for g in gaussians]))

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def covariances(self) -> Array:
        return as_matrices(self.spreads)

    @cached_property
    def _standard_form(self) -> tuple[Array, Array]:
        """Matrices W with ‖W(x − μ)‖² = half the squared Mahalanobis distance, and each log density's peak."""
        # An upper triangle is inverted without exchanging rows, and so stays a triangle however flat Σ is.
        whitening = np.linalg.inv(np.linalg.cholesky(2 * self.covariances, upper=True)).mT
        heights = np.log(whitening.diagonal(0, 1, 2) * np.pi**-0.5).sum(axis=1)
        return whitening, heights + np.log(self.weights + 1e-300)

    def log_joint(self, columns: Array) -> Array:
        """The outputs as components × points, for points given as columns."""
        if self.spreads.ndim == 2:
            peaks = np.log(self.weights + 1e-300) - np.log(2 * np.pi * self.spreads).sum(axis=1) / 2
            return peaks[:, None] - _weighted_squares(columns, self.means, 0.5 / self.spreads)
        whitening, peaks = self._standard_form
        z = whitening @ (columns - self.means[:, :, None])
        squares = np.einsum("kdn,kdn->kn", z, z)
        return np.subtract(peaks[:, None], squares, out=squares)

    def __call__(self, X: Array) -> Array:
        return self.log_joint(as_columns(X)).T

    def on_grid(self, xs: Array, ys: Array) -> Array:
        W, peaks = self._standard_form  # W is lower triangular
        dx, dy = (xs - self.means[:, :1])[:, None, :], (ys - self.means[:, 1:])[:, :, None]
        a, b, c = (W[:, i, j, None, None] for i, j in ((0, 0), (1, 0), (1, 1)))
        values = np.square(b * dx + c * dy)
        return np.subtract(peaks[:, None, None] - (a * dx) ** 2, values, out=values)

    def after(self, scaling: Scaling) -> Mixture:
        """As a density of the unscaled points."""
        covariances = self.covariances * np.outer(scaling.spread, scaling.spread)
        return Mixture(self.weights, scaling.inverse(self.means), covariances)

    def description(self) -> dict[str, Any]:
        return {"weights": self.weights, "means": self.means, "covariances": self.covariances}

    def bumps(self, of_class: int) -> Iterator[Mark]:
        if self.means.shape[1] == 1:
            for weight, mean, variance in zip(self.weights, self.means, self.covariances.flat, strict=True):
                yield Bumps(mean, variance**0.5, weight, role=Role.GUIDE, of_class=of_class, name="component")

    def ellipses(self, k: int, **owner: Any) -> Iterator[Mark]:
        (covariance,) = as_matrices(self.spreads[k : k + 1])
        yield Ellipse(self.means[k], covariance, 1, name="1σ ellipse", **owner)
        yield Ellipse(self.means[k], covariance, 2, role=Role.GUIDE, name="2σ", **owner)
        yield Dots(self.means[k : k + 1], name="mean", **owner)


@dataclass(frozen=True, eq=False)
class ClassDensities(Function):
    """The Bayes rule's scores: log P(class) p(x | class), or the log odds if there are two classes."""

    mixtures: Sequence[Mixture]  #: one per class, with the prior included in its weights

    def log_joint(self, X: Array) -> Array:
        """Classes × points."""
        return _summed(mixture(X).T for mixture in self.mixtures)

    def log_joint_on_grid(self, xs: Array, ys: Array) -> Array:
        return _summed(mixture.on_grid(xs, ys) for mixture in self.mixtures)

    def __call__(self, X: Array) -> Array:
        return single_if_two(self.log_joint(X)).T

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return single_if_two(self.log_joint_on_grid(xs, ys))

    def after(self, scaling: Scaling) -> Function:
        return ClassDensities([mixture.after(scaling) for mixture in self.mixtures])

    def description(self) -> dict[str, Any]:
        parts = [mixture.description() for mixture in self.mixtures]
        values = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
        return values | {
            "component_class": np.repeat(np.arange(len(parts)), [len(m) for m in self.mixtures]),
            "priors": np.array([mixture.weights.sum() for mixture in self.mixtures]),
        }


class SharedCovariance(ClassDensities):
    """For one Gaussian in each class, all of one covariance. The points are then whitened only once."""

    def log_joint(self, X: Array) -> Array:
        first = self.mixtures[0]
        (whitening,), peak = first._standard_form
        means = np.vstack([mixture.means for mixture in self.mixtures])
        peaks = peak + np.log([mixture.weights / first.weights for mixture in self.mixtures])
        centres = (means - first.means) @ whitening.T
        return peaks - squares_from_centres(centres, whitening @ (X - first.means).T)


def _summed(terms_by_class: Iterable[Array]) -> Array:
    """Each class's log density, from those of its components."""
    return np.array([terms[0] if len(terms) == 1 else log_sum_exp(terms) for terms in terms_by_class])


def _weighted_squares(columns: Array, means: Array, precisions: Array) -> Array:
    """Σⱼ precisions[k, j] (xⱼ − μₖⱼ)², as components × points; by matrix products, where those keep enough digits."""
    centre = means.mean(axis=0)
    offsets = means - centre
    constants = np.vecdot(precisions, offsets**2)
    if constants.max() > 100 * MAX_REACH or len(means) == 1:
        return np.array([own @ np.square(columns - mean[:, None]) for mean, own in zip(means, precisions, strict=True)])
    deviations = columns - centre[:, None]
    cross = 2 * (precisions * offsets) @ deviations
    return precisions @ np.square(deviations, out=deviations) - cross + constants[:, None]


def as_matrices(spreads: Array) -> Array:
    return spreads if spreads.ndim == 3 else spreads[:, :, None] * np.eye(spreads.shape[1])


def has_only_variances(form: str, features: int) -> bool:
    """Whether the rest of a covariance matrix is zero, and enough to be worth leaving out."""
    return form in ("diagonal", "spherical") and features > FEW_FEATURES


def weighted_variances(columns: Array, shares: Array) -> tuple[Array, Array]:
    """As `weighted_moments`, with only the diagonal."""
    means = shares @ columns.T
    centre = means.mean(axis=0)
    deviations = columns - centre[:, None]
    squares = shares @ np.square(deviations, out=deviations).T
    variances = squares - (means - centre) ** 2
    for k, j in np.argwhere(variances < squares / MAX_REACH):  # these have lost their digits
        variances[k, j] = shares[k] @ np.square(columns[j] - means[k, j])
    return means, variances


def weighted_moments(columns: Array, shares: Array) -> tuple[Array, Array]:
    """A mean and a covariance for each row of `shares`, which sums to 1 over the points."""
    means = shares @ columns.T
    deviations = columns - means[:, :, None]
    if len(columns) > FEW_FEATURES:
        return means, (deviations * shares[:, None]) @ deviations.transpose(0, 2, 1)
    return means, np.vecdot((deviations * shares[:, None])[:, :, None], deviations[:, None])


def constrained(covariances: Array, form: str) -> Array:
    """The most likely covariances of a `diagonal` or `spherical` form; any other form leaves them."""
    if form not in ("diagonal", "spherical"):
        return covariances
    variances = np.einsum("kii->ki", covariances) if covariances.ndim == 3 else covariances
    if form == "spherical":
        variances = variances.mean(axis=1, keepdims=True) * np.ones_like(variances)
    return as_matrices(variances) if covariances.ndim == 3 else variances


def floored(covariances: Array, spread: Array, below: float, floor: float) -> tuple[Array, Array]:
    """Raise the eigenvalues under `below` to `floor`, in units of `spread`. Also tells which matrices had any."""
    if covariances.ndim == 2:
        is_flat = covariances < below * spread**2
        return np.where(is_flat, floor * spread**2, covariances), is_flat.any(axis=1)
    units = spread[:, None] * spread
    standard = covariances / units
    if len(spread) == 2:  # in the plane, determinant over trace bounds the smaller eigenvalue, and is far cheaper
        entries = standard.reshape(-1, 4).tolist()
        if all(a * d - b * c > below * (a + d) for a, b, c, d in entries):
            return covariances, np.zeros(len(entries), dtype=bool)
    if is_positive_definite(standard, below):
        return covariances, np.zeros(len(covariances), dtype=bool)
    eigenvalues, axes = np.linalg.eigh(standard)
    flat = eigenvalues[:, 0] < below
    raised = (axes * np.where(eigenvalues < below, floor, eigenvalues)[:, None, :]) @ axes.transpose(0, 2, 1)
    return np.where(flat[:, None, None], (raised + raised.transpose(0, 2, 1)) / 2 * units, covariances), flat


def units_for(form: str, scaling: Scaling) -> Array:
    """The units of a variance floor: a sphere must have the same one along every axis."""
    return np.full_like(scaling.spread, scaling.spread.min()) if form == "spherical" else scaling.spread
