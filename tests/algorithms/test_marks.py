"""The contract's part on what is drawn: every mark of every learner satisfies its equation, and is painted there."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stpr_gui.algorithms import CannotFit, make_learner, marks
from stpr_gui.picture.contours import Tracer
from stpr_gui.picture.marks import MarkPainter
from stpr_gui.picture.primitives import Viewport
from stpr_gui.picture.themes import LIGHT
from stpr_gui.scene.points import Points
from stpr_gui.scene.view import View
from tests.algorithms.equations import EQUATIONS, close, equation_of, mahalanobis, same_points
from tests.samples import clouds, ratings, seeds, separated, short_name, variants

LEARNERS = [
    *variants(),
    make_learner("kozinec", epsilon=0.01),
    make_learner("polynomial", show=2),
    make_learner("kernel-pca", show=3),
    make_learner("svm", kernel="linear", solver="smo"),
]
DATA = [clouds(0, 40), separated(1, 30), clouds(1, 45, classes=3, distance=3)]


def moments(learner):
    """The first steps and the last of its run on each set of data: a model, with the one before it."""
    learner = learner.replace(max_steps=60) if "max_steps" in learner.settings() else learner
    for X, y in DATA:
        try:
            models = [step.model for step in learner.steps(X, y)]
        except CannotFit:
            assert y.max() == 2
            continue
        pairs = list(zip(models, [None, *models], strict=False))
        yield from pairs[:4] + pairs[4:][-1:]


@pytest.mark.parametrize("learner", LEARNERS, ids=short_name)
def test_every_mark_satisfies_its_equation(learner):
    for model, before in moments(learner):
        for mark in model.marks():
            equation_of(mark)(mark, model, before)


def test_no_equation_is_without_its_mark():
    used = {equation_of(mark) for learner in LEARNERS for model, _ in moments(learner) for mark in model.marks()}
    assert [key for key, check in EQUATIONS.items() if check not in used] == []


def vertices(primitive):
    return primitive.line[np.isfinite(primitive.line[:, 0])]


@pytest.mark.parametrize(
    "learner", [each for each in LEARNERS if each.settings().get("kernel") in (None, "rbf", "linear")], ids=short_name
)
def test_every_mark_is_painted_where_it_says(learner):
    viewport = Viewport.of(View(-6, 6, -7, 7, equal=False), 900, 700)
    for model, _ in list(moments(learner))[1:5] or moments(learner):
        tracer = Tracer(viewport, 3, model.X)
        painter = MarkPainter(viewport, LIGHT, np.arange(3), Points(model.X, model.y), tracer)
        for mark in model.marks():
            primitives = list(painter.paint(mark))
            if isinstance(mark, marks.Level) and len(line := vertices(primitives[0])):
                heights = mark.function(line)[:, mark.output]
                step = np.abs(mark.function(line + 1 / viewport.scale)[:, mark.output] - heights)
                assert np.abs(heights[:, None] - mark.values).min(axis=1).mean() <= step.mean() / 2
            elif isinstance(mark, marks.Ellipse):
                close(mahalanobis(vertices(primitives[0]), mark.centre, mark.covariance), mark.radius)
            elif isinstance(mark, marks.Rings | marks.Dots):
                same_points(primitives[0].xy, mark.points[viewport.view.contains(mark.points)])
            elif isinstance(mark, marks.Arrow):
                close([primitives[0].line[0], primitives[1].outline[0]], [mark.start, mark.end])
            elif isinstance(mark, marks.Path):
                close(vertices(primitives[0]), mark.points)


@given(seeds, st.integers(1, 9), st.sampled_from([clouds, ratings]))
def test_the_circle_of_nearest_neighbours_passes_through_the_kth_and_holds_the_voters(seed, k, sample):
    X, y = sample(seed)
    model, point = make_learner("knn", k=k).fit(X, y), X[:2].mean(axis=0)
    circle, spokes, rings = model.marks_at(point)
    distances = np.linalg.norm(X - point, axis=1)
    is_voter = distances <= np.sort(distances)[k - 1] + 1e-12
    close([*circle.centre, *circle.covariance.flat, circle.radius], [*point, 1, 0, 0, 1, np.sort(distances)[k - 1]])
    same_points(rings.points, np.unique(X[is_voter], axis=0))
    same_points(spokes.ends, rings.points)
    assert model.reading(point).startswith(f"{np.bincount(y[is_voter]).max()} for class {model.predict([point])[0]}")
