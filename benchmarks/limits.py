"""The caller's threads, long sweeps, and the ends of every slider."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from stpr_gui.algorithms import BUILT_IN, SVM, CannotFit, Learner
from stpr_gui.algorithms.core.progress import Cancelled, watched_by
from stpr_gui.picture.sheet import sheet_of
from stpr_gui.picture.themes import LIGHT
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.learner_edits import with_learner
from stpr_gui.scene.scene import Scene, Study
from stpr_gui.scene.studies import Sweep, examine, slider_range, sweepable

from .features import problem
from .harness import line, median_ms, ratio, sample, scene_for, table

PATIENCE = 12


def threads(sizes: list[int], seed: int) -> None:
    problems = [sample("moons", 2_000, seed), sample("ripley", 20_000, seed), problem(2_000, 64, seed)[:2]]
    table("Fit and predict: the default threads' time over one thread's", "Learner", "2,000", "20,000", "2,000 × 64")

    def cell(learner: Learner, X: np.ndarray, y: np.ndarray) -> str:
        times = []
        with suppress(CannotFit):
            for limit in None, 1, None, 1:
                with threadpool_limits(limit):
                    times.append(median_ms(lambda: learner.fit(X, y).predict(X), 0.1))
        return f"{min(times[::2]) / min(times[1::2]):.2f}" if times else "–"

    for id, kind in BUILT_IN.items():
        line(f"`{id}`", *(cell(kind(), *data) for data in problems))


def sweep(sizes: list[int], seed: int) -> None:
    from sklearn.model_selection import GridSearchCV
    from sklearn.svm import SVC

    table(
        "Sweeping an SVM's σ, five folds (ms)", "Points", "Values", "STPR", "GridSearchCV", "Ratio", "Largest gap (%)"
    )
    for n in sizes:
        scene = replace(scene_for(SVM(C=10), "ripley", n, seed), study=Study("sweep"))
        started = time.perf_counter()
        found = examine(evaluate(scene))
        ours = 1000 * (time.perf_counter() - started)
        assert isinstance(found, Sweep)
        search = GridSearchCV(SVC(C=10), {"gamma": 0.5 / np.square(found.values[0])}, refit=False)
        theirs = median_ms(partial(search.fit, scene.points.X, scene.points.labels), 0)
        gap = np.abs(1 - search.cv_results_["mean_test_score"] - found.losses["cv"]).max()
        line(n, len(found.values[0]), ours, theirs, ratio(theirs, ours), 100 * float(gap))


def _seconds_to_a_picture(scene: Scene) -> tuple[float, str]:
    started = time.perf_counter()

    def give_up(*_: object) -> None:
        if time.perf_counter() > started + PATIENCE:
            raise Cancelled

    refusal = "given up"
    with suppress(Cancelled), watched_by(give_up):
        outcome = evaluate(scene)
        sheet_of(outcome).plots[0](LIGHT, 450, 300)
        refusal = outcome.active.refusal
    return time.perf_counter() - started, refusal


def ends(sizes: list[int], seed: int, only: str = "") -> None:
    table("Sliders' ends that take over 3 s, or are refused", "Learner", "Points", "Setting", "Seconds", "")
    for n in 20_000, 200_000:
        base = scene_for(SVM(), "ripley", n, seed)
        for id in (id for id in BUILT_IN if id.startswith(only)):
            learner = BUILT_IN[id]()
            automatic = evaluate(with_learner(base, learner)).active.automatic
            for parameter in (parameter for parameter in sweepable(learner) if parameter.key != "max_steps"):
                for value in slider_range(parameter, automatic):
                    seconds, refusal = _seconds_to_a_picture(
                        with_learner(base, learner.replace(**{parameter.key: value}))
                    )
                    if seconds > 3 or refusal:
                        line(f"`{id}`", n, f"{parameter.key}={value:g}", seconds, refusal[:70])
