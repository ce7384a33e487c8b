"""The k nearest neighbours (Fix and Hodges, 1951): a point takes the class most common among them.

Every training point as near as the k-th votes, so the order of the points never matters.
A tied vote goes to the first class.

As a density (Loftsgaarden and Quesenberry, 1965), P(k) p(x | k) is class k's votes over n and the volume of the
ball that holds the voters. Its tails are so heavy that its integral is infinite.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..core.data import CannotFit, Data
from ..core.functions import Flat, Function, Restricted, SparseGridFunction, single_if_two
from ..core.learner import Learner, Step
from ..core.marks import Ellipse, Gallery, Level, Mark, Rings, Role, Segments
from ..core.numbers import Array
from ..core.parameters import Integer
from ..core.progress import chunks
from ..core.spots import Spots
from .density import LocalDensity
from .search import nearest_search
from .vote_margin import vote_margin

#: Distances this close are equal: 0.3 − 0.2 and 0.2 − 0.1 differ only by rounding.
EQUAL = 1 + 1e-9
#: Near the boundary, the first rival is nearly always among so many spots past the voters.
SPARE_SPOTS = 4


def ballot(distances: Array, counts: Array, k: int) -> "Ballot":
    """The vote at each of some points, given the spots near it, nearest first, and each class's count at each."""
    points_so_far = counts.sum(axis=0).cumsum(axis=0)
    radius = np.where(points_so_far >= k, distances, np.inf).min(axis=0)  # to the k-th nearest point
    is_voter = distances <= radius * EQUAL
    votes = (counts * is_voter).sum(axis=1)
    return Ballot(distances, counts, is_voter, votes)


class Ballot(NamedTuple):
    """For each of some points: the spots near it, nearest first. The last axis runs over the points."""

    distances: Array  #: spots × points
    counts: Array  #: classes × spots × points
    is_voter: Array  #: spots × points
    votes: Array  #: classes × points


def _usual_k(knn: object, data: Data) -> int:
    second_largest_class = np.sort(np.bincount(data.y))[-2:][0]
    return 5 if second_largest_class >= 5 or len(data.X) >= 20 else 1


class KNN(Learner):
    """Choose the class most common among the k nearest training points (Fix and Hodges, 1951)."""

    id, title, family = "knn", "k nearest neighbours", "Neighbours"
    short_title = "k-NN"
    gives_probabilities = True
    summary = (
        "Each point takes the class most common among its k nearest training points. Point at the plot to see them."
    )
    formula = r"P(c \mid x) = \frac{k_c}{k},\quad p(x) = \frac{k}{n V}"
    algorithm = staticmethod(ballot)

    k = Integer(
        "Neighbours k", None, "Automatic: 5, or 1 for very few points.", limits=(1, 1000), slider=(1, 51), auto=_usual_k
    )

    def check(self, data: Data) -> None:
        data.require_points()

    def run(self, data: Data) -> Iterator[Step]:
        if self.k > len(data.X):
            raise CannotFit(f"There are only {len(data.X)} points for {self.k} neighbours; lower k or add points.")
        yield Step(Neighbours(data, self.k), "Nothing is learned: the training points are the model.")


class Neighbourhood:
    """The training points, with those that coincide taken together."""

    def __init__(self, spots: Spots, k: int) -> None:
        self.spots, self.k = spots, k

    @cached_property
    def nearest(self) -> Callable[[Array, int], tuple[Array, Array]]:
        return nearest_search(self.spots.places)

    def ballots(self, X: Array, spare: int = 1) -> Iterator[tuple[Array, Ballot]]:
        """Rows of `X`, with ballots that reach `spare` spots past the k-th. If a tie may go on, its row comes again."""
        pending, size = np.arange(len(X)), self.k + spare
        while len(pending):
            size, unfinished = min(size, len(self.spots.places)), []
            for part in chunks(len(pending), size * len(self.spots.counts)):
                rows = pending[part]
                distances, nearest = self.nearest(X[rows], size)
                result = ballot(distances.T.copy(), self.spots.counts.take(nearest.T, axis=1), self.k)
                yield rows, result
                unfinished.append(rows[result.is_voter[-1] & (size < len(self.spots.places))])
            pending, size = np.concatenate(unfinished), 2 * size

    def votes(self, X: Array) -> Array:
        """Classes × points."""
        votes = np.empty((len(self.spots.counts), len(X)), dtype=int)
        for rows, result in self.ballots(X):
            votes[:, rows] = result.votes
        return votes


class Shares(Function):
    """Each class's share of the votes; with two classes, the second's less the first's."""

    def __init__(self, neighbourhood: Neighbourhood) -> None:
        self.neighbourhood = neighbourhood

    def __call__(self, X: Array) -> Array:
        votes = self.neighbourhood.votes(X)
        return (single_if_two(votes) / votes.sum(axis=0)).T


class Margins(SparseGridFunction):
    """What is drawn: see `vote_margin`."""

    def __init__(self, neighbourhood: Neighbourhood) -> None:
        self.neighbourhood, self.points = neighbourhood, neighbourhood.spots.places

    def __call__(self, X: Array) -> Array:
        classes = len(self.neighbourhood.spots.counts)
        scores = np.empty((classes, len(X)))
        for rows, result in self.neighbourhood.ballots(X, spare=SPARE_SPOTS):
            scores[:, rows] = vote_margin(*result)
        return (scores[1:] if classes == 2 else scores).T

    def restricted(self, flat: Flat) -> Function:
        """From within a plane, each point is seen as if in three dimensions: its place in the plane, and its height."""
        to_plane, within, heights = flat.frame(self.points)
        spots = self.neighbourhood.spots._replace(places=np.column_stack([within, heights]))
        return Restricted(
            Margins(Neighbourhood(spots, self.neighbourhood.k)), Flat(np.zeros(3), to_plane @ np.eye(2, 3))
        )


class LogJoint(Function):
    """log P(k) p(x | k). Where k points coincide the ball has no size, so it is given a tiny one."""

    def __init__(self, neighbourhood: Neighbourhood) -> None:
        self.neighbourhood = neighbourhood

    def __call__(self, X: Array) -> Array:
        spots, d = self.neighbourhood.spots, X.shape[1]
        smallest = 1e-6 * (np.ptp(spots.places[:1000], axis=0).max() or 1)
        log_unit_ball = d / 2 * math.log(math.pi) - math.lgamma(d / 2 + 1)
        result = np.empty((len(spots.counts), len(X)))
        for rows, (distances, _, is_voter, votes) in self.neighbourhood.ballots(X):
            radius = (distances * is_voter).max(axis=0).clip(smallest)
            result[:, rows] = np.log(votes + 1e-30) - d * np.log(radius)
        return result.T - log_unit_ball - math.log(len(spots.of_point))


class Neighbours(LocalDensity):
    def __init__(self, data: Data, k: int) -> None:
        super().__init__(data)
        self.neighbourhood = Neighbourhood(Spots.of(data.X, data.y, len(data.classes)), k)
        self.function = Margins(self.neighbourhood) if self.is_classifier else LogJoint(self.neighbourhood)

    @cached_property
    def scores(self) -> Function:
        return Shares(self.neighbourhood) if self.is_classifier else self.function

    @cached_property
    def log_posteriors(self) -> Function:
        return LogJoint(self.neighbourhood)

    def log_joint(self, X: Array) -> Array:
        return self.log_posteriors(X).T

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's share of the votes."""
        votes = self.neighbourhood.votes(self.checked(X))
        return (votes / votes.sum(axis=0)).T

    @property
    def values(self) -> dict[str, Any]:
        return {"k": self.neighbourhood.k}

    def _voters(self, point: Array) -> tuple[Array, Array]:
        """Their distances, and their spots."""
        *_, (_, result) = self.neighbourhood.ballots(point[None])
        (distances,), (spots,) = self.neighbourhood.nearest(point[None], int(result.is_voter.sum()))
        return distances, spots

    def galleries_at(self, point: Array) -> Iterator[Gallery]:
        spots, nearest = self.neighbourhood.spots, self._voters(point)[1]
        labels = self.classes[spots.counts[:, nearest].argmax(axis=0)]
        yield Gallery("Its nearest neighbours", spots.places[nearest], labels.astype(str).tolist())

    def marks(self) -> Iterator[Mark]:
        if not self.is_classifier and self.X.shape[1] == 2:
            levels = np.quantile(self.function(self.X[:: len(self.X) // 200 + 1]), [0.1, 0.4, 0.7])
            yield Level(self.function, tuple(levels), role=Role.FAINT, of_class=0, name="contours of the density")

    def marks_at(self, point: Array) -> Iterator[Mark]:
        distances, nearest = self._voters(point)
        voters = self.neighbourhood.spots.places[nearest]
        yield Ellipse(point, np.eye(len(point)), distances[-1], role=Role.GUIDE)
        yield Segments(np.tile(point, (len(voters), 1)), voters, role=Role.FAINT)
        yield Rings(voters)

    def reading(self, point: Array) -> str:
        if not self.is_classifier:
            return super().reading(point)
        votes = self.neighbourhood.votes(point[None])[:, 0]
        return ", ".join(
            f"{votes[c]} for class {self.classes[c]}" for c in np.argsort(-votes, kind="stable") if votes[c]
        )
