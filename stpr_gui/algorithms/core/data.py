"""What a learner is given."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .numbers import Array
from .scaling import Scaling, is_outlier

MAX_COORDINATE = 1e30


class CannotFit(ValueError):
    """The data do not suit the method. The message is a sentence that a student can act on."""


def is_positive_definite(matrices: Array, least: float) -> bool:
    """Whether all eigenvalues exceed `least`. A Cholesky factor tells that in a tenth of their time."""
    try:
        np.linalg.cholesky(matrices - least * np.eye(matrices.shape[-1]))
    except np.linalg.LinAlgError:
        return False
    return True


@dataclass(frozen=True, eq=False)
class Gaussian:
    """A normal distribution that belongs to the class `label`."""

    mean: Array
    covariance: Array
    label: Any = 0

    def __post_init__(self) -> None:
        mean, covariance = np.array(self.mean, dtype=float), np.array(self.covariance, dtype=float)
        if mean.ndim != 1 or covariance.shape != 2 * mean.shape:
            raise CannotFit("A Gaussian needs a mean of d numbers and a d × d covariance matrix.")
        variances = np.diag(covariance)
        if not (np.abs(mean).max() < MAX_COORDINATE and np.abs(covariance).max() < MAX_COORDINATE**2):
            raise CannotFit("A Gaussian's mean and covariance must be finite.")
        spread = np.sqrt(np.where(variances > 0, variances, 1))
        correlation = covariance / np.outer(spread, spread)
        if np.abs(correlation - correlation.T).max() > 1e-5 or not is_positive_definite(correlation, 1e-14):
            raise CannotFit("A Gaussian's covariance matrix must be symmetric and positive definite.")
        object.__setattr__(self, "mean", mean)
        object.__setattr__(self, "covariance", covariance)


@dataclass(frozen=True, eq=False)
class CountTable:
    """How often each value of one feature (rows) was seen with each value of another (columns)."""

    counts: Array
    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        counts = np.array(self.counts, dtype=float)
        if counts.ndim != 2 or not counts.size or not ((counts >= 0) & (counts < MAX_COORDINATE)).all():
            raise CannotFit("A table of counts needs rows and columns of finite numbers, none negative.")
        object.__setattr__(self, "counts", counts)
        for field, size in zip(("rows", "columns"), counts.shape, strict=True):
            names = tuple(getattr(self, field)) or tuple(str(i + 1) for i in range(size))
            if len(names) != size:
                raise CannotFit(f"The table has {size} {field}, but {len(names)} names for them.")
            object.__setattr__(self, field, names)


@dataclass(frozen=True, eq=False)
class Data:
    """What a learner is given: points and their classes, and perhaps Gaussians, a table or an earlier fit."""

    X: Array  #: one row per point
    y: Array  #: each point's class, as an index into `classes`
    classes: Array  #: the labels
    gaussians: tuple[Gaussian, ...] = ()  #: their labels are indices into `classes`, too
    table: CountTable | None = None
    previous: Any = None  #: a model of similar data, from which a method may restart
    features: tuple[str, ...] = ()  #: the names of the columns of `X`, if it had any
    units: Scaling | None = None  #: what made `X` of the user's data, if they were standardised

    @classmethod
    def checked(
        cls,
        X: ArrayLike | None,
        y: ArrayLike | None = None,
        gaussians: Iterable[Gaussian] = (),
        table: CountTable | ArrayLike | None = None,
        previous: Any = None,
    ) -> Data:
        gaussians = tuple(gaussians)
        dimension = len(gaussians[0].mean) if gaussians else 2
        points = as_points(np.empty((0, dimension)) if X is None else X)
        if any(len(gaussian.mean) != points.shape[1] for gaussian in gaussians):
            raise CannotFit("The Gaussians and the points must all have the same dimension.")
        labels = np.zeros(len(points), dtype=int) if y is None else np.asarray(y)
        if labels.shape != (len(points),):
            raise CannotFit(f"y needs one label for each of the {len(points)} points; its shape is {labels.shape}.")
        if gaussians:
            own = np.array([gaussian.label for gaussian in gaussians])
            labels = np.append(labels, own) if len(labels) else own
        classes, index = _classes_of(labels)
        indexed = zip(gaussians, index[len(points) :].tolist(), strict=True)
        return cls(
            points,
            index[: len(points)],
            classes,
            tuple(Gaussian(gaussian.mean, gaussian.covariance, k) for gaussian, k in indexed),
            table if table is None or isinstance(table, CountTable) else CountTable(np.asarray(table)),
            previous,
            column_names(X),
        )

    @property
    def signs(self) -> Array:
        """−1 for the first class and +1 for the second."""
        return np.where(self.y == 1, 1.0, -1.0)

    def points_of(self, k: int) -> Array:
        return self.X.compress(self.y == k, axis=0)

    def name(self, k: int) -> str:
        return f"class {self.classes[k]}"

    @cached_property
    def scaling(self) -> Scaling:
        """The place and size of the data, drawn Gaussians included."""
        outlines = [g.mean + side * np.linalg.cholesky(g.covariance).T for g in self.gaussians for side in (-1, 1)]
        return Scaling.of(np.vstack([self.X, *outlines]) if outlines else self.X)

    @cached_property
    def without_outliers(self) -> Data:
        """Less any point that is wildly off, as by a slip in typing. Automatic values rest on these data."""
        is_wild = is_outlier(self.X)
        if not is_wild.any():
            return self
        kept = ~is_wild.any(axis=1)
        return replace(self, X=self.X[kept], y=self.y[kept]) if kept.mean() > 0.5 else self

    @cached_property
    def without_previous(self) -> Data:
        """For a model to keep. It must not hold the previous model, which would hold the one before."""
        return replace(self, previous=None)

    def require_points(self, limit: int | None = None, method: str = "This method") -> None:
        if not len(self.X):
            raise CannotFit("Add some points to begin.")
        if limit is not None and len(self.X) > limit:
            raise CannotFit(f"{method} takes at most {limit:,} points; there are {len(self.X):,}.")

    def require_features(self, limit: int, method: str) -> None:
        if self.X.shape[1] > limit:
            raise CannotFit(f"{method} takes at most {limit:,} features; there are {self.X.shape[1]:,}.")

    def require_classes(self, exactly_two: str = "") -> None:
        """Insist on two classes or more; on just two if the method is named in `exactly_two`."""
        if len(self.classes) < 2:
            raise CannotFit(
                f"Add points of {'a second class' if len(self.classes) else 'two classes'} to get a boundary."
            )
        if exactly_two and len(self.classes) > 2:
            raise CannotFit(
                f"{exactly_two} separates two classes, and there are {len(self.classes)}; erase or relabel the rest."
            )


def _classes_of(labels: Array) -> tuple[Array, Array]:
    """The distinct labels, and each one's index among them."""
    if labels.dtype.kind == "f" and np.isnan(labels).any():
        raise CannotFit("Some labels are NaN; give every point a class.")
    try:
        return np.unique(labels, return_inverse=True)
    except TypeError:
        raise CannotFit("The labels cannot be sorted; use all numbers or all text, with none missing.") from None


def column_names(X: object) -> tuple[str, ...]:
    """Those of a data frame. As in scikit-learn, they count only if all are text."""
    names = tuple(getattr(X, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else ()


def as_points(X: ArrayLike, copy: bool | None = True) -> Array:
    try:
        points = np.array(X, dtype=float, copy=copy)
    except (TypeError, ValueError):
        raise CannotFit("X must be a table of numbers, with one row per point.") from None
    if points.ndim != 2 or not points.shape[1]:
        raise CannotFit(f"X must have one row per point and one column per feature; its shape is {points.shape}.")
    if not -MAX_COORDINATE < points.min(initial=0) <= points.max(initial=0) < MAX_COORDINATE:
        raise CannotFit(f"Every coordinate must be a finite number below {MAX_COORDINATE:g}.")
    return points
