"""The soft-margin support vector machine (Cortes and Vapnik, 1995).

    minimise  ‖w‖²/2 + C Σξᵢ   subject to  yᵢ(w·φ(xᵢ) + b) ≥ 1 − ξᵢ  and  ξᵢ ≥ 0

All three solvers find the same optimum, through the dual problem of `dual.py`. The algorithm to read is in `smo.py`;
`full_qp.py` hands the problem to a library, and `fast/` holds the default solver.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from ..core.data import CannotFit, Data
from ..core.distances import MANY_FEATURES
from ..core.learner import Learner, NoSolution, Step, step_limit
from ..core.model import Model
from ..core.numbers import Array, number, round_number
from ..core.parameters import Choice, Real
from ..kernels import Kernel, LinearKernel, kernel_choice
from ..kernels.eigen_space import EigenSpace
from ..kernels.polynomial import PowerKernel
from ..kernels.rbf import RBFKernel, typical_distance
from ..kernels.spaces import FeatureSpace, MonomialSpace, indefinite_note
from ..linear.rule import NO_LINE_HELPS
from ..linear.separability import separable
from . import full_qp, smo
from .dual import Solution
from .fast.gram import Gram
from .fast.interior_point import solve_with_features
from .fast.solver import solve_with_kernel
from .fast.working_sets import rounding_error
from .machine import Dichotomy, Machine

#: A hard margin is a soft one with C this many times the kernel's own unit, as long as no α reaches C.
HARD_MARGIN = 1e11


def _feature_variance(kernel: Kernel, X: Array) -> float:
    """The points' mean squared distance from their mean, in feature space; estimated from at most 64."""
    sample = X[:: math.ceil(len(X) / 64)]
    space = MonomialSpace.of(kernel, sample)
    if space:
        return float(np.square(space.features).sum(axis=1).mean()) or 1.0
    K = kernel(sample, sample)
    return max(abs(float(np.diag(K).mean() - K.mean())), 1e-6 * float(np.abs(K).max())) or 1.0


def _moderate_C(svm: "SVM", data: Data) -> float:
    typical = data.without_outliers
    kernel, X = svm.kernel.fitted(data.X), typical.X
    if isinstance(kernel, PowerKernel):  # C must be large enough for the narrowest coordinate to count
        spread = typical.scaling.spread
        X = X * np.minimum(1, 2 * spread.min() / spread)
    variance = _feature_variance(kernel, X)
    return 10.0 ** min(round(math.log10(8 / max(variance, 1e-200))), 90)


class SVM(Learner):
    """Minimise ‖w‖²/2 + C Σξᵢ subject to yᵢ(w·φ(xᵢ) + b) ≥ 1 − ξᵢ and ξᵢ ≥ 0 (Cortes and Vapnik, 1995)."""

    id, title, family = "svm", "Support vector machine", "Kernel machines"
    short_title = "SVM"
    summary = (
        "Finds the widest margin between the classes. Points inside it, or on the wrong side, "
        "cost C each per unit of slack."
    )
    formula = (
        r"\min\ \frac{1}{2}\|w\|^2 + C \sum_i \xi_i"
        "\n"
        r"y_i\,(w \cdot \phi(x_i) + b) \geq 1 - \xi_i,\quad \xi_i \geq 0"
    )

    kernel = kernel_choice()
    C = Real(
        "Penalty C",
        None,
        "The cost of slack. Type inf for a hard margin. Automatic: a power of ten that suits the kernel's scale.",
        limits=(1e-100, math.inf),
        slider=(1e-3, 1e5),
        log=True,
        relative=True,
        auto=_moderate_C,
    )
    solver = Choice(
        "Solver",
        {"auto": "Fast and exact", "smo": "SMO, step by step", "quadprog": "quadprog (dense QP)"},
        f"SMO takes up to {smo.MAX_POINTS:,} points, and quadprog up to {full_qp.MAX_POINTS}.",
        phrases={"smo": "SMO", "quadprog": "quadprog"},
    )
    multiclass = Choice(
        "3+ classes",
        {"one-against-all": "One against all", "one-against-one": "One against one"},
        "How two-class machines are combined.",
        in_effect=lambda svm, data: len(data.classes) > 2,
        advanced=True,
    )
    tolerance = Real(
        "Tolerance",
        1e-4,
        "SMO stops when no pair of points violates the optimality conditions by more.",
        limits=(1e-10, 1),
        log=True,
        when=lambda svm: svm.solver == "smo",
        advanced=True,
    )
    max_steps = step_limit(when=lambda svm: svm.solver != "quadprog")

    @property
    def algorithm(self) -> Callable[..., Any]:
        return smo.smo

    @property
    def curves(self) -> tuple[str, ...]:
        return ("dual objective",) if self.solver == "smo" else ()

    @property
    def default_max_steps(self) -> int:
        return 100_000 if self.solver == "smo" else 2_000

    @property
    def has_weights(self) -> bool:
        return isinstance(self.kernel, LinearKernel)

    def quick_ranges(self, data: Data) -> dict[str, tuple[float, float]]:
        """Measured on overlapping classes in the plane, for about five seconds."""
        n = len(data.X)
        if n < 2_000 or not isinstance(self.kernel, RBFKernel):
            return {}
        # Among many features, a narrower kernel makes nearly every point a support vector.
        share = 0.4 if data.X.shape[1] >= MANY_FEATURES else 0.03 * (n / 1_500) ** 0.5
        narrowest = round_number(share * typical_distance(data))
        return {"sigma": (narrowest, math.inf), "C": (0, round_number(1e6 * (5_000 / n) ** 1.5))}

    def resumes_from(self, other: Learner) -> bool:
        return isinstance(other, SVM) and other.multiclass == self.multiclass

    def check(self, data: Data) -> None:
        data.require_classes()
        if self.solver != "auto":
            data.require_points((smo if self.solver == "smo" else full_qp).MAX_POINTS, f"The {self.solver} solver")

    def run(self, data: Data) -> Iterator[Step | NoSolution]:
        kernel = self.kernel.fitted(data.X)
        space = _explicit_features(kernel, data.X)
        inner, X = (LinearKernel(), space.features) if space else (kernel, data.X)
        tasks = list(self._dichotomies(data))

        hard = math.isinf(self.C)
        if hard and space and not all(separable(X[task.members], task.y) for task in tasks):
            yield NoSolution("No hard margin exists: this kernel cannot separate the classes. Give C a finite value.")
        C = _hard_C(kernel, X, space) if hard else self.C

        gram = Gram.of(kernel, X) if self.solver == "auto" and not space else Gram(inner, X)
        runs = [
            self._solve(gram.among(task.members), task.y, C, data.previous, bool(space), k)
            for k, task in enumerate(tasks)
        ]
        solutions = [next(run) for run in runs]

        def step(sentence: str, pair: Array | tuple[()] = ()) -> Step:
            final, is_solved = tuple(solutions), all(solution.converged for solution in solutions)
            if is_solved and space:
                final = tuple(_without_noise(s, X[task.members], task.y) for s, task in zip(final, tasks, strict=True))
            model = Machine(data, kernel, space, tasks, final, list(pair))
            model.message = "" if kernel.definite else indefinite_note(X.shape[1])
            if is_solved:
                self._judge(model, inner.diagonal(X), hard)
            return Step(model, sentence, (sum(solution.dual_objective for solution in solutions),))

        yield step("Start with every weight α at zero." if self.solver == "smo" else "A first solution.")
        for k, (task, run) in enumerate(zip(tasks, runs, strict=True)):
            for solution in run:
                solutions[k] = solution
                pair = task.members[list(solution.pair)]
                yield step(_step_in_words(solution, pair), pair)
            if not solutions[k].converged:
                raise CannotFit(
                    "These settings are beyond floating-point precision on these data; "
                    "lower C or the degree, or rescale the data."
                )

    def _dichotomies(self, data: Data) -> Iterator[Dichotomy]:
        classes = range(len(data.classes))
        if len(classes) == 2 or self.multiclass == "one-against-one":
            for first, second in combinations(classes, 2):
                members = np.flatnonzero((data.y == first) | (data.y == second))
                yield Dichotomy(members, np.where(data.y[members] == second, 1.0, -1.0), second, first)
        else:
            for k in classes:
                yield Dichotomy(np.arange(len(data.y)), np.where(data.y == k, 1.0, -1.0), k)

    def _solve(
        self, gram: Gram, y: Array, C: float, previous: Model | None, has_features: bool, k: int
    ) -> Iterator[Solution]:
        if self.solver == "smo":
            yield from smo.smo(gram.kernel, gram.X, y, C, self.tolerance)
        elif self.solver == "quadprog":
            yield full_qp.solve_full_qp(gram.kernel(gram.X, gram.X), y, C)
        elif has_features:  # never a restart: here α is often not unique, and would depend on the edits
            yield solve_with_features(gram.X, y, C)
        else:
            yield from solve_with_kernel(gram, y, C, previous, k)

    def _judge(self, model: Machine, diagonal: Array, hard: bool) -> None:
        """A solver's optimum may still not be the answer that was asked for."""
        if isinstance(model.kernel, LinearKernel) and not any(solution.norm_squared for solution in model.solutions):
            model.message = f"{NO_LINE_HELPS} Try another kernel."
        for task, solution in zip(model.dichotomies, model.solutions, strict=True):
            if hard and (solution.alpha == solution.C).any():
                model.status = "no-solution"
                model.message = "No hard margin exists within floating-point precision. Give C a finite value."
            elif solution.w is None and rounding_error(solution.alpha, diagonal[task.members]) > 0.01:
                raise CannotFit(f"C = {number(self.C)} is beyond floating-point precision on these data; lower it.")


def _explicit_features(kernel: Kernel, X: Array) -> FeatureSpace | None:
    """Those of a polynomial kernel, if they are few; or the positive part of an indefinite kernel."""
    if kernel.definite:
        return MonomialSpace.of(kernel, X)
    space = EigenSpace.of(kernel, X)
    if not space.features.shape[1]:
        raise CannotFit("This kernel has no positive component on these points; change it or its parameters.")
    return space


def _hard_C(kernel: Kernel, X: Array, space: FeatureSpace | None) -> float:
    """The margin may lie along the narrowest explicit feature."""
    narrowest = min(filter(None, X.var(axis=0)), default=1.0) if space else _feature_variance(kernel, X)
    return HARD_MARGIN / float(narrowest)


def _step_in_words(solution: Solution, pair: Array) -> str:
    if not solution.pair:
        return "The points near the margin are solved exactly."
    i, j = pair + 1
    a, b = solution.alpha[list(solution.pair)]
    return f"Points {i} and {j} trade weight: their α become {number(a)} and {number(b)}."


def _without_noise(solution: Solution, features: Array, y: Array) -> Solution:
    """If the support vectors cancel, as in the XOR table, w is zero. Its rounding error must not draw a boundary."""
    if np.ptp(solution.margins * y) > 1e-5:
        return solution
    w = (solution.alpha * y) @ features
    if (np.abs(w) > 1e-6 * solution.alpha @ np.abs(features)).any():  # it is small only because C is
        return solution
    b = round(solution.b, 5) + 0.0
    return replace(solution, w=0 * w, b=b, margins=y * b, norm_squared=0.0)
