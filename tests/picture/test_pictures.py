from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path

from stpr_gui.algorithms import make_learner
from stpr_gui.picture.axes import numeric_axis
from stpr_gui.picture.overlay import overlay_of, viewport_of
from stpr_gui.picture.plot import numeric_axes
from stpr_gui.picture.points import visible
from stpr_gui.picture.polylines import ellipse
from stpr_gui.picture.primitives import Fill, Markers, Stroke, Text, Viewport
from stpr_gui.picture.sheet import sheet_of
from stpr_gui.picture.themes import LIGHT
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.learner_edits import pin, with_learner
from stpr_gui.scene.view import View
from tests.samples import RIPLEY, clouds, scene_with, short_name, variants


def screen_overlay(scene):
    outcome = evaluate(scene)
    return outcome.active.model, overlay_of(outcome, 0, viewport_of(scene, 880, 600), LIGHT)


def pieces(line):
    return [
        piece
        for piece in (part[~np.isnan(part[:, 0])] for part in np.split(line, np.flatnonzero(np.isnan(line[:, 0]))))
        if len(piece) > 1
    ]


def painted_classes(overlay, xy):
    """The class whose hue is on top at each place; −1 where there is none."""
    result, tints = np.full(len(xy), -1), np.subtract(LIGHT.paper, [LIGHT.region_colour(k) for k in range(12)])
    tints /= np.linalg.norm(tints, axis=1, keepdims=True)
    for fill in (primitive for primitive in overlay.under if isinstance(primitive, Fill)):
        rings = [
            Path(overlay.viewport.to_pixels(ring)).contains_points(overlay.viewport.to_pixels(xy))
            for ring in pieces(fill.outline)
        ]
        result[np.sum([np.zeros(len(xy)), *rings], axis=0) % 2 == 1] = (
            tints @ np.subtract(LIGHT.paper, fill.colour)
        ).argmax()
    return result


def boundary_of(overlay):
    return next(p.line for p in overlay.over if isinstance(p, Stroke) and p.width == overlay.legend["boundary"].width)


def places(viewport, n=4000):
    return viewport.to_data(np.random.default_rng(0).uniform(size=(n, 2)) * [viewport.width, viewport.height])


@pytest.mark.parametrize("id", ["svm", "gaussian", "polynomial", "perceptron", "adaboost", "parzen", "knn", "logistic"])
@pytest.mark.parametrize("classes", [2, 5])
def test_regions_fill_the_view_and_are_the_models(id, classes):
    model, overlay = screen_overlay(scene_with(clouds(1, 100, classes, distance=4), id))
    painted = painted_classes(overlay, xy := places(overlay.viewport))
    assert painted.min() >= 0 and np.mean(painted != model.winners(xy)) < (0.006 if id == "knn" else 0.002)


def test_every_point_of_one_nearest_neighbour_lies_in_its_own_region():
    _, overlay = screen_overlay(scene_with("ripley", "knn", k=1))
    np.testing.assert_array_equal(painted_classes(overlay, RIPLEY[0]), RIPLEY[1])


@pytest.mark.parametrize("zoom", [0.02, 1, 1000])
@pytest.mark.parametrize("shift", [0, 1e6])
def test_the_boundary_is_true_and_smooth_at_any_zoom(zoom, shift):
    scene = scene_with((RIPLEY[0] + shift, RIPLEY[1]))
    on_boundary = max(pieces(boundary_of(screen_overlay(scene)[1])), key=len)[20]
    model, overlay = screen_overlay(replace(scene, view=scene.view.zoomed(zoom, on_boundary)))
    middles = np.vstack([(piece[1:] + piece[:-1]) / 2 for piece in pieces(boundary_of(overlay))])
    pixel = np.diag(1 / overlay.viewport.scale)
    slopes = np.hypot(
        *(
            (model.decision_function(middles + step / 8) - model.decision_function(middles - step / 8)) * 4
            for step in pixel
        )
    )
    assert np.abs(model.decision_function(middles) / slopes).max() < 0.4
    assert painted_classes(overlay, places(overlay.viewport)).min() >= 0


def test_three_boundaries_end_where_they_meet():
    model, overlay = screen_overlay(scene_with("blobs", "gaussian", covariance="shared"))
    ends = np.array([piece[end] for piece in pieces(boundary_of(overlay)) for end in (0, -1)])
    meeting = ends[np.argsort(np.ptp(model.decision_function(ends), axis=1))[:3]]
    assert len(ends) == 6 and np.ptp(overlay.viewport.to_pixels(meeting), axis=0).max() < 0.3


def test_the_one_sigma_ellipse():
    outline = ellipse(
        np.zeros(2), np.array([[5.0, 3], [3, 5]]), 1, Viewport.of(View(-4, 4, -8, 8, equal=False), 900, 500)
    )
    radii = np.linalg.norm(outline, axis=1)
    np.testing.assert_allclose(
        [radii.max(), radii.min(), np.divide(*outline[radii.argmax()])], [8**0.5, 2**0.5, 1], rtol=0.06
    )
    np.testing.assert_allclose(np.einsum("ni,ij,nj->n", outline, np.linalg.inv([[5, 3], [3, 5]]), outline), 1)


def test_misclassified_points_are_crossed_and_counted():
    _, overlay = screen_overlay(scene_with("ripley", kernel="linear", C=100))
    assert [len(p.xy) for p in overlay.over if isinstance(p, Markers) and p.symbol.shape == "cross"] == [
        34
    ]  # 13.6 % of 250


def test_a_run_that_stops_at_its_limit_says_so_on_the_screen_and_beneath_a_figure():
    scene = scene_with("ripley", solver="smo", max_steps=9)
    overlay, sheet = screen_overlay(scene)[1], sheet_of(evaluate(scene))
    assert overlay.alarming and "Not converged" in overlay.notice
    assert sheet.footer == overlay.notice and not sheet.plots[0](LIGHT, 600, 400).notice


def test_a_figure_can_state_settings_and_errors():
    scene = pin(scene_with("ripley", kernel="linear", C=100), make_learner("anderson", solver="schlesinger"))
    first, second = sheet_of(evaluate(scene), with_results=True).footer.splitlines()[:2]
    assert first == "SVM, linear, C = 100: training error 13.6 %, test error 10.3 %."
    assert second.startswith("Anderson, Schlesinger's algorithm")


def test_components_are_labelled_outside_their_ellipses():
    scene = scene_with(clouds(0, 200, distance=8), "em", components=2)
    model, overlay = screen_overlay(replace(scene, view=scene.view.zoomed(0.8, scene.view.centre)))
    labels = [primitive for primitive in overlay.over if isinstance(primitive, Text)]
    for label, mean, covariance in zip(labels, model.values["means"], model.values["covariances"], strict=True):
        offset = overlay.viewport.to_data(overlay.viewport.to_pixels(label.at) - [0, label.lift]) - mean
        assert 2 < (offset @ np.linalg.solve(covariance, offset)) ** 0.5 < 3


def test_thin_stripes_from_axes_of_unlike_scale_are_drawn():
    X, y = clouds(1, 120, distance=1)
    model, overlay = screen_overlay(scene_with((X * [1, 300], y), "knn", k=5))
    xy = places(overlay.viewport, 4000)
    assert np.mean(painted_classes(overlay, xy) != model.winners(xy)) < 0.025


def test_a_short_axis_of_its_own_scale_has_several_ticks():
    viewport = Viewport.of(View(30, 55, 2250, 6450, equal=False), 16 * LIGHT.text_size, 11 * LIGHT.text_size)
    assert [text for _, text in numeric_axes(viewport, ("", ""), LIGHT)[1].ticks] == ["3000", "4000", "5000", "6000"]


@pytest.mark.parametrize("learner", variants(), ids=short_name)
def test_every_learner_can_be_drawn_at_its_start_and_end(learner):
    for step in 0, None:
        sheet = sheet_of(
            evaluate(replace(with_learner(scene_with(clouds(0, 30, distance=5)), learner), step=step)), with_curve=True
        )
        for picture in (panel(LIGHT, 300, 200) for panel in (*sheet.plots, *(chart for chart, _ in sheet.charts))):
            assert picture.primitives and not any(
                np.isinf(p.line).any() for p in picture.primitives if isinstance(p, Stroke)
            )


@given(st.sampled_from([0, 1, -273.15, 1e6, 3e-9, 7e20]), st.floats(-9, 3))
def test_tick_labels_are_short_and_mean_their_places(centre, power):
    width = 10**power * (abs(centre) or 1)
    axis = numeric_axis("x", centre - width, centre + width, 8)
    formula = axis.label.replace("−", "-")
    assert len(axis.ticks) >= 3 and max(len(text) for _, text in axis.ticks) <= 7
    for place, text in axis.ticks:
        assert eval(formula, {"x": place}) == pytest.approx(
            float(text.replace("−", "-")),
            abs=1e-3 * abs(eval(formula, {"x": place + width}) - eval(formula, {"x": place})),
        )


def test_a_crowd_is_thinned_without_favouring_a_class():
    xy = np.random.default_rng(0).normal(size=(100_000, 2))
    shown = visible(xy, Viewport.of(View(-4, 4, -4, 4), 600, 600), 3)
    assert len(shown) < 30_000 and np.mean(shown < 50_000) == pytest.approx(0.5, abs=0.02)
