"""After a small edit, or a slider's small move, the last solution is the best guess."""

import numpy as np

from ...core.numbers import Array
from ...kernels import Kernel, RBFKernel
from ..machine import Machine
from .guesses import Guess

#: After a larger edit, or a larger change of log σ + log C / `C_PER_SIGMA` times √n, a new guess is the better start.
MAX_EDITED_POINTS = 40
MAX_CHANGE = 8
#: From so many points on, updating the old scores is quicker than working them out afresh.
MIN_UPDATED_POINTS = 500
#: The solution moves about so many times less with log C than with log σ.
C_PER_SIGMA = 6


def _is_small_change(old_kernel: Kernel, old_C: float, kernel: Kernel, C: float, n: int) -> bool:
    """Whether the old solution is a better start than `first_guess`, as it is while a slider moves."""
    if isinstance(old_kernel, RBFKernel) and isinstance(kernel, RBFKernel):
        widening = np.log(kernel.sigma / old_kernel.sigma)
    else:
        widening = 0 if kernel == old_kernel else np.inf
    return abs(widening) + abs(np.log(C / old_C)) / C_PER_SIGMA < MAX_CHANGE / n**0.5


def _places_among(old_X: Array, X: Array) -> Array:
    """Each point's old index, if it has one, found by a projection that tells points apart."""
    direction = np.sqrt(np.arange(2, X.shape[1] + 2))
    old_keys, keys = (old_X * direction).sum(axis=1), (X * direction).sum(axis=1)
    order = np.argsort(old_keys)
    return order[np.searchsorted(old_keys[order], keys).clip(max=len(order) - 1)]


def carried_over(previous: Machine, k: int, kernel: Kernel, X: Array, y: Array, C: float) -> Guess | None:
    """The `k`-th solution from before an edit; None if the edit was too large for that to help."""
    if k >= len(previous.solutions) or previous.X.shape[1] != X.shape[1]:
        return None
    solution, task = previous.solutions[k], previous.dichotomies[k]
    if not _is_small_change(previous.kernel, solution.C, kernel, C, len(y)):
        return None
    old_X, old_y = previous.X.take(task.members, axis=0), task.y
    source = np.arange(len(X)) if len(X) == len(old_X) else _places_among(old_X, X)
    same = (old_X.take(source, axis=0) == X).all(axis=1) & (old_y[source] == y)
    if max(len(X), len(old_X)) - same.sum() > MAX_EDITED_POINTS:
        return None
    kept = old_y == y if len(X) == len(old_X) else same  # a point that has only moved keeps its weight
    alpha = np.minimum(solution.alpha, C)
    if solution.C != C and (solution.alpha == solution.C).any():
        alpha = solution.alpha / solution.C * C
    alpha = np.where(kept, alpha[source], 0.0)
    distance = np.where(same, np.abs(solution.margins[source] - 1), 0.0)
    if len(X) < MIN_UPDATED_POINTS or (len(X), kernel, C) != (len(old_X), previous.kernel, solution.C):
        return Guess(alpha, distance, sharp=True)

    # Only the edited points' terms have changed, and their own scores.
    centres = np.vstack([X[~same], old_X[~same]])
    changes = np.concatenate([(alpha * y)[~same], -(solution.alpha * old_y)[~same]])
    scores = solution.margins * old_y - solution.b
    scores += kernel.sums(X, centres[changes != 0], changes[changes != 0, None])[:, 0]
    scores[~same] = kernel.sums(X[~same], X[alpha > 0], (alpha * y)[alpha > 0, None])[:, 0]
    return Guess(alpha, distance, True, scores)
