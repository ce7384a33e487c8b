from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from stpr_gui.algorithms import make_learner
from stpr_gui.algorithms.linear.separability import separable, signed_points
from tests.samples import RIPLEY, RIPLEY_TEST, clouds, ripley_errors, seeds, separated


@given(seeds, st.sampled_from(["perceptron", "kozinec"]), st.integers(2, 5), st.integers(2, 4))
def test_separable_classes_get_separated(seed, id, classes, dimension):
    X, y = separated(seed, classes=classes, dimension=dimension)
    model = make_learner(id).fit(X, y)
    scores = X @ np.transpose(model.values["w"]) + model.values["b"]
    assert model.status == "converged"
    np.testing.assert_array_equal(scores > 0 if classes == 2 else scores.argmax(axis=1), y)


@given(seeds)
def test_the_perceptron_adds_the_first_wrong_point_within_novikoffs_bound(seed):
    X, y = separated(seed)
    Z = signed_points(X, 2.0 * y - 1)
    path = [np.append(s.model.values["w"], s.model.values["b"]) for s in make_learner("perceptron").steps(X, y)]
    for before, after in pairwise(path):
        np.testing.assert_allclose(after - before, Z[Z @ before <= 0][0], atol=1e-12)
    best = SVC(kernel="linear", C=1e6).fit(np.vstack([Z, -Z]), np.repeat([1, 0], len(Z))).coef_[0]
    assert len(path) - 1 <= np.square(Z).sum(axis=1).max() * (best @ best)


@given(seeds)
def test_kozinecs_bounds_enclose_the_widest_margin(seed):
    X, y = separated(seed)
    widest = 1 / np.linalg.norm(SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y).coef_)
    lower, upper = np.transpose([step.numbers for step in make_learner("kozinec", epsilon=0.01).steps(X, y)])
    assert lower.max() <= widest + 1e-6 and upper.min() >= widest - 1e-6
    assert np.diff(upper).max(initial=0) <= 1e-12 and upper[-1] - lower[-1] < 0.01


def test_a_loose_epsilon_still_separates():
    X, y = separated(1)
    np.testing.assert_array_equal(make_learner("kozinec", epsilon=100).fit(X, y).predict(X), y)


@given(seeds, st.floats(2, 6))
def test_separability_agrees_with_a_linear_programme(seed, distance):
    X, y = clouds(seed, 30, distance=distance)
    feasible = linprog(np.zeros(3), -signed_points(X, 2.0 * y - 1), -np.ones(len(X)), bounds=(None, None)).success
    assert separable(X, 2.0 * y - 1) == separable(X * 1e-3 + 1e4, 2.0 * y - 1) == feasible


@pytest.mark.parametrize("id", ["perceptron", "kozinec"])
@pytest.mark.parametrize("data", [RIPLEY, clouds(0, classes=3, distance=1)])
def test_no_solution_is_said_at_once_and_the_run_goes_on(id, data):
    steps = list(make_learner(id).steps(*data))
    assert steps[0].model.status == "no-solution" and "not linearly separable" in steps[0].model.message
    assert len(steps) > 10


@pytest.mark.parametrize("id", ["perceptron", "kozinec", "fisher", "anderson"])
@pytest.mark.parametrize("mapping", ["quadratic", "kernel-pca"])
def test_a_mapping_separates_a_ring_from_its_centre(id, mapping):
    rng = np.random.default_rng(0)
    angles, y = rng.uniform(0, 7, 80), np.arange(80) % 2
    X = np.column_stack([np.cos(angles), np.sin(angles)]) * (0.3 + y + rng.uniform(0, 0.3, 80))[:, None] + [
        0.5,
        -0.3,
    ]
    model = make_learner(id, mapping=mapping).fit(X, y)
    np.testing.assert_array_equal(model.predict(X), y)
    if mapping == "quadratic":  # the reported conic is the function itself
        conic = PolynomialFeatures(2, include_bias=False).fit_transform(X) @ model.values["w"] + model.values["b"]
        np.testing.assert_allclose(conic, model.decision_function(X), atol=1e-9)


@given(seeds, st.integers(2, 5))
def test_fishers_direction_solves_sw_equals_delta(seed, dimension):
    X, y = clouds(seed, 51, dimension=dimension)
    means = np.array([X[y == k].mean(axis=0) for k in (0, 1)])
    S, delta = (X - means[y]).T @ (X - means[y]), means[1] - means[0]
    classic, qp = (make_learner("fisher", solver=solver).fit(X, y) for solver in ("classic", "quadprog"))
    np.testing.assert_allclose(S @ classic.values["w"], delta, atol=1e-9)
    np.testing.assert_allclose(qp.decision_function(means), [-1, 1], atol=1e-9)
    assert classic.values["criterion"] == pytest.approx(delta @ np.linalg.solve(S, delta)) == qp.values["criterion"]


@given(seeds, st.integers(1, 5), st.integers(2, 4))
def test_polynomial_coefficients_in_plot_units_solve_the_normal_equations(seed, degree, classes):
    X, y = clouds(seed, 90, classes)
    model = make_learner("polynomial", degree=degree).fit(X, y)
    A = (X[:, None, :] ** model.values["exponents"]).prod(axis=2)
    outputs = A @ model.values["coefficients"].T
    np.testing.assert_allclose(A.T @ (outputs - np.eye(classes)[y]) / np.linalg.norm(A, axis=0)[:, None], 0, atol=1e-7)
    np.testing.assert_array_equal(outputs.argmax(axis=1), model.predict(X))


@pytest.mark.parametrize("data", [RIPLEY, RIPLEY_TEST, clouds(0, 9000)])
def test_the_residual_falls_with_the_degree(data):
    errors = [
        make_learner("polynomial", degree=degree).fit(*data).values["squared_error"] for degree in range(1, 16, 2)
    ]
    assert (np.diff(errors) < 0).all()


@pytest.mark.parametrize(
    ("id", "settings", "errors"),
    [
        ("fisher", {}, (14.4, 10.8)),
        ("polynomial", {"degree": 1}, (14.4, 10.8)),
        ("polynomial", {"degree": 2}, (14.8, 9.4)),
        ("polynomial", {"degree": 6}, (12.0, 10.2)),
        ("polynomial", {"degree": 10}, (8.8, 13.4)),
    ],
)
def test_ripley(id, settings, errors):
    assert ripley_errors(make_learner(id, **settings).fit(*RIPLEY)) == errors


def test_one_stray_among_many_points_is_noticed():
    X, y = separated(0, 6000)
    assert separable(X, 2.0 * y - 1)
    assert not separable(np.insert(X, 7, X[y == 1].mean(axis=0), axis=0), np.insert(2.0 * y - 1, 7, -1))
