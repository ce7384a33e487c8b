"""Starting centres for EM and k-means, chosen so that a small edit to the data rarely changes them."""

import numpy as np

from ..core.data import CannotFit, Data
from ..core.distances import squares_from_centres
from ..core.learner import Learner
from ..core.numbers import Array
from ..core.parameters import Choice, Seed


def nearest_centres(columns: Array, centres: Array) -> tuple[Array, float]:
    """Each point's nearest centre, and the sum of the squared distances to those."""
    distances = squares_from_centres(centres, columns)
    least = distances.min(axis=0)
    return _first_true(distances == least), float(least.sum())


def _first_true(flags: Array) -> Array:
    """`flags.argmax(axis=0)`, which is many times slower."""
    countdown = np.arange(len(flags), 0, -1, dtype=np.int16)[:, None]
    return len(flags) - (flags * countdown).max(axis=0)


def memberships(nearest: Array, count: int) -> Array:
    """Centres × points, with 1 at each point's centre."""
    return (nearest == np.arange(count, dtype=nearest.dtype)[:, None]).astype(float)


def starting_centres(columns: Array, count: int, seed: int, plus_plus: bool) -> Array:
    """Up to `count` distinct points, at random. Greedy k-means++ samples a few in proportion to D², and keeps the best.

    D is the distance from the nearest centre so far. The largest D²/E, for exponential E, is such a sample;
    and since each point keeps its E, moving one point seldom changes it.
    """
    n = columns.shape[1]
    tries = 3 if plus_plus else 1
    chosen: list[int] = []
    D2 = np.full(n, np.inf)
    while len(chosen) < count and D2.any():
        E = np.random.default_rng([seed, len(chosen)]).standard_exponential((n, tries)).T
        weights = D2 if plus_plus and chosen else D2 > 0
        candidates = (weights / E).argmax(axis=1)
        outcomes = np.minimum(D2, squares_from_centres(columns.T[candidates], columns))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        D2 = outcomes[best]
    return columns.T[chosen]


def centroids(columns: Array, nearest: Array, centres: Array) -> Array:
    """The mean of each centre's points. A centre without any stays."""
    members = memberships(nearest, len(centres))
    sizes = members.sum(axis=1, keepdims=True)
    return np.where(sizes > 0, members @ columns.T / np.maximum(sizes, 1), centres)


def stable_order(centres: Array, before: Array | None) -> Array:
    """An order for `centres`: left to right, or such that each takes the place of the nearest one `before`."""
    if before is None or before.shape != centres.shape:
        return np.argsort(centres @ 0.3 ** np.arange(centres.shape[1]), kind="stable")
    distances = squares_from_centres(before, centres.T)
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


def start_choice(default: str) -> Choice:
    """The declaration of `start`; `default` names the method's own way."""
    options = {default: default, "random": "Random points", "drawn": "Drawn Gaussians"}
    help = "Where the run begins. Use the Gaussian tool to place the start by hand."
    return Choice("Start", options, help, phrases={"drawn": "drawn Gaussians"})


def start_seed() -> Seed:
    return Seed("Random start", "Another number gives another start.", when=lambda learner: not learner.reads_gaussians)
