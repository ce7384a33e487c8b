"""The iterative ways to solve Anderson's task, which `task.py` states.

Each yields its rules v = (w, b), with the numbers that tell how each came about.
"""

from collections.abc import Iterator

import numpy as np

from ..core.numbers import Array
from ..linear.kozinec import bisector, moved_towards
from ..linear.separability import shortest_solution, signed_points
from .task import Task

Run = Iterator[tuple[Array, tuple[float, ...]]]


def original(task: Task) -> Run:
    """Anderson and Bahadur's task, with one Gaussian per class.

    The best w is (tΣ₁ + (1 − t)Σ₂)⁻¹(μ₂ − μ₁) for the t at which tσ₁ = (1 − t)σ₂; iterate t ← σ₂/(σ₁ + σ₂).
    """
    (mean_1, mean_2), (covariance_1, covariance_2) = task.means, task.covariances
    t, previous = 0.5, -1.0
    while abs(t - previous) > 1e-9 * min(t, 1 - t):
        w = np.linalg.solve(t * covariance_1 + (1 - t) * covariance_2, mean_2 - mean_1)
        sigma_1, sigma_2 = task.deviations(w)
        r = w @ (mean_2 - mean_1) / (sigma_1 + sigma_2)
        yield np.append(w, -r * sigma_1 - w @ mean_1), (t,)
        previous, t = t, sigma_2 / (sigma_1 + sigma_2)  # ← the step


def schlesinger(task: Task, start: Array) -> Run:
    """Find a rule u that separates the contact points, and take the best rule between v and u. r never falls."""
    v = start
    yield v, ()
    while True:
        contacts = task.contacts(v, task.radii(v).min())
        u = shortest_solution(signed_points(contacts, task.y))
        if u is None:
            return
        u = u * np.linalg.norm(v[:-1]) / np.linalg.norm(u[:-1])
        k = _best_mixture(task, v, u)
        v = (1 - k) * v + k * u  # ← the step
        yield v, (k,)


def _best_mixture(task: Task, v: Array, u: Array) -> float:
    """The k in [0, 1] that maximises r((1 − k)v + ku). It has one peak, so close in on that."""
    low, high = 0.0, 1.0
    for _ in range(6):
        k = np.linspace(low, high, 65)
        rules = v[:, None] + (u - v)[:, None] * k
        variances = np.einsum("jdk,dk->jk", task.covariances @ rules[:-1], rules[:-1])
        best = int((task.Z @ rules / np.sqrt(np.maximum(variances, 1e-300))).min(axis=0).argmax())
        low, high = k[max(best - 1, 0)], k[min(best + 1, 64)]
    return float(k[best])


def epsilon_solution(task: Task, radius: float) -> Run:
    """Kozinec's algorithm on the ellipses of the given radius. It ends if they can be separated."""
    p, q = (task.means[task.y == side].mean(axis=0) for side in (-1, 1))
    v = bisector(p, q)
    yield v, ()
    while np.linalg.norm(q - p) > 1e-12:
        too_near = task.radii(v) <= radius
        if not too_near.any():
            return
        j = int(too_near.argmax())
        contact = task.contacts(v, radius)[j]
        if task.y[j] < 0:
            p = moved_towards(p, contact, q)  # ← p moves
        else:
            q = moved_towards(q, contact, p)  # ← q moves
        v = bisector(p, q)
        yield v, (j,)


def generalized_gradient(task: Task) -> Run:
    """Add the worst Gaussian's contact point to v. That is orthogonal to v, so the steps shrink by themselves.

    r may fall, so the best rule so far is the one reported.
    """
    v = best = task.Z.mean(axis=0)
    radii = task.radii(v)
    best_r = radii.min()
    yield best, ()
    while True:
        j = int(radii.argmin())
        v = v + task.y[j] * np.append(task.contacts(v, radii[j])[j], 1)  # ← the step
        radii = task.radii(v)
        if radii.min() > best_r:
            best, best_r = v, radii.min()
        yield best, (j, radii.min())
