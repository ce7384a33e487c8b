"""The table of the learners on show, and the experiment of Franc and Hlaváč's paper."""

from dataclasses import replace
from functools import cache

import numpy as np

from ..algorithms import SVM, Anderson
from .datasets import ripley
from .outcome import Fit, Outcome
from .reports import describe, ending_in_words
from .scene import Scene, Shown

#: The rows of the paper's Table 1, with their published training and test errors in per cent.
#: The paper gives neither σ; these are the round values that reproduce its errors.
PUBLISHED = {
    SVM(kernel="linear", C=100): (15, 10),
    Anderson(): (16, 12),
    SVM(kernel="quadratic", C=100): (16, 10),
    Anderson(mapping="quadratic"): (15, 9),
    SVM(kernel="rbf", sigma=1, C=100): (12, 10),
    Anderson(mapping="kernel-pca", sigma=0.4, components=10): (12, 10),
}


@cache
def paper_scene() -> Scene:
    """Figure 1: three panels, each with the SVM solid and Anderson's rule dashed."""
    shown = tuple(Shown(learner, panel=i // 2) for i, learner in enumerate(PUBLISHED))
    hidden = Scene.hidden | {"regions", "errors", "margins", "rings", "geometry"}
    return replace(ripley(), title="The paper's experiment", shown=shown, hidden=hidden)


def _has_ripleys_data(scene: Scene) -> bool:
    pairs = zip((scene.points, scene.test), (paper_scene().points, paper_scene().test), strict=True)
    return scene.preparation == paper_scene().preparation and all(
        np.array_equal(a.X, b.X) and np.array_equal(a.labels, b.labels) for a, b in pairs
    )


def _state(fit: Fit) -> str:
    if fit.is_withheld:
        return ""
    if fit.model is None:
        return " (no fit)"
    if fit.model.status == "running":
        return f" (step {fit.index})"
    return f" ({ending_in_words(fit.model)})" if fit.in_trouble else ""


def _figure(error: float | None, fit: Fit) -> str:
    if error is None:
        return "?" if fit.is_withheld else "–"
    return f"{100 * error:.1f}"


def comparison(outcome: Outcome, validated: list[float | None] | None = None) -> list[list[str]]:
    """A header, and a row for each learner. The paper's own learners, on its data, get its figures too.

    Cross-validated errors, if they are given, take the place of the test errors.
    """
    scene, fits = outcome.scene, outcome.fits
    columns = {
        "Learner": [describe(fit) + _state(fit) for fit in fits],
        "Training error (%)": [_figure(fit.train.error, fit) for fit in fits],
    }
    if validated:
        columns["Cross-validated error (%)"] = list(map(_figure, validated, fits))
    else:
        columns["Test error (%)"] = [_figure(fit.test.error, fit) for fit in fits]
    if not scene.is_asking and all(fit.learner in PUBLISHED for fit in fits) and _has_ripleys_data(scene):
        columns["Published training (%)"] = [str(PUBLISHED[fit.learner][0]) for fit in fits]
        columns["Published test (%)"] = [str(PUBLISHED[fit.learner][1]) for fit in fits]
    columns["Fit time (ms)"] = [f"{1000 * fit.run.seconds:.1f}" if fit.run else "–" for fit in fits]
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]
