"""Functions on the input space: scores, densities, features."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np

from .distances import MANY_FEATURES
from .numbers import Array, feature_name, number, superscript
from .progress import chunks
from .scaling import Scaling


class Flat(NamedTuple):
    """The plane of the points origin + (u, v) @ directions."""

    origin: Array
    directions: Array

    def frame(self, X: Array) -> tuple[Array, Array, Array]:
        """Coordinates that keep distances: the matrix that takes (u, v) to them, and those of the rows of `X`.

        The third result is each row's distance from the plane.
        """
        basis, triangle = np.linalg.qr(self.directions.T)
        offsets = X - self.origin
        within = offsets @ basis
        return triangle.T, within, np.linalg.norm(offsets - within @ basis.T, axis=1)


class Function:
    """Maps n points to an n × k array."""

    has_exact_grid = False  #: `on_grid` is quick, and takes no short cut that could change a decision

    def __call__(self, X: Array) -> Array:
        raise NotImplementedError

    def on_grid(self, xs: Array, ys: Array) -> Array:
        """The values on a grid in the plane, as k × len(ys) × len(xs). Override where structure helps."""
        nodes = np.stack(np.meshgrid(xs, ys)).reshape(2, -1).T
        return np.ascontiguousarray(self(nodes).T).reshape(-1, len(ys), len(xs))

    def jumps(self, axis: int) -> list[float]:
        """The values of one coordinate at which it is discontinuous, so that its corners can be drawn exactly."""
        return []

    def after(self, scaling: Scaling) -> Function:
        """x → self(scaling(x)): the same function, in the units from before the scaling."""
        return Scaled(self, scaling)

    def restricted(self, flat: Flat) -> Function:
        """The same function of (u, v), on a plane through more features. Override where structure helps."""
        return Restricted(self, flat)

    def terms(self) -> dict[str, Array]:
        """Its coefficients in the data's units, each with one row per output."""
        return {}

    def description(self) -> dict[str, Any]:
        """`terms`, without the extra dimension if there is only one output."""
        return {name: rows[0] if len(rows) == 1 else rows for name, rows in self.terms().items()}


@dataclass(frozen=True, eq=False)
class Scaled(Function):
    function: Function
    scaling: Scaling

    def __call__(self, X: Array) -> Array:
        return self.function(self.scaling(X))

    def on_grid(self, xs: Array, ys: Array) -> Array:
        (x, y), (width, height) = self.scaling.centre, self.scaling.spread
        return self.function.on_grid((xs - x) / width, (ys - y) / height)

    def jumps(self, axis: int) -> list[float]:
        return [self.scaling.centre[axis] + self.scaling.spread[axis] * jump for jump in self.function.jumps(axis)]

    def description(self) -> dict[str, Any]:
        """A kernel still takes the standardised points, so the scaling is part of it."""
        description = self.function.description()
        if "kernel_centres" in description:
            description["kernel_centres"] = self.scaling.inverse(description["kernel_centres"])
        return description | {"centre": self.scaling.centre, "spread": self.scaling.spread}


@dataclass(frozen=True, eq=False)
class Stacked(Function):
    """The outputs of several functions, side by side."""

    parts: tuple[Function, ...]

    def __call__(self, X: Array) -> Array:
        return np.hstack([part(X) for part in self.parts])


def chosen_class(scores: Array) -> Array:
    """For outputs along the first axis: the largest wins, and a single one is positive for the second class."""
    return (scores[0] > 0).astype(int) if len(scores) == 1 else scores.argmax(axis=0)


def one_per_class(scores: Array) -> Array:
    """For outputs along the first axis: a single one is the second class's, and the first class's is zero."""
    return np.concatenate([np.zeros_like(scores), scores]) if len(scores) == 1 else scores


def single_if_two(scores: Array) -> Array:
    """For outputs along the first axis: two become one, the second's lead. It undoes `one_per_class`."""
    return scores[1:] - scores[:1] if len(scores) == 2 else scores


def two_class_score(scores: Array) -> Array:
    """For one or two outputs along the first axis: the score that is positive for the second class."""
    return single_if_two(scores)[0]


class SparseGridFunction(Function):
    """Scores that are slow to compute. A large grid gets them only near the boundary, and interpolates the rest."""

    points: Array  #: the training points, around which small islands may lie

    def on_grid(self, xs: Array, ys: Array) -> Array:
        if min(len(xs), len(ys)) < 64:
            return super().on_grid(xs, ys)
        kept_x, kept_y = (np.union1d(np.arange(0, len(axis), 2), [len(axis) - 1]) for axis in (xs, ys))
        coarse = self.on_grid(xs[kept_x], ys[kept_y])
        (column, across), (row, up) = _between(xs, xs[kept_x]), _between(ys, ys[kept_y])
        values = coarse[:, :, column] * (1 - across) + coarse[:, :, column + 1] * across
        values = values[:, row] * (1 - up[:, None]) + values[:, row + 1] * up[:, None]

        winners = chosen_class(coarse)
        corner = winners[:-1, :-1]
        doubtful = (corner != winners[1:, :-1]) | (corner != winners[:-1, 1:]) | (corner != winners[1:, 1:])
        doubtful[_between(self.points[:, 1], ys[kept_y])[0], _between(self.points[:, 0], xs[kept_x])[0]] = True
        needed = doubtful[row][:, column]
        needed[1:] |= needed[:-1]  # a cell's far edges belong to it too
        needed[:, 1:] |= needed[:, :-1]
        needed[np.ix_(kept_y, kept_x)] = False
        rows, columns = np.nonzero(needed)
        values[:, rows, columns] = self(np.column_stack([xs[columns], ys[rows]])).T
        return values


class Restricted(SparseGridFunction):
    def __init__(self, function: Function, flat: Flat) -> None:
        self.function, self.flat, self.points = function, flat, np.empty((0, 2))

    def __call__(self, X: Array) -> Array:
        parts = [X[rows] for rows in chunks(len(X), len(self.flat.origin), least=1_000)] or [X]
        return np.vstack([self.function(self.flat.origin + part @ self.flat.directions) for part in parts])

    def on_grid(self, xs: Array, ys: Array) -> Array:
        """Corners need every node, which few features can afford."""
        is_quick = len(self.flat.origin) <= MANY_FEATURES and (self.jumps(0) or self.jumps(1))
        return Function.on_grid(self, xs, ys) if is_quick else super().on_grid(xs, ys)

    def jumps(self, axis: int) -> list[float]:
        """Only a learner that ignores units has any, so its features are the data's."""
        features = np.flatnonzero(self.flat.directions[axis])
        return self.function.jumps(int(features[0])) if len(features) == 1 else []


def _between(values: Array, lines: Array) -> tuple[Array, Array]:
    """The interval of `lines` that each value is in, and how far along it."""
    index = np.clip(np.searchsorted(lines, values, side="right") - 1, 0, len(lines) - 2)
    return index, (values - lines[index]) / (lines[index + 1] - lines[index])


@dataclass(frozen=True, eq=False)
class Linear(Function):
    """f(x) = w·x + b, with one row of `w` and one entry of `b` per output."""

    w: Array
    b: Array

    @classmethod
    def single(cls, w: Array, b: float) -> Linear:
        return cls(w[None], np.array([b]))

    def __call__(self, X: Array) -> Array:
        return X @ self.w.T + self.b

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return (self.w[:, :1] * xs + self.b[:, None])[:, None, :] + (self.w[:, 1:] * ys)[:, :, None]

    def after(self, scaling: Scaling) -> Function:
        w = self.w / scaling.spread
        return Linear(w, self.b - w @ scaling.centre)

    def restricted(self, flat: Flat) -> Function:
        return Linear(self.w @ flat.directions.T, self.w @ flat.origin + self.b)

    def terms(self) -> dict[str, Array]:
        return {"w": self.w, "b": self.b}


def _factors(dimension: int, degree: int) -> Iterator[tuple[int, ...]]:
    """Each monomial up to `degree`, as the coordinates it multiplies. In the plane: 1, x₁, x₂, x₁², x₁x₂, x₂², …"""
    for power in range(degree + 1):
        yield from combinations_with_replacement(range(dimension), power)


@cache
def exponents(dimension: int, degree: int) -> Array:
    """One row per monomial."""
    return np.array([np.bincount(np.array(c, dtype=int), minlength=dimension) for c in _factors(dimension, degree)])


def monomial_count(dimension: int, degree: int) -> int:
    return math.comb(dimension + degree, degree)


def monomials(X: Array, degree: int) -> Array:
    """One row per point and one column per monomial."""
    if degree == 1:
        return np.column_stack([np.ones(len(X)), X])
    tables = [np.ones((1, len(X)))]
    for power in range(degree):
        # Each coordinate multiplies the last table's monomials that hold no earlier coordinate.
        lengths = (math.comb(later + power - 1, power) for later in range(X.shape[1], 0, -1))
        tables.append(np.vstack([column * tables[-1][-length:] for column, length in zip(X.T, lengths, strict=True)]))
    return np.vstack(tables).T


@dataclass(frozen=True, eq=False)
class Polynomial(Function):
    """A polynomial in the scaled coordinates, with one row of `coefficients` per output."""

    coefficients: Array
    degree: int
    scaling: Scaling

    def __call__(self, X: Array) -> Array:
        values = np.empty((len(X), len(self.coefficients)))
        for rows in chunks(len(X), self.coefficients.shape[1]):
            values[rows] = monomials(self.scaling(X[rows]), self.degree) @ self.coefficients.T
        return values

    def on_grid(self, xs: Array, ys: Array) -> Array:
        across, up = (
            np.vander((axis - centre) / spread, self.degree + 1, increasing=True)
            for axis, centre, spread in zip((xs, ys), self.scaling.centre, self.scaling.spread, strict=True)
        )
        powers = exponents(2, self.degree)
        table = np.zeros((len(self.coefficients), self.degree + 1, self.degree + 1))
        table[:, powers[:, 1], powers[:, 0]] = self.coefficients
        return up @ table @ across.T

    def after(self, scaling: Scaling) -> Function:
        return Polynomial(self.coefficients, self.degree, scaling.then(self.scaling))

    def terms(self) -> dict[str, Array]:
        coefficients = self.in_data_units()
        return {"coefficients": coefficients, "w": coefficients[:, 1:], "b": coefficients[:, 0]}

    def description(self) -> dict[str, Any]:
        return {"exponents": self.exponents} | super().description()

    @property
    def exponents(self) -> Array:
        return exponents(len(self.scaling.centre), self.degree)

    def in_data_units(self) -> Array:
        """The coefficients of the same polynomial in the unscaled coordinates, by the binomial theorem."""
        slope, shift = 1 / self.scaling.spread, -self.scaling.centre / self.scaling.spread
        powers = self.exponents.tolist()
        column = {tuple(power): j for j, power in enumerate(powers)}
        result = np.zeros_like(self.coefficients)
        for j, power in enumerate(powers):
            for kept in product(*(range(p + 1) for p in power)):
                terms = zip(power, kept, slope, shift, strict=True)
                weight = math.prod(math.comb(p, k) * a**k * c ** (p - k) for p, k, a, c in terms if p)
                result[:, column[kept]] += weight * self.coefficients[:, j]
        return result


def equation(coefficients: Array, degree: int, dimension: int, most_terms: int = 10, least: float = 0) -> str:
    """One polynomial written out, such as “1.5 − 2x₁ + 0.3x₁x₂”. With `least` it is brief, and has no smaller term."""
    terms = []
    for value, axes in zip(coefficients[:most_terms], _factors(dimension, degree), strict=False):
        if abs(value) < least:
            continue
        factors = (f"{feature_name(axis)}{superscript(p) if p > 1 else ''}" for axis, p in Counter(axes).items())
        size = "" if least and abs(value) == 1 else f"{number(abs(value), 2 if least else 4)} "
        term = f"{'−' if value < 0 else '+'} {size}{''.join(factors)}"
        terms.append(term.rstrip().replace(" ", "\u00a0"))  # a line may break only between terms
    return " ".join(terms).removeprefix("+\u00a0") + (" + …" if len(coefficients) > most_terms else "")
