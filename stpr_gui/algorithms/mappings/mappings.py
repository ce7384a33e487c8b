"""Mappings make a linear learner non-linear: it learns on φ(x), and its rule is read back as a function of x."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..core.data import CannotFit, Data, Gaussian
from ..core.functions import Function, Linear, Polynomial, monomials
from ..core.numbers import Array
from ..core.parameters import Configurable, Integer
from ..core.scaling import Scaling
from ..gaussians.mixture import SINGULAR, floored, weighted_moments
from ..kernels import kernel_choice
from ..kernels.spaces import FeatureSpace
from .principal import PrincipalComponents

#: So many features have 2,144 products and powers.
MAX_QUADRATIC_FEATURES = 64


@dataclass
class InputSpace(FeatureSpace):
    features: Array

    def function(self, w: Array, b: Array) -> Function:
        return Linear(w, b)


class QuadraticSpace(FeatureSpace):
    """φ(x) = (x₁, x₂, x₁², x₁x₂, x₂²) in the plane, so a linear rule is a conic."""

    def __init__(self, X: Array, scaling: Scaling) -> None:
        self.scaling, self.features = scaling, monomials(scaling(X), 2)[:, 1:]

    def function(self, w: Array, b: Array) -> Function:
        return Polynomial(np.column_stack([b, w]), 2, self.scaling)


@dataclass(frozen=True, eq=False, kw_only=True)
class MappedData(Data):
    """The data in feature space."""

    original: Data
    space: FeatureSpace


class Mapping(Configurable):
    id, title = "none", "None (a line)"

    def space(self, data: Data, may_rescale: bool) -> FeatureSpace:
        """`may_rescale` says that the learner's answer does not depend on the features' units and origin."""
        return InputSpace(data.X)

    def apply(self, data: Data, may_rescale: bool) -> MappedData:
        space = self.space(data, may_rescale)
        features, gaussians = space.features[: len(data.X)], data.gaussians
        if not isinstance(space, InputSpace):
            gaussians = tuple(_carried(gaussian, space) for gaussian in gaussians)
        return MappedData(features, data.y, data.classes, gaussians, original=data.without_previous, space=space)


class QuadraticMapping(Mapping):
    id, title = "quadratic", "Quadratic (a conic)"

    def space(self, data: Data, may_rescale: bool) -> FeatureSpace:
        data.require_features(MAX_QUADRATIC_FEATURES, "The quadratic mapping")
        return QuadraticSpace(data.X, data.scaling if may_rescale else Scaling.none(data.X.shape[1]))


class KernelPCAMapping(Mapping):
    id, title = "kernel-pca", "Kernel PCA"
    short_title = "kernel PCA"
    kernel = kernel_choice("The feature space in which the components are found.")
    components = Integer(
        "Components", 10, "How many principal components the learner sees.", limits=(1, 200), slider=(1, 40)
    )

    def space(self, data: Data, may_rescale: bool) -> FeatureSpace:
        X = np.vstack([data.X, *(_quadrature(gaussian, 25)[0] for gaussian in data.gaussians)])
        return PrincipalComponents(self.kernel, X, self.components, previous_space(data))


def previous_space(data: Data) -> FeatureSpace | None:
    similar = data.previous is not None and data.previous.X.shape[1] == data.X.shape[1]
    return getattr(data.previous, "space", None) if similar else None


def _quadrature(gaussian: Gaussian, about: int) -> tuple[Array, Array]:
    """Gauss–Hermite nodes and weights. They give the moments of quadratic features exactly."""
    dimension = len(gaussian.mean)
    if dimension > 7:
        raise CannotFit("Gaussians of more than 7 dimensions cannot be mapped; sample points from them.")
    nodes, weights = np.polynomial.hermite_e.hermegauss(max(3, min(round(about ** (1 / dimension)), 30)))
    grid = np.array(list(product(range(len(nodes)), repeat=dimension)))
    points = gaussian.mean + nodes[grid] @ np.linalg.cholesky(gaussian.covariance).T
    return points, (weights / weights.sum())[grid].prod(axis=1)


def _carried(gaussian: Gaussian, space: FeatureSpace) -> Gaussian:
    """The Gaussian with the mean and covariance that φ(x) has."""
    nodes, weights = _quadrature(gaussian, 400)
    features = space.transform(nodes)
    means, covariances = weighted_moments(features.T, weights[None])
    covariances, _ = floored(covariances, Scaling.of(features).spread, SINGULAR, SINGULAR)
    return Gaussian(means[0], covariances[0], gaussian.label)


MAPPINGS = {mapping.id: mapping for mapping in (Mapping, QuadraticMapping, KernelPCAMapping)}
