"""An active-set method for the dual: exact, and very quick from a good start.

If it were known which support vectors are free, their α would follow from one linear system, Fᵢ = b for each.
So solve that system. If an α reaches a bound on the way, fix it there; if none does, free the point that
violates the optimality conditions most. Repeat until there is none.
"""

import numpy as np

from ..core.numbers import Array
from ..core.progress import checkpoint

MOST_UPDATES = 100


class _SubsystemSolver:
    """Solves the `members`' rows and columns of a symmetric system. A change of members is a term of rank one."""

    def __init__(self, system: Array, members: Array) -> None:
        self.system, self.members = system, members
        self.terms, self.factors = np.empty((MOST_UPDATES, len(system))), np.empty(MOST_UPDATES)
        self.work = 0.0  #: spent on inverting, in units of one pivot
        self.restart()

    def restart(self) -> None:
        checkpoint()
        self.rows, self.count = self.members.nonzero()[0], 0
        self.work += (len(self.rows) / 45) ** 3
        self.inverse = np.linalg.inv(self.system[self.rows][:, self.rows])

    def __call__(self, right: Array) -> Array:
        right, terms = right * self.members, self.terms[: self.count]
        solution = terms @ right * self.factors[: self.count] @ terms
        solution[self.rows] += self.inverse @ right[self.rows]
        solution *= self.members
        return solution

    def toggle(self, i: int) -> None:
        if self.members[i]:
            term = self(np.arange(len(self.system)) == i)
            pivot = -term[i]
        else:
            term = self(self.system[i])
            pivot, term[i] = self.system[i, i] - self.system[i] @ term, -1
        self.members[i] ^= True
        if self.count == MOST_UPDATES or not 1e-9 < abs(pivot) < 1e9:  # too many, or too inaccurate
            self.restart()
        else:
            self.terms[self.count], self.factors[self.count] = term, 1 / pivot
            self.count += 1


def pivot_block(
    K: Array, y: Array, C: float, alpha: Array, F: Array, accuracy: float, most_pivots: int
) -> Array | None:
    """The best α for a few points, with all others held fixed; None if that takes more than `most_pivots`."""
    n, scale = len(y), float(K.diagonal().max()) or 1.0
    system = np.ones((n + 1, n + 1))  # the last unknown is b, and the last equation keeps Σαy
    system[:n, :n], system[n, n] = K / scale, 0
    system.flat[: n * (n + 2) : n + 2] += 1e-13
    limit = C * scale * y
    weights, F, low, high = alpha * scale * y, np.append(F, 0), np.minimum(limit, 0), np.maximum(limit, 0)
    members = np.append((alpha > 0) & (alpha < C), True)
    if not members[:n].any():
        members[np.where(weights < high, F[:n], -np.inf).argmax()] = True
    try:
        solver, free = _SubsystemSolver(system, members), np.count_nonzero(members) - 1
        patience = most_pivots + 8 * solver.work
        for _ in range(most_pivots):
            if solver.work > patience:  # the free points' system keeps turning singular
                break
            change = solver(F)
            F[:n] -= change[n] if free > 1 else F[members.argmax()]  # F now holds F − b
            change[n if free > 1 else 0 :] = 0
            if not np.abs(change).max() < 1e90:
                break
            bounds = np.where(change[:n] > 0, high, low)
            overshoot = change[:n] / np.copysign(np.abs(bounds - weights) + 1e-200, change[:n])
            if is_blocked := overshoot[first := int(overshoot.argmax())] >= 1:
                change /= overshoot[first]
            weights += change[:n]
            moved = members.nonzero()[0]
            F -= change[moved] @ system[moved] if 3 * free < n else system @ change
            if is_blocked:
                weights[first], free = bounds[first], free - 1
                solver.toggle(first)
                continue
            violation = np.where(F[:n] > 0, weights < high, weights > low) * np.abs(F[:n])
            if violation[worst := int(violation.argmax())] <= accuracy and abs(F[n]) <= 1e-12 * np.abs(weights).max():
                return np.where(weights == limit, C, np.minimum(np.abs(weights) / scale, C))
            if not members[worst] and violation[worst] > accuracy:
                solver.toggle(worst)
                free += 1
            elif solver.count:
                solver.restart()
    except np.linalg.LinAlgError:
        pass
    return None


def exchange_block(K: Array, y: Array, C: float, alpha: Array, F: Array, accuracy: float) -> Array | None:
    """The same, changing all the points in the wrong set at once. That works for a narrow kernel; else None."""
    weights, low, high = alpha * y, np.minimum(C * y, 0), np.maximum(C * y, 0)
    target, total, fewest, strikes = F + K @ weights, weights.sum(), len(y) + 1, 0
    free = (weights > low) & (weights < high)
    while free.any() and strikes < 2:
        checkpoint()
        rows, fixed = free.nonzero()[0], np.where(free, 0, weights)
        system = np.block(
            [[K[rows][:, rows] + 1e-13 * K.max() * np.eye(len(rows)), np.ones((len(rows), 1))], [np.ones(len(rows)), 0]]
        )
        solution = np.linalg.solve(system, np.append((target - K @ fixed)[rows], total - fixed.sum()))
        weights[rows] = solution[:-1]
        residual = target - K @ weights - solution[-1]
        leaving = (weights < low) | (weights > high)
        entering = ~free & np.where(residual > 0, weights < high, weights > low) & (np.abs(residual) > accuracy)
        if not (wrong := int(leaving.sum() + entering.sum())):
            return np.abs(weights)
        weights, free = weights.clip(low, high), free & ~leaving | entering
        fewest, strikes = min(wrong, fewest), strikes + (wrong >= fewest)
    return None
