"""Starting centres for EM and k-means, chosen so that a small edit to the data rarely changes them."""

import numpy as np

from ..core.data import CannotFit, Data
from ..core.learner import Learner
from ..core.numbers import Array
from ..core.parameters import Choice, Seed


def squared_distances(columns: Array, centres: Array) -> Array:
    """Centres × points, for points given as columns."""
    differences = columns - centres[:, :, None]
    return np.einsum("kdn,kdn->kn", differences, differences)


def nearest_centres(columns: Array, centres: Array) -> tuple[Array, float]:
    """Each point's nearest centre, and the sum of the squared distances to those."""
    distances = squared_distances(columns, centres)
    least, countdown = distances.min(axis=0), np.arange(len(centres), 0, -1, dtype=np.int16)[:, None]
    # The first that attains the least; many times as quick as argmin down the columns.
    return len(centres) - ((distances == least) * countdown).max(axis=0), float(least.sum())


def memberships(nearest: Array, count: int) -> Array:
    """Centres × points, with 1 at each point's centre."""
    return (nearest == np.arange(count, dtype=nearest.dtype)[:, None]).astype(float)


def random_points(columns: Array, count: int, seed: int, spread_out: bool) -> Array:
    """Up to `count` distinct points; if `spread_out`, drawn as in greedy k-means++.

    Each draw is a race in which every point keeps its own luck, whatever happens to the other points.
    """
    n, tries = columns.shape[1], 3 if spread_out else 1
    chosen: list[int] = []
    distances = np.full(n, np.inf)
    while len(chosen) < count and distances.any():
        luck = np.random.default_rng([seed, len(chosen)]).standard_exponential((n, tries)).T
        odds = distances if spread_out and chosen else distances > 0
        candidates = (odds / luck).argmax(axis=1)
        outcomes = np.minimum(distances, squared_distances(columns, columns.T[candidates]))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        distances = outcomes[best]
    return columns.T[chosen]


def centroids(columns: Array, nearest: Array, centres: Array) -> tuple[Array, float]:
    """The mean of each centre's points, and how much less their squared distances from it add up to.

    A centre without any points stays.
    """
    members = memberships(nearest, len(centres))
    sizes = members.sum(axis=1, keepdims=True)
    means = np.where(sizes > 0, members @ columns.T / np.maximum(sizes, 1), centres)
    return means, float((sizes * np.square(means - centres)).sum())


def stable_order(centres: Array, before: Array | None) -> Array:
    """An order for `centres`: left to right, or such that each takes the place of the nearest one `before`."""
    if before is None or before.shape != centres.shape:
        return np.argsort(centres @ 0.3 ** np.arange(centres.shape[1]), kind="stable")
    distances = squared_distances(centres.T, before)
    order = np.zeros(len(centres), dtype=int)
    for _ in order:
        place, centre = np.unravel_index(distances.argmin(), distances.shape)
        order[place] = centre
        distances[place], distances[:, centre] = np.inf, np.inf
    return order


class StartedLearner(Learner):
    """A method that improves on some starting centres, which may be placed by hand."""

    start: Choice

    @property
    def reads_gaussians(self) -> bool:
        return self.start == "drawn"

    def check(self, data: Data) -> None:
        data.require_points()
        if self.reads_gaussians and not data.gaussians:
            raise CannotFit("Place the starting centres with the Gaussian tool.")


def start_choice(clever: str) -> Choice:
    """The declaration of `start`; `clever` names the method's own way."""
    options = {clever: clever, "random": "Random points", "drawn": "Drawn Gaussians"}
    return Choice("Start", options, "Where the run begins. Use the Gaussian tool to place the start by hand.")


def start_seed() -> Seed:
    return Seed("Random start", "Another number gives another start.", when=lambda learner: not learner.reads_gaussians)
