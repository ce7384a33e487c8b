"""Anderson's task as a general nonlinear programme, and a certificate for its answer."""

import numpy as np

from ..core.numbers import Array
from ..linear.separability import signed_points
from .task import Task

MAX_RESTARTS = 5


def exact(task: Task, start: Array) -> Array:
    """Maximise r subject to rⱼ ≥ r, from a rule with r > 0. There the task is quasi-concave, so a maximum is global."""
    v = start / np.linalg.norm(start[:-1])
    for _ in range(MAX_RESTARTS):
        better = _sequential_quadratic_programming(task, v)
        if not task.radii(better).min() > task.radii(v).min():
            break
        v = better / np.linalg.norm(better[:-1])
        if optimality_residual(task, v) < 1e-6:
            break
    return v


def _sequential_quadratic_programming(task: Task, v: Array) -> Array:
    """The unknowns u are v, with ‖w‖ = 1, and then r as a multiple of its starting value."""
    from scipy.optimize import minimize

    Z, scale = task.Z, task.radii(v).min()

    def room(u: Array) -> Array:
        return Z @ u[:-1] - u[-1] * scale * task.deviations(u[:-2])

    def room_gradient(u: Array) -> Array:
        contacts = signed_points(task.contacts(u[:-1], u[-1] * scale), task.y)
        return np.column_stack([contacts, -scale * task.deviations(u[:-2])])

    constraints = [
        {"type": "ineq", "fun": room, "jac": room_gradient},
        {"type": "eq", "fun": lambda u: u[:-2] @ u[:-2] - 1, "jac": lambda u: np.append(2 * u[:-2], [0, 0])},
    ]
    gradient = np.append(np.zeros(len(v)), -1)
    result = minimize(
        lambda u: -u[-1],
        np.append(v, 1),
        jac=lambda u: gradient,
        method="SLSQP",
        constraints=constraints,
        options={"ftol": 1e-14, "maxiter": 200},
    )
    return result.x[:-1]


def optimality_residual(task: Task, v: Array) -> float:
    """At the optimum, the hulls of the two classes' active contact points meet. This is how far they miss."""
    from scipy.optimize import nnls

    radii = task.radii(v)
    active = radii <= radii.min() * (1 + 1e-6)
    contacts = signed_points(task.contacts(v, radii.min()), task.y)[active]
    return float(nnls(np.vstack([contacts.T, np.ones(len(contacts))]), np.append(np.zeros(len(v)), 1))[1])
