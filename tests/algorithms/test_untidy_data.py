"""The contract's part on data as people really have them: ties, unlike units, an outlier, a rare class."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from stpr_gui.algorithms import BUILT_IN, CannotFit, make_learner
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.scene import Study
from stpr_gui.scene.studies import examine, fold_numbers
from tests.picture.test_pictures import painted_classes, places, screen_overlay
from tests.samples import RIPLEY, ROOT, UNTIDY, clouds, countries, mistyped, ratings, scene_with, seeds

CLASSIFIERS = [id for id, kind in BUILT_IN.items() if kind().fit(*clouds(0)).is_classifier]
every_classifier = pytest.mark.parametrize("id", CLASSIFIERS)
every_sample = pytest.mark.parametrize("sample", UNTIDY)
XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]]), np.array([0, 1, 1, 0])


def finding(scene, kind, measure="cv", **more):
    return examine(evaluate(replace(scene, study=Study(kind, measure, **more))))


def error(model, X, y):
    return np.mean(model.predict(X) != y)


@every_classifier
@every_sample
def test_the_shading_agrees_with_predict(id, sample):
    X, y = UNTIDY[sample](0)
    model, overlay = screen_overlay(scene_with((X, y), id))
    if model is None:
        assert "two classes" in overlay.notice or "at least 3" in overlay.notice
        return
    np.testing.assert_array_equal(painted_classes(overlay, X), model.winners(X))
    xy = places(overlay.viewport)
    has_thin_stripes = id in ("knn", "kernel-perceptron") and sample in ("countries", "mistyped")
    assert np.mean(painted_classes(overlay, xy) != model.winners(xy)) < (0.025 if has_thin_stripes else 0.01)


@pytest.mark.parametrize("classes", [2, 3])
def test_no_country_of_many_lies_in_a_stripe_of_another_colour(classes):
    X, y = countries(0, 1704, classes)
    model, overlay = screen_overlay(scene_with((X, y), "knn"))
    np.testing.assert_array_equal(painted_classes(overlay, X), model.winners(X))


@every_classifier
@every_sample
def test_evaluate_counts_as_scikit_learns_metrics_do(id, sample):
    X, y = UNTIDY[sample](0)
    scene = scene_with((X, y), id)
    if (model := evaluate(scene).active.model) is None:
        assert finding(scene, "confusion").endswith(".")
        return
    np.testing.assert_array_equal(finding(scene, "confusion", "train").counts, confusion_matrix(y, model.winners(X)))
    if y.max() == 1:
        assert finding(scene, "roc", "train").area == pytest.approx(roc_auc_score(y, model.decision_function(X)))


PEERS = {
    "svm": lambda params: SVC(gamma=0.5 / params["sigma"] ** 2, C=params["C"], tol=1e-9),
    "logistic": lambda params: LogisticRegression(C=params["C"], solver="newton-cholesky", tol=1e-10),
    "gaussian": lambda params: GaussianNB(var_smoothing=0),
    "knn": lambda params: KNeighborsClassifier(params["k"]),
}


@pytest.mark.parametrize("id", PEERS)
@every_sample
def test_cross_validation_gives_what_scikit_learn_does(id, sample):
    """Where distances tie, its k-NN depends on the order of the rows; and its SVC votes among three classes."""
    X, y = UNTIDY[sample](0)
    if (id, sample) in (("knn", "ratings"), ("svm", "with_a_rare_class")):
        X, y = clouds(0)
    scene = scene_with((X, y), id, **{"covariance": "diagonal"} if id == "gaussian" else {})
    peer, split = PEERS[id](evaluate(scene).active.model.params), PredefinedSplit(fold_numbers(y, 5))
    np.testing.assert_allclose(finding(scene, "folds").losses, 1 - cross_val_score(peer, X, y, cv=split), atol=1e-12)
    expected = confusion_matrix(y, cross_val_predict(peer, X, y, cv=split))
    np.testing.assert_array_equal(finding(scene, "confusion").counts, expected)
    if y.max() == 1:
        areas = cross_val_score(peer, X, y, cv=split, scoring="roc_auc")
        leeway = 0.01 if id == "svm" else 1e-6  # the points on a margin tie, and rounding error ranks them
        assert finding(scene, "roc").area == pytest.approx(areas.mean(), abs=leeway)


@given(seeds, st.integers(1, 30), st.integers(2, 4), st.sampled_from([1, 0.1]))
def test_all_as_near_as_the_kth_neighbour_vote_in_any_order(seed, k, classes, unit):
    (X, y), new = ratings(seed, classes=classes), np.random.default_rng(seed).integers(2, 11, (60, 2)) / 2
    squares = np.square(new[:, None] - X).sum(axis=2)
    votes = (squares <= np.sort(squares)[:, [k - 1]]) @ np.eye(classes)[y]
    for order in np.arange(len(y)), np.argsort(-y):
        model = make_learner("knn", k=k).fit(unit * X[order], y[order])
        np.testing.assert_array_equal(model.predict(unit * new), votes.argmax(axis=1))
        drawn = model.function(unit * new)
        np.testing.assert_array_equal(drawn[:, 0] > 0 if classes == 2 else drawn.argmax(axis=1), votes.argmax(axis=1))


def test_fifty_votes_beat_three():
    X, y = np.repeat([[1, 1], [1, 1], [5, 5], [5, 5]], [50, 3, 3, 50], axis=0), np.repeat([*"abab"], [50, 3, 3, 50])
    assert make_learner("knn").fit(X, y).predict([[1, 1], [5, 5]]).tolist() == ["a", "b"]


def test_the_roc_curve_of_one_neighbour_is_that_of_its_votes():
    assert finding(scene_with("ripley", "knn", k=1), "roc", "test").area == pytest.approx(0.850)


def test_a_cross_validated_roc_curve_is_the_mean_of_the_folds():
    (X, y), fold_of = RIPLEY, fold_numbers(RIPLEY[1], 5)
    fits = [(make_learner("perceptron").fit(X[fold_of != k], y[fold_of != k]), fold_of == k) for k in range(5)]
    areas = [roc_auc_score(y[held], model.decision_function(X[held])) for model, held in fits]
    assert 0.89 < finding(scene_with("ripley", "perceptron"), "roc").area == pytest.approx(np.mean(areas))


def test_the_folds_judge_the_learner_on_show():
    X, y = clouds(0, 40)
    y = (np.cumsum(y) <= 5) * y  # five points, and so four in a fold
    automatic, given_k = (finding(scene_with((X, y), "knn", k=k), "folds").losses for k in (None, 5))
    assert list(automatic) == list(given_k) != list(finding(scene_with((X, y), "knn", k=1), "folds").losses)
    at_step_2, of_2_rounds = (
        replace(scene_with("circles", "adaboost"), step=2),
        scene_with("circles", "adaboost", rounds=2),
    )
    assert finding(at_step_2, "folds").mean == finding(of_2_rounds, "folds").mean


@pytest.mark.parametrize(
    "learner",
    [kind() for kind in BUILT_IN.values()] + [make_learner("svm", kernel=k) for k in ("linear", "sigmoid")],
    ids=repr,
)
def test_one_slip_leaves_the_automatic_values_as_they_were(learner):
    X, y = mistyped(0)
    clean = np.delete(X, 7, axis=0), np.delete(y, 7)
    steps = learner.steps(X, y), learner.steps(*clean)
    with_slip, without = (next(run).model.params for run in steps)
    counted = {"max_steps": 0, "prior": 0}  # a prior is a share of the points, of which there is one more
    assert with_slip | counted == pytest.approx(without | counted)


def test_one_stray_label_leaves_k_as_it_was():
    X, y = clouds(0)
    assert make_learner("knn").fit(X, np.append(y[:-1], 2)).params["k"] == 5


@pytest.mark.parametrize("kernel", ["linear", "quadratic", "polynomial"])
def test_the_automatic_c_lets_the_narrow_coordinate_count(kernel):
    penguins = pd.read_csv(ROOT / "resources/data/penguins.csv")
    X, y = penguins[["bill_length_mm", "body_mass_g"]], penguins["species"]
    assert error(make_learner("svm", kernel=kernel).fit(X, y), X, y) < 0.055


@pytest.mark.parametrize(("factor", "shift"), [(1, 0), (0.37, 0.11), (1e-3, 0.7)])
@pytest.mark.parametrize(
    ("id", "settings", "sentence"),
    [
        ("logistic", {}, "No line helps"),
        ("svm", {"kernel": "linear"}, "No line helps"),
        ("svm", {"kernel": "linear", "solver": "smo"}, "No line helps"),
        ("polynomial", {"degree": 1}, "every training point the class A"),
        ("gaussian", {"covariance": "shared"}, "every training point the class A"),
    ],
)
def test_a_line_through_the_xor_table_errs_on_half_and_says_why(id, settings, sentence, factor, shift):
    X = XOR[0] @ [[0.8, 0.6], [-0.6, 0.8]] * factor + shift
    scene = scene_with((X, XOR[1]), id, **settings)
    _, overlay = screen_overlay(scene)
    assert evaluate(scene).active.train.error == 0.5 and sentence in overlay.notice
    assert set(painted_classes(overlay, places(overlay.viewport))) == {0} and "boundary" not in overlay.legend


def test_a_constant_rule_can_be_cross_validated():
    """Each fold holds the whole table, so each fold's rule is zero."""
    y, X = np.repeat([0, 1], 10), np.empty((20, 2))
    for k in range(5):
        X[fold_numbers(y, 5) == k] = XOR[0][[0, 3, 1, 2]]
    assert list(finding(scene_with((X, y), "logistic"), "folds").losses) == [0.5] * 5


@pytest.mark.parametrize("data", ["moons", "circles", "spirals", "xor", "ripley"])
def test_the_kernel_perceptron_succeeds_at_its_defaults(data):
    fit = evaluate(scene_with(data, "kernel-perceptron")).active
    assert (fit.model.status, fit.train.error) == ("converged", 0) and fit.test.error < (
        0.2 if data == "ripley" else 0.1
    )


@given(seeds, st.integers(2, 3))
def test_logistic_regression_without_a_penalty(seed, classes):
    X, y = clouds(seed, 150, classes, distance=1)
    model, peer = make_learner("logistic", C="inf").fit(X, y), LogisticRegression(C=np.inf, tol=1e-10).fit(X, y)
    assert model.status == "converged"
    np.testing.assert_allclose(model.decision_function(X), peer.decision_function(X), atol=1e-3)
    X[y == 0] += 30
    first = next(make_learner("logistic", C="inf").steps(X, y)).model
    assert first.status == "no-solution" and "grow for ever" in first.message


@pytest.mark.parametrize("id", ["em", "minimax", "gaussian", "parzen"])
def test_a_density_takes_lists_refuses_a_bare_point_and_adds_up_to_one(id):
    model, axis = make_learner(id).fit(*clouds(0)), np.linspace(-9, 9, 181)
    assert np.exp(model.log_density([[x, y] for x in axis for y in axis])).sum() / 100 == pytest.approx(1, abs=1e-4)
    with pytest.raises(CannotFit, match="one row per point"):
        model.log_density(np.array([0.5, 0.5]))


def test_a_model_without_a_density_says_so():
    with pytest.raises(CannotFit, match="no density"):
        make_learner("svm").fit(*clouds(0)).log_density([[0, 0]])


@pytest.mark.parametrize("id", BUILT_IN)
def test_a_data_frames_columns_go_by_their_names(id):
    X, y = clouds(0)
    frame = pd.DataFrame(X, columns=["length", "mass"])
    model = make_learner(id).fit(frame, y)
    np.testing.assert_allclose(model.decision_function(frame[["mass", "length"]]), model.decision_function(X))
    with pytest.raises(CannotFit, match="length, mass, not length, width"):
        model.predict(frame.rename(columns={"mass": "width"}))


def test_a_code_for_missing_in_many_rows_leaves_the_automatic_width():
    X, y = clouds(0)
    coded = X.copy()
    coded[::8, 0] = -999
    clean, dirty = (make_learner("svm", kernel="rbf").fit(points, y).params["sigma"] for points in (X, coded))
    assert dirty == pytest.approx(clean, rel=0.3)


def test_a_rare_class_leaves_the_usual_k():
    X = np.random.default_rng(0).normal(size=(120, 2))
    assert make_learner("knn").fit(X, np.arange(120) < 3).params["k"] == 5
