"""Anderson's task as a learner: where its Gaussians come from, which solver runs, and what is drawn.

`task.py` states the task, and `solvers.py` has the algorithms.
"""

from collections import deque
from collections.abc import Callable, Iterator
from statistics import NormalDist
from typing import Any

import numpy as np

from ..core.data import CannotFit, Data, Gaussian
from ..core.learner import NoSolution, Step, step_limit
from ..core.marks import Dots, Ellipse, Mark, Role
from ..core.numbers import Array, number, percent
from ..core.parameters import Choice, Integer, Real, Seed
from ..gaussians.bayes import class_gaussians, estimates_a_class, gaussian_source
from ..gaussians.em import EM
from ..linear.rule import LinearLearner, LinearRule
from ..linear.separability import shortest_solution
from ..mappings.mappings import MappedData
from . import solvers
from .exact import exact, optimality_residual
from .task import Task, error_at

_ALGORITHMS: dict[str, Callable[..., Any]] = {
    "exact": exact,
    "original": solvers.original,
    "schlesinger": solvers.schlesinger,
    "epsilon": solvers.epsilon_solution,
    "gradient": solvers.generalized_gradient,
}


class Anderson(LinearLearner):
    """Maximise minⱼ yⱼ(w·μⱼ + b)/√(wᵀΣⱼw) (Anderson and Bahadur, 1962; Schlesinger and Hlaváč, 2002)."""

    id, title, family = "anderson", "Anderson's task", "Linear, from Gaussians"
    short_title = "Anderson"
    two_classes_only = True
    summary = (
        "Describes each class by Gaussians and finds the line whose worst error is least: "
        "their ellipses grow together until the line only just fits between them."
    )
    formula = r"\max\ r = \min_j \frac{y_j\,(w \cdot \mu_j + b)}{\sqrt{w^T \Sigma_j w}}"
    invariant = True

    solver = Choice(
        "Solver",
        {
            "exact": "Exact",
            "original": "Original task, stepped",
            "schlesinger": "Schlesinger's algorithm",
            "epsilon": "ε-solution",
            "gradient": "Generalized gradient",
        },
        "The original task has one Gaussian per class; the others take any number.",
        phrases={"original": "original task", "schlesinger": "Schlesinger's algorithm"},
    )
    epsilon = Real(
        "Error ε",
        0.2,
        "Find any rule whose worst error is below this.",
        limits=(1e-12, 0.4999),
        slider=(0.001, 0.49),
        log=True,
        when=lambda anderson: anderson.solver == "epsilon",
    )
    mixture = Integer(
        "Per class",
        1,
        "How many Gaussians describe a class that has none drawn; more than one are found by EM.",
        limits=(1, 10),
        in_effect=estimates_a_class,
        when=lambda anderson: anderson.solver != "original",
    )
    seed = Seed(
        "Random start",
        "The start of EM.",
        when=lambda anderson: anderson.mixture > 1 and anderson.solver != "original",
        in_effect=estimates_a_class,
        advanced=True,
    )
    source = gaussian_source()
    tolerance = Real(
        "Tolerance",
        1e-3,
        "The run stops when r is this near, relatively, to the exact solver's.",
        limits=(1e-9, 0.1),
        log=True,
        when=lambda anderson: anderson.solver in ("schlesinger", "gradient"),
        advanced=True,
    )
    max_steps = step_limit(when=lambda anderson: anderson.solver != "exact")

    @property
    def algorithm(self) -> Callable[..., Any]:
        return _ALGORITHMS[self.solver]

    @property
    def curves(self) -> tuple[str, ...]:
        return () if self.solver == "exact" else ("radius r",)

    @property
    def default_max_steps(self) -> int:
        return 500 if self.solver in ("schlesinger", "gradient") else 5_000

    @property
    def reads_gaussians(self) -> bool:
        return self.source == "auto"

    def learn(self, data: MappedData) -> Iterator[Step | NoSolution]:
        gaussians, note = self._gaussians(data)
        given = Task.of(gaussians)
        task, back = given.whitened()
        if self.solver == "original" and len(gaussians) > 2:
            raise CannotFit(
                "The original task takes one Gaussian per class; erase the others or choose another solver."
            )

        start = shortest_solution(task.Z) if np.abs(task.means).max() > 1e-7 else None
        optimum = None if start is None else exact(task, start)
        best_r = 0.0 if optimum is None else task.radii(optimum).min()
        goal = NormalDist().inv_cdf(1 - self.epsilon) if self.solver == "epsilon" else None
        yield from self._obstacles(best_r if optimum is not None else None, goal)

        before = None
        for v, sentence in self._solve(task, start, optimum, goal):
            r = float(task.radii(v).min())
            rule = AndersonRule(data, given, back @ v, r, before, goal)
            rule.message = rule.message or note
            if v is optimum and optimality_residual(task, v) > 1e-4:
                rule.status = "limit"
                rule.message = "Not converged: these Gaussians are too flat for the optimum to be certified."
            yield Step(rule, f"{sentence}: r = {number(r, 6)}, worst error {percent(error_at(r))}.", (r,))
            if self.solver in ("schlesinger", "gradient") and r >= (1 - self.tolerance) * best_r > 0:
                return
            before = rule.v

    def _obstacles(self, best_r: float | None, goal: float | None) -> Iterator[NoSolution]:
        if best_r is None:
            yield NoSolution(
                "No solution: no line separates the means of the two classes, so no rule has a worst error below 50 %."
            )
        elif goal is not None and goal >= best_r:
            least = percent(error_at(best_r))
            yield NoSolution(
                f"No solution: no rule errs less than {percent(self.epsilon)}; the least possible is {least}."
            )

    def _solve(
        self, task: Task, start: Array | None, optimum: Array | None, goal: float | None
    ) -> Iterator[tuple[Array, str]]:
        if goal is not None:
            run = solvers.epsilon_solution(task, goal)
        elif self.solver == "gradient":
            run = solvers.generalized_gradient(task)
        elif start is None or optimum is None:
            return iter([(task.Z.mean(axis=0), "The average of the signed means is as good a guess as any")])
        elif self.solver == "exact":
            return iter([(optimum, "The ellipses cannot grow further")])
        else:
            run = solvers.original(task) if self.solver == "original" else solvers.schlesinger(task, start)
        return ((v, _in_words(self.solver, numbers)) for v, numbers in run)

    def _gaussians(self, data: Data) -> tuple[list[Gaussian], str]:
        groups, note = class_gaussians(data)
        if self.mixture > 1 and self.solver != "original":
            em = EM(components=self.mixture, seed=self.seed, tolerance=1e-5)
            for k in {0, 1} - {gaussian.label for gaussian in data.gaussians}:
                mixture = deque(em.iterate(data.points_of(k), data.scaling, []), maxlen=1)[0].mixture
                groups[k] = [Gaussian(*moments, k) for moments in zip(mixture.means, mixture.covariances, strict=True)]
        return groups[0] + groups[1], note


def _in_words(solver: str, numbers: tuple[float, ...]) -> str:
    match solver, numbers:
        case "original", (t,):
            return f"The covariances are mixed with t = {number(t, 6)}"
        case "schlesinger", (k,):
            return f"Turn {number(100 * k)} % of the way to a line that separates the contact points"
        case "epsilon", (j,):
            return f"The ellipse of Gaussian {j + 1} crosses the line, which gives way"
        case "gradient", (j, r):
            return f"A step away from Gaussian {j + 1} gives r = {number(r, 4)}; the best rule so far"
        case "schlesinger", _:
            return "Start with a line that separates the means"
        case "epsilon", _:
            return "Start by bisecting the classes' average means"
    return "Start from the average of the signed means"


class AndersonRule(LinearRule):
    converges_smoothly = True

    def __init__(
        self, data: MappedData, task: Task, v: Array, r: float, before: Array | None, goal: float | None
    ) -> None:
        super().__init__(data, v / (np.linalg.norm(v[:-1]) or 1), before=before)
        self.task, self.r, self.goal = task, r, goal

    @property
    def values(self) -> dict[str, Any]:
        own = {
            "r": self.r,
            "error": error_at(self.r),
            "means": self.task.means,
            "covariances": self.task.covariances,
        }
        return super().values | own

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Radius r", number(self.r, 6)
        yield "Worst error Φ(−r)", percent(error_at(self.r))
        yield from super().facts()

    def geometry(self) -> Iterator[Mark]:
        task = self.task
        for mean, covariance, k in zip(task.means, task.covariances, (task.y > 0).astype(int).tolist(), strict=True):
            yield Dots(mean[None], of_class=k, name="mean")
            if self.r > 0:
                yield Ellipse(mean, covariance, self.r, of_class=k, name="ellipse of radius r")
            if self.goal is not None:
                yield Ellipse(mean, covariance, self.goal, role=Role.GUIDE, of_class=k, name="radius that ε needs")
            elif self.r <= 0:
                yield Ellipse(mean, covariance, 1, role=Role.GUIDE, of_class=k, name="1σ ellipse")
        if self.r > 0:
            touching = task.radii(self.v) <= self.r * (1 + 1e-4)
            yield Dots(task.contacts(self.v, self.r)[touching], role=Role.FOCUS, name="contact point")
