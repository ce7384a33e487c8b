"""What the views inside a model show is true of the model."""

from dataclasses import replace

import numpy as np
import pytest

from stpr_gui.algorithms import BUILT_IN
from stpr_gui.algorithms.core.progress import published_to
from stpr_gui.algorithms.kernels.rbf import RBFKernel
from stpr_gui.picture.sheet import sheet_of
from stpr_gui.picture.themes import LIGHT
from stpr_gui.picture.views import pane_picture
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.scene import Study
from stpr_gui.scene.studies import slider_range
from stpr_gui.scene.views import finding_of, offered_views
from stpr_gui.scene.weights import own_rule
from tests.samples import clouds, scene_with, separated


def found(kind, data, learner, step=None, **settings):
    outcome = evaluate(replace(scene_with(data, learner, **settings), study=Study(kind), step=step))
    return finding_of(outcome), outcome


@pytest.mark.parametrize("id", BUILT_IN)
@pytest.mark.parametrize(("classes", "step"), [(2, 0), (2, 2), (2, None), (3, None)])
def test_every_view_that_is_offered_is_drawn_or_explained(id, classes, step):
    scene = replace(scene_with(clouds(0, 40, classes), id), step=step)
    for kind in offered_views(scene):
        pane = sheet_of(evaluate(replace(scene, study=Study(kind)))).beside
        picture = pane(LIGHT, 420, 380)
        assert pane(LIGHT.scaled(2), 16, 16).viewport.width == 16
        assert picture.primitives or picture.notice


@pytest.mark.parametrize(
    ("id", "settings"),
    [
        ("svm", {"kernel": "quadratic"}),
        ("svm", {"kernel": "rbf"}),
        ("kernel-fisher", {}),
        ("logistic", {"mapping": "quadratic"}),
    ],
)
def test_the_flat_plane_parts_the_lifted_points_as_the_model_does(id, settings):
    surface, outcome = found("surface", "circles", id, **settings)
    model = outcome.active.model
    sides, f = surface.points[:, 2:] @ surface.plane[:3] + surface.plane[3], model.decision_function(model.X)
    np.testing.assert_allclose(sides, f[surface.rows], atol=1e-3 * np.abs(f).max())
    np.testing.assert_allclose(surface.cut[..., 2:] @ surface.plane[:3], -surface.plane[3], atol=1e-6)


def test_the_hills_are_the_density():
    surface, outcome = found("surface", "faithful", "em")
    model = outcome.active.model
    ratios = surface.points[:, 4] / np.exp(model.log_density(model.X[surface.rows]))
    assert surface.is_hills and ratios == pytest.approx(ratios[0])


def test_each_class_s_histogram_parts_at_zero_into_right_and_wrong():
    scores, outcome = found("scores", "ripley", "svm")
    is_above = scores.edges[:-1] > -1e-9
    assert scores.counts[0, is_above].sum() + scores.counts[1, ~is_above].sum() == outcome.active.train.wrong.sum()
    assert (scores.surrogate, scores.margins, scores.counts.sum()) == ("hinge", (-1, 1), 250)


@pytest.mark.parametrize(("id", "settings"), [("logistic", {}), ("svm", {"kernel": "linear"})])
def test_the_run_ends_at_the_bottom_of_the_loss_surface(id, settings):
    space, _ = found("weights", "ripley", id, **settings)
    row, column = np.unravel_index(space.losses.argmin(), space.losses.shape)
    assert (np.abs([space.xs[column], space.ys[row]] - space.path[-1]) < 0.06 * space.view.size).all()


def test_the_perceptron_ends_within_every_constraint_and_its_place_is_its_rule():
    space, outcome = found("weights", separated(0), "perceptron")
    model = outcome.active.model
    assert (space.margins @ [*space.path[-1], 1] > 0).all() and (space.margins @ [*space.path[1], 1] <= 0).any()
    np.testing.assert_allclose(
        own_rule(outcome.active, space.path[-1])(model.X)[:, 0], model.decision_function(model.X)
    )


def test_the_lit_line_is_the_one_that_made_this_step():
    working, _ = found("formula", separated(0), "perceptron", step=2)
    (lit,) = working.trace.lit
    assert "v = v + " in working.trace.lines[lit] and "v" in working.trace.variables
    for step, name in (1, "e_step"), (2, "m_step"):
        trace = found("formula", "faithful", "em", step=step)[0].trace
        assert [name in trace.lines[line] for line in trace.lit] == [True]


def test_a_trees_leaves_hold_the_points_of_their_boxes():
    structure, outcome = found("diagram", "ripley", "decision-tree", depth=12)
    model = outcome.active.model
    leaves = [node for node in structure.diagram.nodes if node.counts is not None]
    for leaf in leaves:
        (box,) = leaf.marks
        inside = ((box.low < model.X) & (box.high >= model.X)).all(axis=1)
        np.testing.assert_array_equal(np.bincount(model.y[inside], minlength=2), leaf.counts)
    assert len(leaves) == 12 < model.values["n_leaves"] and sum(leaf.counts.sum() for leaf in leaves) == 250


def test_a_network_has_a_picture_for_each_unit():
    structure, _ = found("diagram", "xor", "neural-network", hidden=3, layers=2)
    assert len(structure.thumbnails) == 2 + 3 + 3 + 1 and len(structure.diagram.edges) == 6 + 9 + 3
    assert (np.diff(structure.thumbnails[0], axis=1) > 0).all()


def test_the_learning_curve_ends_at_the_fit_s_errors():
    curve, outcome = found("learning", "ripley", "gaussian")
    assert curve.sizes[-1] == 250 and curve.losses["test"][0] > curve.losses["test"][-1]
    assert curve.losses["test"][-1] == pytest.approx(outcome.active.test.wrong.mean())


def test_more_neighbours_trade_variance_for_bias():
    parts, _ = found("bias", "ripley", "knn")
    assert parts.noise == pytest.approx(0.088, abs=0.012)
    assert parts.variance[0] > 0.025 > parts.variance[len(parts.values) // 2] and parts.bias.min() >= 0


def test_a_sweep_is_published_as_it_comes_and_keeps_to_quick_values():
    parts = []
    with published_to(parts.append):
        sweep, outcome = found("sweep", "ripley", "svm")
    assert [np.isfinite(part.losses["cv"]).sum() for part in parts] == list(range(1, len(sweep.values[0]) + 1))
    assert pane_picture(parts[0], outcome, LIGHT, 300, 200).primitives
    fit = evaluate(scene_with(clouds(0, 20_000, distance=6))).active
    assert slider_range(RBFKernel.sigma, fit.automatic)[0] > 0.08 * fit.model.params["sigma"]
