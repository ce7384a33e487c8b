"""One feature: what is drawn above the points is the model's, at the heights that the axis says."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from scipy.stats import norm

from stpr_gui.algorithms import BUILT_IN, Gaussian, make_learner
from stpr_gui.picture.plot import full_plot
from stpr_gui.picture.primitives import Fill, Markers, Stroke, Text
from stpr_gui.picture.themes import LIGHT, faded
from stpr_gui.scene import edits, feature_edits
from stpr_gui.scene.datasets import LINE
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.learner_edits import with_learner
from stpr_gui.scene.line import offered_curves
from stpr_gui.scene.scene import Costs
from stpr_gui.scene.view import View
from tests.picture.test_pictures import painted_classes
from tests.samples import scene_with

BELLS = replace(LINE, gaussians=(Gaussian([0], [[1]], 0), Gaussian([2], [[1]], 1)), view=View(-6, 8, equal=False))


def drawn(scene):
    return full_plot(evaluate(scene), 0, LIGHT, 900, 500)


def value_at(picture, heights):
    """As the vertical axis reads."""
    places, texts = zip(*picture.y.ticks, strict=True)
    return np.polyval(np.polyfit(places, [float(text.replace("−", "-")) for text in texts], 1), heights)


def curve(picture, colour):
    strokes = [p for p in picture.primitives if isinstance(p, Stroke) and (p.colour, p.width) == (colour, 2.2)]
    line = strokes[-1].line[np.isfinite(strokes[-1].line[:, 0])]
    return line[:, 0], value_at(picture, line[:, 1])


def shaded_errors(picture):
    areas = []
    for k in 0, 1:
        (fill,) = [
            p for p in picture.primitives if isinstance(p, Fill) and p.colour == faded(LIGHT.class_colour(k), 0.42)
        ]
        areas.append(np.trapezoid(value_at(picture, fill.outline[:, 1]), fill.outline[:, 0]))
    return areas


def one_feature(id, **settings):
    return feature_edits.with_features(scene_with("ripley", id, **settings), [1])


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("densities", lambda x: norm.pdf(x, 2)),
        ("joint", lambda x: norm.pdf(x, 2) / 2),
        ("posteriors", lambda x: expit(2 * x - 2)),
    ],
)
def test_the_curves_of_two_bells(kind, expected):
    xs, heights = curve(drawn(replace(BELLS, curves=kind)), LIGHT.class_colour(1))
    assert_allclose(heights, expected(xs), atol=1e-6)


def test_the_shaded_areas_are_the_errors():
    picture = drawn(BELLS)
    assert_allclose(shaded_errors(picture), norm.sf(1) / 2, atol=1.5e-3)
    assert "errors: 15.9 %" in picture.legend
    assert_allclose(
        shaded_errors(drawn(with_learner(BELLS, make_learner("decision", task="neyman-pearson")))),
        [0.3613, 0.05],
        atol=4e-3,
    )
    assert_allclose(shaded_errors(drawn(with_learner(BELLS, make_learner("decision", task="wald")))), 0.05, atol=2e-3)


def test_a_threshold_is_shaded_and_judged_against_the_optimum():
    picture = drawn(replace(BELLS, threshold=2.0))
    assert_allclose(shaded_errors(picture), [norm.sf(2) / 2, 0.25], atol=2e-3)
    assert "error 26.1 %; the least is 15.9 %" in [p.text for p in picture.primitives if isinstance(p, Text)]
    scene = replace(one_feature("svm"), threshold=0.6)
    error = np.mean((scene.points.X[:, 1] > 0.6) != scene.points.labels)
    assert any(f"training error {100 * error:.1f} %" in p.text for p in drawn(scene).primitives if isinstance(p, Text))


def test_costs_move_a_learned_boundary_and_shade_rejection():
    picture = drawn(replace(BELLS, costs=Costs((3, 1), reject=0.2, for_learners=True)))
    (fill,) = [p for p in picture.primitives if isinstance(p, Fill) and p.colour == LIGHT.undecided_colour]
    edges = 1 + (np.log(3) + np.log([1 / 4, 4])) / 2
    assert_allclose([np.nanmin(fill.outline[:, 0]), np.nanmax(fill.outline[:, 0])], edges, atol=0.01)


@pytest.mark.parametrize("id", [id for id in BUILT_IN if id != "em-independent"])
def test_every_learner_is_drawn_on_a_line_in_every_way_that_it_offers(id):
    scene = one_feature(id)
    outcome = evaluate(scene)
    fit, x = outcome.active, scene.points.X[:, 1:]
    for kind in offered_curves(fit):
        picture = drawn(replace(scene, curves=kind))
        assert picture.y.label and picture.x.label == "x₂"
        if kind == "scores" and fit.has_rule and id != "kozinec":
            xs, heights = curve(picture, LIGHT.accent)
            is_on_show = heights < value_at(picture, 1)
            tolerance = 1e-6 * np.abs(heights).max()
            assert_allclose(heights[is_on_show], fit.model.decision_function(xs[is_on_show, None]), atol=tolerance)
    if fit.has_rule:
        regions = replace(picture, primitives=picture.primitives[:2])
        assert np.mean(painted_classes(Regions(regions), scene.plotted.X) != fit.model.winners(x)) < 0.02


class Regions:
    def __init__(self, picture):
        self.under, self.viewport = picture.primitives, picture.viewport


def test_densities_are_per_unit_of_the_data_when_it_is_standardised():
    scene = feature_edits.with_standardising(feature_edits.with_features(scene_with("faithful", "parzen"), [1]), True)
    picture = drawn(replace(scene, view=View(0, 150, equal=False)))
    xs, heights = curve(picture, LIGHT.accent)
    assert np.trapezoid(heights, xs) == pytest.approx(1, abs=0.01)


def test_bumps_and_components_add_up_to_their_curve():
    scene = scene_with(([[0], [1], [3]], [0, 0, 0]), "parzen", sigma=0.5)
    picture = drawn(replace(scene, features=("x",)))
    bumps = next(
        p.line for p in picture.primitives if isinstance(p, Stroke) and p.colour == faded(LIGHT.palette[0], 0.55)
    )
    for centre, bump in zip((0, 1, 3), bumps.reshape(3, -1, 2)[:, :-1], strict=True):
        assert_allclose(value_at(picture, bump[:, 1]), norm.pdf(bump[:, 0], centre, 0.5) / 3, atol=1e-9)

    scene = feature_edits.with_features(scene_with("faithful", "em"), [0])
    xs, total = curve(drawn(scene), LIGHT.ink)
    values = evaluate(scene).active.model.values
    assert_allclose(
        total, norm.pdf(xs[:, None], values["means"].T, values["covariances"].ravel() ** 0.5) @ values["weights"]
    )


def test_a_ring_goes_round_the_point_of_its_own_class():
    scene = edits.add_points(edits.add_points(LINE, np.array([[0.0, 9], [1, 9]]), 0), np.array([[1.0, 9], [3, 9]]), 1)
    picture = drawn(replace(with_learner(scene, make_learner("perceptron")), step=2))
    (ring,) = [p.xy for p in picture.primitives if isinstance(p, Markers) and p.symbol.edge == LIGHT.alarm]
    assert_allclose(ring, scene.plotted.X[[2]])


def test_the_truth_of_one_feature_is_the_marginal():
    truth = evaluate(replace(one_feature("svm"), hidden=frozenset())).truth
    assert truth.performance.error == pytest.approx(norm.sf(0.2 / 0.03**0.5), abs=1e-4)
