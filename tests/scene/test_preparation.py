"""Data, preparation and view are three things."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from stpr_gui.algorithms import BUILT_IN, make_learner, marks
from stpr_gui.files.numbers import export_points
from stpr_gui.files.opening import open_file, open_test_points
from stpr_gui.files.reading.roles import Request
from stpr_gui.files.scene_writer import save_document
from stpr_gui.files.script import python_script
from stpr_gui.picture.overlay import viewport_of
from stpr_gui.picture.sheet import sheet_of
from stpr_gui.picture.themes import LIGHT
from stpr_gui.scene import edits, feature_edits
from stpr_gui.scene.datasets import DATA
from stpr_gui.scene.document import Document
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.learner_edits import with_learner
from stpr_gui.scene.preparation import has_unlike_spreads
from stpr_gui.scene.reports import report
from stpr_gui.scene.scene import Study
from stpr_gui.scene.studies import examine, fold_numbers
from tests.picture.test_pictures import painted_classes, places, screen_overlay
from tests.samples import RIPLEY, clouds, countries, mistyped, scene_with, short_name, variants

PENGUINS = DATA / "penguins.csv"
TWO = "bill_length_mm,body_mass_g"


def penguins(columns="", id="svm", project=False, **settings):
    scene = open_file(PENGUINS, Request(columns, project=project)).document.scene
    return with_learner(scene, make_learner(id, **settings))


def standardised(data, learner):
    return with_learner(feature_edits.with_standardising(scene_with(data), True), learner)


def test_unlike_spreads_are_standardised_by_default_and_the_report_says_so(stpr):
    default, raw = (
        json.loads(stpr("fit", PENGUINS, "--columns", TWO, "--json", *more)[1]) for more in ([], ["--no-standardise"])
    )
    assert (default["features"], default["label"], default["standardised"]) == (TWO.split(","), "species", True)
    assert default["train_error"] < 0.05 and raw["train_error"] > 0.25 and not raw["standardised"]
    assert "body_mass_g; standardised" in stpr("fit", PENGUINS)[1]


def test_like_spreads_pixels_and_one_slip_are_not():
    assert not any(map(has_unlike_spreads, (RIPLEY[0], load_digits().data, mistyped(0)[0], RIPLEY[0][:, :1])))


def test_one_slip_does_not_squash_its_feature():
    scene = penguins(TWO, "parzen")
    slipped = edits.place_points(scene, np.array([0]), [[3910, 3750]])
    assert evaluate(slipped).active.train.error < evaluate(scene).active.train.error + 0.01


@pytest.mark.parametrize("project", [False, True])
def test_the_preparation_is_fitted_inside_each_fold(project):
    scene = penguins("", "knn", project, k=3)
    X, y = scene.points.X, scene.points.labels
    peer = make_pipeline(StandardScaler(), *[PCA(2)] * project, KNeighborsClassifier(3))
    scores = cross_val_score(peer, X, y, cv=PredefinedSplit(fold_numbers(y, 5)))
    assert_allclose(examine(evaluate(replace(scene, study=Study("folds")))).losses, 1 - scores, atol=1e-12)


@pytest.mark.parametrize("shape", [(40, 4), (6, 30)])
def test_the_plot_shows_the_principal_components(shape):
    X = np.random.default_rng(0).normal(size=shape) * np.arange(1, shape[1] + 1) ** 2
    np.savetxt("wide.csv", X, delimiter=",")
    scene = open_file(Path("wide.csv"), Request(project=True)).document.scene
    for on, peer in (True, make_pipeline(StandardScaler(), PCA(2))), (False, PCA(2)):
        assert_allclose(
            abs(feature_edits.with_standardising(scene, on).plotted.X), abs(peer.fit_transform(X)), atol=1e-8
        )


@pytest.mark.parametrize(("columns", "project"), [(TWO, False), ("", False), ("", True), ("bill_length_mm", False)])
def test_a_scene_reopens_whole_and_takes_test_points_later(columns, project):
    scene = penguins(columns, "knn", project)
    scene = feature_edits.with_axis(scene, 0, 3) if len(scene.features) > 2 and not project else scene
    save_document(Document((edits.rename_axes(scene, ["one", "other"]),)), Path("a.stpr"))
    again = open_file(Path("a.stpr")).document.scene
    assert (again.view, again.axes, again.preparation) == (scene.view, scene.axes, scene.preparation)
    pd.read_csv(PENGUINS).iloc[:, ::-1].to_csv("turned.csv", index=False)
    export_points(again, again.points, Path("exported.csv"))
    for name in "turned.csv", "exported.csv":
        fit = evaluate(open_test_points(again, name).scene).active
        assert fit.test.error == fit.train.error == evaluate(scene).active.train.error
    exec(python_script(evaluate(again)), variables := {"print": lambda *_: None})
    assert np.mean(variables["model"].predict(variables["X"]) != variables["y"]) == fit.train.error


@pytest.mark.parametrize("learner", variants(), ids=short_name)
def test_standardising_in_a_scene_equals_standardising_by_hand(learner):
    """Also for the learners that claim to ignore units, and so are given the data as they are."""
    X, y = clouds(0, 40)
    learner = learner.replace(max_steps=30) if "max_steps" in learner.settings() else learner
    scene, Z = standardised((X * [3, 200] + [5, -1000], y), learner), StandardScaler().fit_transform(X)
    drawn, by_hand = evaluate(scene).active.slice.function(scene.points.X), learner.fit(Z, y)
    if by_hand.is_classifier:
        assert_array_equal(drawn[:, 0] > 0, by_hand.winners(Z))
    else:
        assert_array_equal(drawn.argmax(axis=1), by_hand.winners(Z))


@pytest.mark.parametrize(
    "learner",
    [make_learner("svm", kernel=kernel) for kernel in ("linear", "quadratic")]
    + [make_learner(id, mapping=mapping) for id in ("logistic", "perceptron") for mapping in ("none", "quadratic")],
    ids=short_name,
)
def test_a_rules_coefficients_are_in_the_datas_units(learner):
    X, y = countries(0)
    fit = evaluate(standardised((X, y), learner)).active
    values = fit.model.values
    terms = (X[:, None] ** values["exponents"][1:]).prod(axis=2) if "exponents" in values else X
    assert_allclose(terms @ values["w"] + values["b"], fit.slice.function(X)[:, 0], atol=1e-7)


def test_means_and_densities_are_in_the_datas_units():
    X, y = countries(0)
    clusters = evaluate(standardised((X, y), make_learner("kmeans", k=1))).active
    assert_allclose(clusters.model.values["means"], [X.mean(axis=0)])
    one = evaluate(standardised((X, y), make_learner("em", components=1, covariance="spherical"))).active
    upright = make_learner("em", components=1, covariance="diagonal").fit(X)  # a sphere, once standardised
    for key in "means", "covariances", "log_likelihood":
        assert_allclose(one.model.values[key], upright.values[key])
    assert one.train.log_likelihood == pytest.approx(upright.log_density(X).mean())
    assert (one.facts, one.slice.reading(X[0])) == (list(upright.facts()), upright.reading(X[0]))


def test_marks_are_in_the_datas_units_and_a_circle_of_neighbours_looks_round():
    scene = penguins(TWO, "knn", k=7)
    circle, _, rings = evaluate(scene).active.slice.marks_at(np.array([45.0, 4500]))
    assert np.abs(rings.points[:, None] - scene.points.X).max(axis=2).min(axis=1).max() < 1e-9
    in_pixels = np.diag(circle.covariance) * viewport_of(scene, 900, 400).scale ** 2
    assert_allclose(circle.centre, [45, 4500])
    assert in_pixels[0] == pytest.approx(in_pixels[1])


@pytest.mark.parametrize("id", ["svm", "gaussian", "adaboost", "logistic", "knn"])
def test_a_slice_goes_through_the_mean_and_crosses_mark_the_real_errors(id):
    scene = feature_edits.with_axis(feature_edits.with_axis(penguins("", id), 0, 3), 1, 0)
    fit, (_, overlay) = evaluate(scene).active, screen_overlay(scene)
    xy = places(overlay.viewport, 1000)
    X = np.tile(scene.points.X.mean(axis=0), (len(xy), 1))
    X[:, [3, 0]] = xy
    assert np.mean(painted_classes(overlay, xy) != fit.model.winners(fit.transform(X))) < 0.01
    crossed = [p.xy for p in overlay.over if getattr(getattr(p, "symbol", None), "shape", "") == "cross"]
    is_wrong = fit.model.winners(fit.transform(scene.points.X)) != scene.points.labels
    assert_allclose(np.vstack([np.empty((0, 2)), *crossed]), scene.points.X[is_wrong][:, [3, 0]])
    assert "Regions: a slice through the mean" in overlay.legend


def test_an_ellipse_among_many_features_is_the_marginal_one():
    scene = feature_edits.with_axis(penguins("", "gaussian"), 1, 2)
    ellipse = next(mark for mark in evaluate(scene).active.slice.marks if isinstance(mark, marks.Ellipse))
    own = scene.points.X[scene.points.labels == 0][:, [0, 2]]
    assert_allclose([*ellipse.centre, *ellipse.covariance.flat], [*own.mean(axis=0), *np.cov(own.T, bias=True).flat])


@pytest.mark.parametrize("id", BUILT_IN)
@pytest.mark.parametrize(("columns", "project"), [("bill_length_mm", False), ("", False), ("", True)])
def test_every_learner_is_reported_and_drawn_on_any_number_of_features(id, columns, project):
    scene = penguins(columns, id, project)
    outcome = evaluate(edits.with_points(scene, scene.points[scene.points.labels < 2][::3]))
    assert outcome.active.refusal.startswith("This model takes two") or json.dumps(report(outcome))
    sheet = sheet_of(outcome)
    assert all(panel(LIGHT, 300, 200).primitives for panel in (*sheet.plots, *(chart for chart, _ in sheet.charts)))


def test_the_command_line_chooses_the_axes(stpr):
    assert stpr("plot", PENGUINS, "--axes", "body_mass_g,2", "-o", "a.svg")[0] == 0
    assert all(text in Path("a.svg").read_text("utf-8") for text in (">body_mass_g<", ">bill_depth_mm<", "a slice"))
    assert "two of the features" in stpr("plot", PENGUINS, "--axes", "a,b", "-o", "a.svg")[2]


def test_a_scenes_arrays_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        scene_with("ripley").points.X[0] = 0
