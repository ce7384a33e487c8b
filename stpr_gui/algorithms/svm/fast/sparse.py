"""A guess for a narrow RBF kernel, whose Gram matrix is sparse: accelerated projected gradients (Nesterov, 1983)."""

import numpy as np

from ...core.distances import squared_distances
from ...core.numbers import Array
from ...core.progress import checkpoint

#: In σ. Beyond it, the kernel is taken for zero.
REACH = 5
#: The iterations stop where no point's gradient leaves more than this, or after so many.
ACCURACY, MAX_ITERATIONS = 3e-5, 2_500


def neighbours_per_point(X: Array, sigma: float) -> float:
    """Within reach, as judged from a sample."""
    sample = X[:: len(X) // 150 + 1]
    is_near = squared_distances(sample, sample, sigma) < REACH**2
    return 1 + (len(X) - 1) * (is_near.sum() - len(sample)) / max(is_near.size - len(sample), 1)


def sparse_solution(X: Array, y: Array, sigma: float, C: float) -> tuple[Array, Array]:
    """α, and each point's distance from its margin."""
    from scipy.sparse import csr_array
    from scipy.spatial import cKDTree

    tree = cKDTree((X - X[0]) / sigma)
    pairs = tree.sparse_distance_matrix(tree, REACH, output_type="ndarray")
    K = csr_array((np.exp(-(pairs["v"] ** 2) / 2), (pairs["i"].astype(np.int32), pairs["j"].astype(np.int32))))
    steps, low, high = 1 / K.sum(axis=1), np.minimum(C * y, 0), np.maximum(C * y, 0)
    weights = ahead = np.zeros(len(y))  # αy
    b, run = 0.0, 0
    for _ in range(MAX_ITERATIONS):
        checkpoint()
        F = y - K @ ahead
        for _ in range(2):  # Newton's method finds the b for which the weights add up to zero
            free = ahead + steps * (F - b)
            new = np.minimum(np.maximum(free, low), high)
            b += new.sum() / max(steps @ (new == free), 0.05 * steps.sum())
        gradient = (new - ahead) / steps
        if np.abs(gradient).max() < ACCURACY:
            break
        run = run + 1 if gradient @ (new - weights) > 0 else 0  # the momentum starts afresh if it leads uphill
        ahead, weights = new + run / (run + 3) * (new - weights), new
    return np.abs(new), np.abs(F - b)
