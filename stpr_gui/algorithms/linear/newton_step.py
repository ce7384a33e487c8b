"""H⁻¹ gradient, for the Hessian H of the logistic loss. A has the points as columns, and P their posteriors."""

import numpy as np

from ..core.numbers import Array
from ..core.progress import checkpoint, chunks

#: For more weights, building H costs more than finding the step from products with it.
MAX_DIRECT = 200
#: Conjugate gradients stop at this share of the first residual, or after so many products.
RESIDUAL, MAX_PRODUCTS = 0.05, 300


def newton_step(A: Array, P: Array, penalty: Array, gradient: Array) -> Array:
    if gradient.size <= MAX_DIRECT:
        return solve(hessian(A, P, penalty), gradient)
    return conjugate_gradients(A, P, penalty, gradient)


def hessian(A: Array, P: Array, penalty: Array) -> Array:
    """Block (j, k) is Σᵢ Pⱼᵢ(δⱼₖ − Pₖᵢ) aᵢaᵢᵀ, for the columns aᵢ of A."""
    size = len(A)
    H = np.zeros((len(P) * size,) * 2)
    if len(P) > 1:
        for points in chunks(A.shape[1], len(H), least=1_000):
            B = (P[:, None, points] * A[:, points]).reshape(len(H), -1)
            H -= B @ B.T
    for k, own in enumerate(P):
        block = slice(k * size, (k + 1) * size)
        H[block, block] = A * (own * (1 - own)) @ A.T + np.diag(penalty)
    return H


def solve(H: Array, gradient: Array) -> Array:
    """H⁻¹ gradient. H is singular if some change of the weights changes no probability, hence the tiny ridge."""
    sizes = np.sqrt(np.maximum(np.diag(H), 1e-100))
    scaled = H / np.outer(sizes, sizes) + 1e-13 * np.eye(len(H))
    return (np.linalg.solve(scaled, gradient.ravel() / sizes) / sizes).reshape(gradient.shape)


def conjugate_gradients(A: Array, P: Array, penalty: Array, gradient: Array) -> Array:
    """Hestenes and Stiefel (1952). A's rows are standardised, so H's diagonal is about the same along each of them."""
    diagonal = (P * (1 - P)).sum() / len(P) + penalty + 1e-100
    step, residual = np.zeros_like(gradient), gradient
    direction = residual / diagonal
    size = first = np.vdot(residual, direction)
    for _ in range(MAX_PRODUCTS):
        checkpoint()
        changes = P * (direction @ A)
        product = (changes - P * changes.sum(axis=0)) @ A.T + penalty * direction
        curvature = np.vdot(direction, product)
        if curvature <= 0:
            break
        step, residual = step + size / curvature * direction, residual - size / curvature * product
        before, size = size, np.vdot(residual, residual / diagonal)
        if size < RESIDUAL**2 * first:
            break
        direction = residual / diagonal + size / before * direction
    return step
