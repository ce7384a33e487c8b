"""Stand-ins for a plug-in's objects. To the rest of the program they are ordinary learners, kernels and models."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import count
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms import CannotFit, Data, Function, Kernel, Learner, Model, Step
from ..algorithms.core.numbers import Array
from ..algorithms.core.tracing import Trace
from .host import Host

_RUNS = count()


class _Frozen:
    def __init__(self, host: Host, frozen: bytes) -> None:
        self._host, self._frozen = host, frozen

    def _call(self, method: str, *arguments: Any) -> Any:
        return self._host.ask("use", self._frozen, method, arguments)


class RemoteFunction(_Frozen, Function):
    def __call__(self, X: Array) -> Array:
        return self._call("__call__", X)

    def on_grid(self, xs: Array, ys: Array) -> Array:
        return self._call("on_grid", xs, ys)


class RemoteModel(_Frozen, Model):
    COPIED = (
        "X",
        "y",
        "classes",
        "features",
        "units",
        "is_classifier",
        "status",
        "method",
        "gaussians",
        "table",
        "message",
        "params",
    )

    def __init__(self, host: Host, frozen: bytes, known: dict[str, Any]) -> None:
        _Frozen.__init__(self, host, frozen)
        vars(self).update(known)

    @cached_property
    def function(self) -> Function:  # type: ignore[override]
        return self._call("function")

    @property
    def values(self) -> dict[str, Any]:
        return self._call("values")

    def log_density(self, X: ArrayLike) -> Array:
        densities = self._call("log_density", self.checked(X))
        return super().log_density(X) if densities is None else densities

    def facts(self) -> Any:
        return self._call("facts")

    def marks(self) -> Any:
        return self._call("marks") if self.X.shape[1] == 2 else []

    def marks_at(self, point: Array) -> Any:
        return self._call("marks_at", point) if len(point) == 2 else []

    def charts(self) -> Any:
        return self._call("charts")

    def substituted(self) -> str:
        return self._call("substituted")

    def diagram(self) -> Any:
        return self._call("diagram")

    def nodes_at(self, point: Array) -> Any:
        return self._call("nodes_at", point)

    def reading(self, point: Array) -> str:
        return self._call("reading", point)


class RemoteLearner(Learner):
    family = "Your own"
    host: ClassVar[Host]

    def steps_on(self, data: Data) -> Iterator[Step]:
        token, data, taken = next(_RUNS), data.without_previous, 0
        while steps := self.host.ask("steps", token, self.settings(), data, taken):
            yield from steps
            taken += len(steps)

    def tracer(self, data: Data) -> Callable[[int], Trace | None]:
        return partial(self.host.ask, "trace", self.settings(), data.without_previous)


class RemoteKernel(Kernel):
    host: ClassVar[Host]
    _training: tuple[tuple[float, ...], ...] | None = None

    def _call(self, method: str, *arguments: Any) -> Array:
        training = None if self._training is None else np.array(self._training)
        return self.host.ask("kernel", self.settings(), training, method, arguments)

    def resolved(self, data: Data) -> Self:
        if None not in self.settings().values():
            return self
        return self.replace(**self.host.ask("resolved", self.settings(), data.without_previous))

    def __call__(self, U: Array, V: Array) -> Array:
        return self._call("__call__", U, V)

    def diagonal(self, X: Array) -> Array:
        return self._call("diagonal", X)

    def sums(self, X: Array, centres: Array, weights: Array) -> Array:
        return self._call("sums", X, centres, weights)

    def fitted(self, X: Array) -> Kernel:
        """Nothing is known of a new kernel, so it is tried on a sample of the points."""
        kernel, sample = copy.copy(self), X[:: len(X) // 150 + 1]
        kernel._training = tuple(map(tuple, np.vstack([X.min(axis=0), X.max(axis=0)]).tolist()))
        K = kernel(sample, sample)
        if K.shape != (len(sample), len(sample)) or not np.allclose(K, K.T, atol=1e-9 * np.abs(K).max()):
            raise CannotFit(f"{self.file}: a kernel must be symmetric, with k(u, v) = k(v, u).")
        eigenvalues = np.linalg.eigvalsh(K)
        kernel.definite = bool(eigenvalues[0] >= -1e-9 * eigenvalues[-1] and eigenvalues[-1] > 0)
        return kernel
