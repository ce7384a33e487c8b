"""Fits a scene's learners. Only what an edit has changed is computed again."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ..algorithms import CannotFit, Function, Learner, Model
from ..algorithms.core.numbers import Array
from ..algorithms.core.progress import announce
from ..algorithms.core.threads import one_thread
from ..algorithms.local.guess import Guess
from .checking import verdict
from .inputs import Inputs, fit_inputs, inputs_for, under_costs
from .outcome import Fit, Outcome, Score, Truth
from .points import Points
from .run import Run
from .scene import Costs, Scene
from .slices import Slice

T = TypeVar("T")
MAX_IMPORT_SECONDS = 1.0
MAX_CURVE_POINTS = 5_000


def _as_asked(outcome: Outcome) -> Outcome:
    """Without whatever would give the answer away. Every part of the screen shows only an outcome, so none can."""
    withheld = outcome.scene.withheld

    def hidden(fit: Fit) -> Fit:
        if isinstance(fit.learner, Guess) or fit.model is None:
            return fit
        if withheld == "boundary":
            return Fit(fit.learner, is_withheld=True)
        fit = replace(fit, run=None, facts=(), errors={}, is_withheld=True)
        return fit if withheld == "step" else replace(fit, train=Score(), test=Score(), charts=())

    return Outcome(outcome.scene, tuple(map(hidden, outcome.fits)), () if withheld == "boundary" else outcome.earlier)


def _is_zero(model: Model) -> bool:
    """As the Perceptron's rule is before its first step."""
    return model.is_classifier and len(model.X) > 0 and not model.function(model.X[:: len(model.X) // 50 + 1]).any()


class Evaluator:
    """Remembers the last scene's results, and nothing older."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._used: set[Hashable] = set()
        self._last: Outcome | None = None
        self._warmed_up: set[str] = set()
        self._subject: Hashable = None

    @one_thread
    def __call__(self, scene: Scene, subject: Hashable = None) -> Outcome:
        """`subject` names the document and the slide. Within one, a fit may restart from the last."""
        if scene.is_asking and scene.withheld == "costs":
            return replace(self(replace(scene.answered(), costs=Costs()), subject), scene=scene)
        if subject != self._subject:
            self._subject, self._last = subject, None
        self._used = set()
        fits = tuple(self._fit(scene, i) for i in range(len(scene.shown)))
        earlier = tuple(self._earlier(scene))
        truth = self._truth(scene) if scene.shows("truth") else None
        own, reference = fits[scene.active].run, None if scene.reference is None else fits[scene.reference].run
        checked = self._once((own, reference), lambda: verdict(own, reference)) if own and reference else None
        self._results = {key: self._results[key] for key in self._used}
        self._last = Outcome(scene, fits, earlier, truth, checked)
        return _as_asked(self._last) if scene.is_asking else self._last

    def fork(self) -> Evaluator:
        """One that knows the same results, for another thread."""
        other = Evaluator()
        other._results, other._last = dict(self._results), self._last
        other._warmed_up = self._warmed_up
        return other

    def _once(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._results:
            self._results[key] = compute()
        self._used.add(key)
        return self._results[key]

    def _run(self, scene: Scene, learner: Learner, points: Points, previous: Model | None) -> tuple[Run | str, Inputs]:
        """The run, or the reason why there is none."""

        def compute() -> tuple[Run | str, Inputs]:
            inputs = inputs_for(learner, scene, points, previous)
            try:
                run = Run(learner, inputs.data)
                if len(scene.shown) > 1 and learner.id not in self._warmed_up and run.seconds < MAX_IMPORT_SECONDS:
                    self._warmed_up.add(learner.id)  # fit times are on show, and the first may include an import
                    run = Run(learner, inputs.data)
            except CannotFit as refusal:
                return str(refusal), inputs
            return run, inputs

        return self._once(fit_inputs(scene, learner, points), compute)

    def _truth(self, scene: Scene) -> Truth | None:
        priors = tuple(map(scene.prior, scene.known_classes))
        return self._once((scene.truth, scene.costs, priors, scene.preparation), lambda: Truth.of(scene))

    def _earlier(self, scene: Scene) -> Iterator[Function]:
        for points in scene.earlier:
            run, inputs = self._run(scene, scene.learner, points, None)
            if isinstance(run, Run) and run.last.model.is_classifier:
                model = under_costs(run.last.model, scene, inputs.slots)
                yield Slice(model, inputs.transform, scene.plane, inputs.slots).function

    def _previous(self, scene: Scene, i: int) -> Model | None:
        """The same method's last result, from which it may restart."""
        if self._last is None or i >= len(self._last.fits):
            return None
        run = self._last.fits[i].run
        return run.last.model if run and scene.shown[i].learner.resumes_from(run.learner) else None

    def _fit(self, scene: Scene, i: int) -> Fit:
        learner = scene.shown[i].learner
        if len(scene.shown) > 1:
            announce(learner.title)
        run, inputs = self._run(scene, learner, scene.points, self._previous(scene, i))
        if isinstance(run, str):
            return Fit(learner, refusal=run)
        step = scene.step if scene.step is not None and i in (scene.active, scene.reference) else scene.shown[i].step
        index = run.last_index if step is None else min(step, run.last_index)
        costs = scene.costs if scene.costs.for_learners else None
        fit = self._once((run, index, scene.test, costs), lambda: _fit_at(index, run, inputs, scene))
        model, plane = fit.model, scene.plane
        if model is None:
            return fit
        errors = self._once((run, scene.test), lambda: _errors_along(run, inputs, scene))
        return self._once(
            (fit, plane), lambda: replace(fit, slice=Slice(model, fit.transform, plane, fit.slots), errors=errors)
        )


def _errors_along(run: Run, inputs: Inputs, scene: Scene) -> dict[str, Array]:
    """Of very many points, a sample stands for them."""
    curves = {}
    for name, points in ("training error", scene.points), ("test error", scene.test):
        is_sampled = len(points) > MAX_CURVE_POINTS
        rows = np.random.default_rng(0).permutation(len(points))[:MAX_CURVE_POINTS] if is_sampled else slice(None)
        history = run.last.model.history(inputs.transform(points.X[rows])) if run.last_index and len(points) else None
        if history is not None:
            steps, winners = history
            curves[name] = np.column_stack([steps, (inputs.slots[winners] != points.labels[rows]).mean(axis=1)])
    return curves


def _fit_at(index: int, run: Run, inputs: Inputs, scene: Scene) -> Fit:
    try:
        step = run[index]
        is_blank = index < run.last_index and _is_zero(step.model)
        model = step.model if is_blank else under_costs(step.model, scene, inputs.slots)

        def score(X: Array, points: Points) -> Score:
            return Score(len(X)) if is_blank else Score.of(model, inputs.slots, X, points.labels)

        return Fit(
            run.learner,
            run=run,
            index=index,
            step=step._replace(model=model),
            slots=inputs.slots,
            train=score(run.data.X, scene.points),
            test=score(inputs.transform(scene.test.X), scene.test),
            facts=list(model.facts()),
            charts=list(model.charts()),
            transform=inputs.transform,
            has_rule=model.is_classifier and not is_blank,
        )
    except CannotFit as refusal:
        return Fit(run.learner, refusal=str(refusal))


def evaluate(scene: Scene) -> Outcome:
    """A fresh fit."""
    return Evaluator()(scene)
