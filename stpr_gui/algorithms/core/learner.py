"""A learner is an immutable set of parameters and a generator of steps."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeVar

from numpy.typing import ArrayLike

from .data import CannotFit, CountTable, Data, Gaussian
from .model import Model
from .numbers import count
from .parameters import Configurable, Integer
from .progress import checkpoint
from .threads import one_by_one, one_thread
from .tracing import Trace, Tracer

STEPS_WITHOUT_SOLUTION = 200
T = TypeVar("T")


class Step(NamedTuple):
    """One moment of a run."""

    model: Model
    sentence: str = ""  #: what has just happened
    numbers: tuple[float, ...] = ()  #: one for each of the learner's `curves`
    phase: str = ""


@dataclass(frozen=True)
class NoSolution:
    """Yielded before the first step by a method that knows it cannot succeed. It may still run on."""

    reason: str


def step_limit(**options: Any) -> Integer:
    """The declaration of `max_steps`, for an iterative learner."""
    return Integer(
        "Step limit",
        None,
        f"The run stops here. Left automatic, a run that cannot succeed stops after {STEPS_WITHOUT_SOLUTION}.",
        limits=(1, 1_000_000),
        log=True,
        advanced=True,
        **options,
    )


def in_lockstep(runs: Sequence[Iterator[T]]) -> Iterator[list[T]]:
    """Advance several runs together, one per class. A run that has ended keeps its last state."""
    states = [next(run) for run in runs]
    while True:
        yield states
        following = [next(run, state) for run, state in zip(runs, states, strict=True)]
        if all(new is old for new, old in zip(following, states, strict=True)):
            return
        states = following


class Learner(Configurable):
    """Declare parameters as class attributes and write `run`; everything else follows from those."""

    family: ClassVar[str] = "Other"
    summary: ClassVar[str] = ""  #: what it does, in a sentence or two
    formula: ClassVar[str] = ""  #: its objective or its rule, in TeX; a line break starts another
    two_classes_only: ClassVar[bool] = False
    needs_separable_classes: ClassVar[bool] = False
    gives_probabilities: ClassVar[bool] = False  #: whether its models have `predict_proba`

    def run(self, data: Data) -> Iterator[Step | NoSolution]:
        """Yield the starting state, then each step. Automatic values have been resolved."""
        raise NotImplementedError("a Learner must define run(self, data)")

    def check(self, data: Data) -> None:
        """Raise `CannotFit` if the data do not suit the method."""
        data.require_classes(exactly_two=self.title if self.two_classes_only else "")

    def resumes_from(self, other: "Learner") -> bool:
        """Whether a model of `other` is of use as `previous`."""
        return other == self

    @property
    def curves(self) -> tuple[str, ...]:
        """The names of each step's `numbers`. A learner that has some gets a timeline."""
        return ()

    @property
    def default_max_steps(self) -> int:
        """The automatic step limit."""
        return 20_000

    def max_steps_for(self, data: Data) -> int:
        """The same, for a method that lowers it on large data."""
        return self.default_max_steps

    def quick_ranges(self, data: Data) -> dict[str, tuple[float, float]]:
        """By key: the values that take only seconds on these data. Sliders and sweeps keep to them; typing need not."""
        return {}

    @property
    def ignores_units(self) -> bool:
        """Whether shifting or rescaling a feature changes no decision, so that standardising would be idle."""
        return False

    @property
    def reads_gaussians(self) -> bool:
        return False

    @property
    def reads_table(self) -> bool:
        return False

    @property
    def has_charts(self) -> bool:
        return False

    @property
    def reconstructs(self) -> bool:
        """Whether its models have `reconstruct`."""
        return False

    @property
    def classifies(self) -> bool:
        return True

    @property
    def has_surface(self) -> bool:
        """Whether it has scores or a density that can be seen as heights."""
        return True

    @property
    def has_weights(self) -> bool:
        """Whether its models are linear rules that are best seen as points of weight space."""
        return False

    @property
    def has_diagram(self) -> bool:
        return False

    @property
    def algorithm(self) -> Callable[..., Any] | None:
        """The function that is shown running. A comment that starts with ← marks the line of a step, or of a phase."""
        return None

    def tracer(self, data: Data) -> Callable[[int], Trace | None]:
        """step → the algorithm's lines and variables there."""
        learner = self.resolved(data)
        return Tracer(learner.algorithm, lambda: (step for step in learner.run(data) if isinstance(step, Step)))

    def steps(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        gaussians: Iterable[Gaussian] = (),
        table: CountTable | ArrayLike | None = None,
        previous: Model | None = None,
    ) -> Iterator[Step]:
        """The run, one step at a time. `previous` is a fit to similar data, which may speed it up."""
        return one_by_one(self.steps_on(Data.checked(X, y, gaussians if self.reads_gaussians else (), table, previous)))

    @one_thread
    def fit(self, X: ArrayLike | None = None, y: ArrayLike | None = None, **inputs: Any) -> Model:
        """The model at the end of `steps`."""
        return deque(self.steps(X, y, **inputs), maxlen=1)[0].model

    def steps_on(self, data: Data) -> Iterator[Step]:
        """`run`, held to the step limit, with each model's status and parameters filled in."""
        self.check(data)
        learner = self.resolved(data)
        idle = learner.idle_keys(data)
        params = {key: value for key, value in learner.settings().items() if key not in idle}
        run = learner.run(data)
        step, obstacle = _opening(run)
        limit = params.get("max_steps") or (STEPS_WITHOUT_SOLUTION if obstacle else self.max_steps_for(data))
        if "max_steps" in params:
            params["max_steps"] = limit
        for taken in range(limit + 1):
            if not isinstance(step, Step):
                raise TypeError("a learner must yield Steps, after one NoSolution at most")
            following = next(run, None)
            model = step.model
            model.method, model.params = self.title, params
            if obstacle:
                model.status, model.message = "no-solution", obstacle.reason
            elif following is None and model.status == "running":
                model.status = "converged"
            elif following is not None and taken == limit:
                _stop(model, limit)
            yield step
            if following is None:
                return
            step = following
            if taken % 8 == 7 or len(data.X) > 1000:
                checkpoint(f"step {taken + 1:,}")


def _opening(run: Iterator[Step | NoSolution]) -> tuple[Step | NoSolution, NoSolution | None]:
    """The first step, and the reason for failure if that came before it."""
    first = next(run, None)
    if first is None:
        raise TypeError("a learner must yield at least one Step")
    if not isinstance(first, NoSolution):
        return first, None
    second = next(run, None)
    if second is None:
        raise CannotFit(first.reason)
    return second, first


def _stop(model: Model, limit: int) -> None:
    ending = "Stopped" if model.ends_as_planned else "Not converged: stopped"
    model.status = "limit"
    model.message = f"{ending} at the limit of {count(limit, 'step')}. {model.message}".strip()
