"""Five ways to solve Anderson's task. The iterative ones yield each rule v = (w, b) with a sentence."""

from collections.abc import Iterator

import numpy as np

from ..core.numbers import Array, number
from ..linear.kozinec import bisector, moved_towards
from ..linear.separability import shortest_solution, signed_points
from .task import Task

Run = Iterator[tuple[Array, str]]


def exact(task: Task, start: Array) -> Array:
    """Maximise r subject to rⱼ ≥ r, by sequential quadratic programming from a rule with r > 0.

    The task is quasi-concave where r > 0, so the maximum found is global.
    """
    from scipy.optimize import minimize

    v = start / np.linalg.norm(start[:-1])
    for _ in range(5):  # the unknowns are v, with ‖w‖ = 1, and r as a multiple of its starting value
        Z, scale = task.Z, task.radii(v).min()

        def room(u: Array, Z: Array = Z, scale: float = scale) -> Array:
            return Z @ u[:-1] - u[-1] * scale * task.deviations(u[:-2])

        def room_gradient(u: Array, scale: float = scale) -> Array:
            contacts = signed_points(task.contacts(u[:-1], u[-1] * scale), task.y)
            return np.column_stack([contacts, -scale * task.deviations(u[:-2])])

        constraints = [
            {"type": "ineq", "fun": room, "jac": room_gradient},
            {
                "type": "eq",
                "fun": lambda u: u[:-2] @ u[:-2] - 1,
                "jac": lambda u: np.append(2 * u[:-2], [0, 0]),
            },
        ]
        gradient = np.append(np.zeros(len(v)), -1)
        result = minimize(
            lambda u: -u[-1],
            np.append(v, 1),
            jac=lambda u, gradient=gradient: gradient,
            method="SLSQP",
            constraints=constraints,
            options={"ftol": 1e-14, "maxiter": 200},
        )
        if not task.radii(result.x[:-1]).min() > scale:
            break
        v = result.x[:-1] / np.linalg.norm(result.x[:-2])
        if optimality_residual(task, v) < 1e-6:
            break
    return v


def optimality_residual(task: Task, v: Array) -> float:
    """At the optimum, the hulls of the two classes' active contact points meet. This is how far they miss."""
    from scipy.optimize import nnls

    radii = task.radii(v)
    active = radii <= radii.min() * (1 + 1e-6)
    contacts = signed_points(task.contacts(v, radii.min()), task.y)[active]
    return float(nnls(np.vstack([contacts.T, np.ones(len(contacts))]), np.append(np.zeros(len(v)), 1))[1])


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
        yield np.append(w, -r * sigma_1 - w @ mean_1), f"The covariances are mixed with t = {number(t, 6)}"
        previous, t = t, sigma_2 / (sigma_1 + sigma_2)


def schlesinger(task: Task, start: Array) -> Run:
    """Find a rule u that separates the contact points, and take the best rule between v and u. r never falls."""
    v = start
    yield v, "Start with a line that separates the means"
    while (u := shortest_solution(signed_points(task.contacts(v, task.radii(v).min()), task.y))) is not None:
        u = u * np.linalg.norm(v[:-1]) / np.linalg.norm(u[:-1])
        k = _best_mixture(task, v, u)
        v = (1 - k) * v + k * u
        yield v, f"Turn {number(100 * k)} % of the way to a line that separates the contact points"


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
    yield v, "Start by bisecting the classes' average means"
    while (too_near := task.radii(v) <= radius).any() and np.linalg.norm(q - p) > 1e-12:
        j = int(too_near.argmax())
        contact = task.contacts(v, radius)[j]
        p, q = (moved_towards(p, contact, q), q) if task.y[j] < 0 else (p, moved_towards(q, contact, p))
        v = bisector(p, q)
        yield v, f"The ellipse of Gaussian {j + 1} crosses the line, which gives way"


def generalized_gradient(task: Task) -> Run:
    """Add the worst Gaussian's contact point to v. That is orthogonal to v, so the steps shrink by themselves.

    r may fall, so the best rule so far is the one reported.
    """
    v = best = task.Z.mean(axis=0)
    radii = task.radii(v)
    best_r = radii.min()
    yield best, "Start from the average of the signed means"
    while True:
        j = int(radii.argmin())
        v = v + task.y[j] * np.append(task.contacts(v, radii[j])[j], 1)
        radii = task.radii(v)
        if radii.min() > best_r:
            best, best_r = v, radii.min()
        yield (
            best,
            f"A step away from Gaussian {j + 1} gives r = {number(radii.min(), 4)}; the best rule so far",
        )
