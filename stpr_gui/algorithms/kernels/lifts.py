"""True images of a feature space in three dimensions.

Each coordinate is a linear function of φ(x), and w·φ(x) is a combination of them. So the boundary stays a flat plane.
"""

from functools import lru_cache

import numpy as np

from ..core.functions import Function, Linear, Polynomial, Stacked, equation
from ..core.marks import Lift
from ..core.numbers import Array
from ..core.scaling import Scaling
from .kernel import Kernel
from .polynomial import PowerKernel

#: Functions of the feature space stand in for x₁ and x₂ if they are this near to them, as a share of the data's size.
LIKENESS = 0.1


def lift_of(function: Function, X: Array, kernel: Kernel | None = None) -> Lift | None:
    """For a rule f = w·φ(x) + b of two classes in the plane. Without a kernel, φ(x) holds all monomials."""
    if X.shape[1] != 2 or isinstance(function, Linear) or function(X[:1]).shape[1] != 1:
        return None
    has_linear_terms = kernel is None or (isinstance(kernel, PowerKernel) and kernel.shape[1] > 0)
    if isinstance(function, Polynomial) and has_linear_terms:
        return _polynomial_lift(function, X) if function.degree > 1 else None
    if kernel is None:
        return None
    across, names = _across(kernel, *np.round(_corners(X), 12).ravel().tolist())
    return Lift(Stacked((across, function)), (*names, "w·φ(x) + b"), np.array([0, 0, 1.0, 0]))


def _polynomial_lift(f: Polynomial, X: Array) -> Lift:
    """x₁ and x₂ are features themselves. The height is what is left of f without its tangent plane."""
    is_centred = bool(((X.min(axis=0) <= 0) & (X.max(axis=0) >= 0)).all())
    centre = np.zeros(2) if is_centred else X.mean(axis=0)
    (coefficients,) = f.after(Scaling(-centre, np.ones(2))).terms()["coefficients"]  # in x − centre
    curved = np.append(np.zeros(3), coefficients[3:])
    largest = curved[np.abs(curved).argmax()] or 1
    height = Polynomial(curved[None] / largest, f.degree, Scaling(centre, np.ones(2)))
    name = equation(curved / largest, 2, 2, least=0.005) if is_centred and f.degree == 2 else "curved part of w·φ(x)"
    plane = np.array([*coefficients[1:3], largest, coefficients[0] - coefficients[1:3] @ centre])
    return Lift(Stacked((Linear(np.eye(2), np.zeros(2)), height)), ("x₁", "x₂", name), plane)


def _corners(X: Array) -> Array:
    """Of a box around the points, which holds still while one of them moves a little."""
    low, high = X.min(axis=0), X.max(axis=0)
    unit = 2.0 ** np.floor(np.log2(np.where(high > low, high - low, 1) / 4))
    return np.array([np.floor(low / unit - 0.5), np.ceil(high / unit + 0.5)]) * unit


@lru_cache(maxsize=2)
def _across(kernel: Kernel, left: float, bottom: float, right: float, top: float) -> tuple[Function, tuple[str, str]]:
    """Two more directions u in feature space: those for which u·φ(x) is most like x, or else two principal ones."""
    probes = np.random.default_rng(0).uniform((left, bottom), (right, top), (200, 2))
    for side in 12, 28:
        nodes = np.stack(np.meshgrid(np.linspace(left, right, side), np.linspace(bottom, top, side))).reshape(2, -1).T
        K, middle = kernel(nodes, nodes), nodes.mean(axis=0)
        weights = np.linalg.solve(K + 1e-8 * np.abs(K).max() * np.eye(len(K)), nodes - middle)
        like_x = kernel.expansion(nodes, weights, middle)
        if (np.abs(like_x(probes) - probes) < LIKENESS * np.ptp(nodes, axis=0)).all():
            return like_x, ("u₁·φ(x) ≈ x₁", "u₂·φ(x) ≈ x₂")
    directions = np.linalg.eigh(K - K.mean(axis=0) - K.mean(axis=1)[:, None] + K.mean())[1][:, :-3:-1]
    return kernel.expansion(nodes, directions), ("u₁·φ(x)", "u₂·φ(x)")
