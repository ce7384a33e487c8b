from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import norm
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KernelDensity, KNeighborsClassifier

from stpr_gui.algorithms import Gaussian, RBFKernel, make_learner
from stpr_gui.algorithms.decisions.truth import BayesDecision
from tests.samples import RIPLEY, clouds, seeds, separated


@given(seeds, st.integers(1, 9), st.integers(2, 4))
def test_knn_agrees_with_scikit_learn(seed, k, classes):
    (X, y), (new, _) = clouds(seed, classes=classes), clouds(seed + 1, 300)
    np.testing.assert_array_equal(
        make_learner("knn", k=k).fit(X, y).predict(new), KNeighborsClassifier(k).fit(X, y).predict(new)
    )


@pytest.mark.parametrize(("k", "classes"), [(1, 2), (5, 2), (1, 3), (6, 3)])
def test_knns_sparing_grid_decides_like_the_full_one(k, classes):
    model, axis = make_learner("knn", k=k).fit(*clouds(0, 200, classes)), np.linspace(-3, 3, 200)
    values = model.function.on_grid(axis, axis)
    shown = values[0] > 0 if classes == 2 else values.argmax(axis=0)
    assert np.mean(shown.ravel() != model.predict([(x, y) for y in axis for x in axis])) < 2e-3


def test_knn_shows_the_neighbours_of_a_point():
    X, point = RIPLEY[0], np.array([0.1, 0.5])
    *_, rings = make_learner("knn", k=4).fit(*RIPLEY).marks_at(point)
    np.testing.assert_array_equal(rings.points, X[np.argsort(np.linalg.norm(X - point, axis=1))[:4]])


@given(seeds, st.sampled_from([0.05, 0.5]))
def test_parzen_agrees_with_kernel_density(seed, sigma):
    (X, y), new = clouds(seed, 500, classes=3), 3 * clouds(seed + 1, 400)[0]
    logs = -np.square(new[:, None] - X).sum(axis=2) / (2 * sigma**2)
    expected = np.transpose([np.logaddexp.reduce(logs[:, y == k], axis=1) for k in range(3)]) - np.log(
        500 * 2 * np.pi * sigma**2
    )
    model = make_learner("parzen", sigma=sigma).fit(X, y)
    np.testing.assert_allclose(model.decision_function(new), expected, atol=1e-5)
    np.testing.assert_array_equal(model.predict(new), expected.argmax(axis=1))
    own = KernelDensity(bandwidth=sigma).fit(X[y == 0]).score_samples(X[y == 0]) + np.log(np.mean(y == 0))
    np.testing.assert_allclose(model.decision_function(X[y == 0])[:, 0], own, atol=1e-5)


@given(seeds)
def test_kmeans_agrees_with_scikit_learn_and_never_rises(seed):
    X, _ = clouds(seed, 120, classes=3)
    steps = list(
        make_learner("kmeans", start="drawn").steps(X, gaussians=[Gaussian(mean, np.eye(2)) for mean in X[:4]])
    )
    theirs = KMeans(4, init=X[:4], n_init=1, tol=0).fit(X)
    np.testing.assert_allclose(steps[-1].model.values["means"], theirs.cluster_centers_, atol=1e-9)
    assert (
        steps[-1].numbers[0] == pytest.approx(theirs.inertia_) and np.diff([s.numbers[0] for s in steps]).max() < 1e-9
    )


@given(seeds, st.integers(2, 4), st.sampled_from([0.1, 100]))
def test_logistic_regression_agrees_with_scikit_learn(seed, classes, C):
    X, y = clouds(seed, 90, classes)
    scores = make_learner("logistic", C=C).fit(X, y).decision_function(X)
    probabilities = softmax(np.column_stack([0 * scores, scores]) if classes == 2 else scores, axis=1)
    np.testing.assert_allclose(
        probabilities, LogisticRegression(C=C, tol=1e-10, max_iter=5000).fit(X, y).predict_proba(X), atol=1e-4
    )


@given(seeds, st.integers(2, 3))
def test_each_stump_is_the_best_and_then_no_better_than_chance(seed, classes):
    X, y = clouds(seed, 24, classes)
    steps = list(make_learner("adaboost", rounds=6).steps(X, y))
    every_stump = [
        np.where(X[:, axis] > t, a, b) != y
        for axis in (0, 1)
        for t in np.sort(X[:, axis])[:-1]
        for a, b in product(range(classes), repeat=2)
    ]
    for before, after in zip(steps[:-1], steps[1:], strict=True):  # noqa: RUF007
        weights, wrong = before.model.values["point_weights"], after.model.stumps[-1].classify(X) != y
        assert weights @ wrong == pytest.approx((np.array(every_stump) @ weights).min()) == after.numbers[0]
        assert not wrong.any() or after.model.values["point_weights"] @ wrong == pytest.approx(1 - 1 / classes)


@given(seeds)
def test_the_kernel_perceptron_with_a_linear_kernel_is_the_perceptron(seed):
    X, y = separated(seed)
    dual, primal = (
        make_learner("kernel-perceptron", kernel="linear").steps(X, y),
        make_learner("perceptron").steps(X, y),
    )
    for a, b in zip(dual, primal, strict=True):
        np.testing.assert_allclose(a.model.decision_function(X), b.model.decision_function(X), atol=1e-9)


def test_the_kernel_perceptron_separates_what_no_line_does():
    X, y = np.array([[0, 0], [1, 1], [0, 1], [1, 0]]), [0, 0, 1, 1]
    assert list(make_learner("kernel-perceptron").fit(X, y).predict(X)) == y
    assert make_learner("kernel-perceptron", kernel="linear").fit(X, y).status == "no-solution"


@given(seeds, st.sampled_from([1e-4, 0.1]))
def test_kernel_fisher_equals_its_dual_form(seed, ridge):
    """With w = Σαφ on centred features, (S + λI)w ∝ Δ becomes (LK + λI)α ∝ d."""
    X, y = clouds(seed, 51)
    centring = np.eye(51) - 1 / 51
    K = centring @ RBFKernel(sigma=1)(X, X) @ centring
    within, d = np.eye(51) - (y[:, None] == y) / np.bincount(y)[y], (2 * y - 1) / np.bincount(y)[y]
    scores = K @ np.linalg.solve(within @ K + ridge * K.trace() * np.eye(51), d)
    low, high = scores[y == 0].mean(), scores[y == 1].mean()
    model = make_learner("kernel-fisher", sigma=1, ridge=ridge).fit(X, y)
    np.testing.assert_allclose(model.decision_function(X), (2 * scores - low - high) / (high - low), atol=1e-4)


@pytest.mark.parametrize(("prior", "loss"), [(0.5, 1), (0.8, 1), (0.5, 5)])
def test_the_bayes_risk_of_two_round_gaussians_is_the_textbooks(prior, loss):
    groups = [[Gaussian([0, 0], np.eye(2))], [Gaussian([2, 0], np.eye(2))]]
    rule = BayesDecision(groups, np.array([prior, 1 - prior]), np.array([[0, 1.0], [loss, 0]]))
    cut = 1 + np.log(prior / (1 - prior) / loss) / 2
    first, second = prior * norm.sf(cut), (1 - prior) * norm.cdf(cut - 2)
    assert list(rule(np.array([[cut - 1e-6, 3], [cut + 1e-6, -3]])).argmax(axis=1)) == [0, 1]
    np.testing.assert_allclose(rule.performance(), [first + second, 0, first + loss * second], atol=3e-4)
    band = np.log(4) / 2  # with a reject cost of 0.2, the odds must exceed 4
    rejecting = BayesDecision(groups, np.array([0.5, 0.5]), 1 - np.eye(2), 0.2).performance()
    np.testing.assert_allclose(rejecting[:2], [norm.sf(1 + band), norm.cdf(1 + band) - norm.cdf(1 - band)], atol=1e-3)
