"""Decision tasks, costs, estimates with a prior, and local densities, against answers found in other ways."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from scipy.sparse import csr_array
from scipy.stats import invwishart, multivariate_normal, multivariate_t, norm

from stpr_gui.algorithms import CannotFit, Gaussian, WithCosts, make_learner
from tests.samples import RIPLEY, clouds, seeds


def bells(mean=2.0, sigma=1.0, dimension=1):
    shift = np.eye(dimension)[0]
    return [
        Gaussian(0 * shift, np.eye(dimension), "a"),
        Gaussian(mean * shift, np.diag(1 + (sigma**2 - 1) * shift), "b"),
    ]


@pytest.mark.parametrize("dimension", [1, 2, 5])
@pytest.mark.parametrize(
    ("task", "errors", "undecided"),
    [
        ("bayes", [0.1587, 0.1587], [0, 0]),
        ("neyman-pearson", [0.3613, 0.05], [0, 0]),
        ("minimax", [0.1587, 0.1587], [0, 0]),
        ("wald", [0.05, 0.05], [0.3113, 0.3113]),
    ],
)
def test_the_reference_values(task, errors, undecided, dimension):
    values = make_learner("decision", task=task).fit(gaussians=bells(dimension=dimension)).values
    assert_allclose([values["errors"], values["undecided"]], [errors, undecided], atol=1e-4 if dimension == 1 else 1e-3)


def linear_program(task, first, second, epsilon):
    """The unknowns are each cell's probability of the decision 1, then of 2, and then the bound to be minimised."""
    none, n = np.zeros_like(first), len(first)
    wrong = [[*none, *first, 0], [*second, *none, 0]]
    open_ = [[*-first, *-first, -1], [*-second, *-second, -1]]
    whole = csr_array(np.hstack([np.eye(n), np.eye(n), np.zeros((n, 1))]))
    goal = np.eye(2 * n + 1)[-1]
    if task == "wald":
        rows, limits = np.vstack([wrong, open_, whole.toarray()]), [epsilon, epsilon, -1, -1, *np.ones(n)]
        return linprog(goal, csr_array(rows), limits).fun
    rows = np.array(wrong) - (goal if task == "minimax" else [goal, 0 * goal])
    return linprog(goal, rows, [0, 0 if task == "minimax" else epsilon], whole, np.ones(n)).fun


@given(
    st.floats(0, 2.5), st.floats(1.3, 3), st.floats(0.01, 0.3), st.sampled_from(["neyman-pearson", "minimax", "wald"])
)
def test_unequal_variances_agree_with_a_linear_program(mean, sigma, epsilon, task):
    edges = np.concatenate([[-np.inf], np.linspace(-7, 9, 500), [np.inf]])
    first, second = np.diff(norm.cdf(edges)), np.diff(norm.cdf(edges, mean, sigma))
    model = make_learner("decision", task=task, epsilon=epsilon).fit(gaussians=bells(mean, sigma))
    errors, undecided = model.values["errors"], model.values["undecided"]
    ours = {"neyman-pearson": errors[0], "minimax": errors.max(), "wald": undecided.max()}[task]
    assert ours == pytest.approx(linear_program(task, first, second, epsilon), abs=1e-3)


@pytest.mark.parametrize("task", ["bayes", "neyman-pearson", "minimax", "wald"])
def test_the_rule_makes_the_errors_that_it_states_in_the_plane(task):
    first = [Gaussian([0, 0], [[1, 0.6], [0.6, 1]], 0), Gaussian([2, -2], 0.3 * np.eye(2), 0)]
    second = Gaussian([1.5, 0], [[3, -1], [-1, 1]], 1)
    model, rng = make_learner("decision", task=task).fit(gaussians=[*first, second]), np.random.default_rng(0)
    for k, group in enumerate([first, [second]]):
        decided = model.predict(np.vstack([rng.multivariate_normal(g.mean, g.covariance, 100_000) for g in group]))
        shares = [np.mean(decided == 1 - k), np.mean(np.equal(decided, None))]
        assert_allclose(shares, [model.values["errors"][k], model.values["undecided"][k]], atol=4e-3)


def test_the_risk_touches_the_bayes_risk_and_is_flat_for_minimax():
    bayes = make_learner("decision", prior=0.8, loss=2).fit(gaussians=bells())
    least, own, touch = next(bayes.charts()).marks
    prior = least.points[1:-1, 0]
    threshold = 1 + np.log(prior / (2 * (1 - prior))) / 2
    assert_allclose(
        least.points[1:-1, 1], prior * norm.sf(threshold) + 2 * (1 - prior) * norm.cdf(threshold - 2), atol=2e-4
    )
    assert (own.points[:, 1] >= least.points[:, 1] - 1e-6).all()
    assert_allclose(touch.points[0], least.points[80], atol=1e-6)
    least, own, _ = next(make_learner("decision", task="minimax").fit(gaussians=bells(1, 2)).charts()).marks
    assert_allclose(own.points[:, 1], least.points[:, 1].max(), atol=2e-4)


def test_like_classes_are_refused():
    with pytest.raises(CannotFit, match="same distribution"):
        make_learner("decision").fit(gaussians=bells(0, 1))


@pytest.mark.parametrize("id", ["logistic", "gaussian", "knn", "parzen", "histogram"])
@pytest.mark.parametrize("classes", [2, 3])
def test_costs_give_the_decision_of_least_risk(id, classes):
    X, y = clouds(1, 100, classes)
    learned, rng = make_learner(id).fit(X[:91], y[:91]), np.random.default_rng(0)
    priors, losses = rng.uniform(1, 3, classes), rng.uniform(0.5, 2, (classes, classes)) * (1 - np.eye(classes))
    model = WithCosts(learned, priors, losses, reject_cost=0.15)
    posteriors = learned.predict_proba(X) * priors / np.bincount(y[:91])
    posteriors /= posteriors.sum(axis=1, keepdims=True)
    assert_allclose(model.predict_proba(X), posteriors, atol=1e-9)
    best = np.column_stack([posteriors @ losses, np.full(len(X), 0.15)]).argmin(axis=1)
    assert model.predict(X).tolist() == [None if k == classes else k for k in best] and classes in best


@given(seeds, st.floats(0.1, 30), st.integers(1, 3))
def test_the_map_estimate_is_the_posteriors_peak(seed, strength, d):
    X = np.random.default_rng(seed).normal(3, 2, (12, d))
    prior = Gaussian(np.arange(d), np.eye(d) + 0.3)
    steps = list(make_learner("gaussian", estimate="map", strength=strength).steps(X, gaussians=[prior]))
    for n, step in enumerate(steps):
        assert_allclose(step.model.values["means"][0], (strength * prior.mean + X[:n].sum(axis=0)) / (strength + n))
    assert len(steps) == 13
    assert_allclose(steps[0].model.values["covariances"][0], prior.covariance)

    def log_posterior(mean, covariance):
        wishart = invwishart(strength + d + 1, (strength + 2 * d + 3) * prior.covariance).logpdf(covariance)
        of_mean = multivariate_normal(prior.mean, covariance / strength).logpdf(mean)
        return wishart + of_mean + multivariate_normal(mean, covariance).logpdf(X).sum()

    (mean,), (covariance,) = (steps[-1].model.values[key] for key in ("means", "covariances"))
    assert all(log_posterior(mean, covariance) > log_posterior(mean, covariance * k) for k in (0.99, 1.01))


def test_the_predictive_density_is_the_posteriors_average():
    X, rng, prior = np.array([[0.5, 1], [2, 0], [1, 3]]), np.random.default_rng(0), Gaussian([0, 0], np.eye(2))
    model = make_learner("gaussian", estimate="bayesian", strength=1).fit(X, gaussians=[prior])
    covariances = invwishart(4, 8 * np.eye(2)).rvs(200_000, rng)
    means = (np.linalg.cholesky(covariances) @ rng.normal(size=(200_000, 2, 1)))[..., 0]

    def densities(x):
        squares = np.einsum("ni,nij,nj->n", x - means, np.linalg.inv(covariances), x - means)
        return np.exp(-squares / 2) / (2 * np.pi * np.sqrt(np.linalg.det(covariances)))

    likelihoods = np.prod([densities(x) for x in X], axis=0)
    for x in [1.0, 1], [-3.0, 4]:
        assert np.exp(model.log_density([x])[0]) == pytest.approx(
            np.average(densities(x), weights=likelihoods), rel=0.03
        )
    values = model.values
    student = multivariate_t(values["means"][0], 5 * values["mean_scales"][0], values["degrees_of_freedom"][0])
    assert_allclose(model.log_density(X), student.logpdf(X))


def test_the_charted_posterior_narrows_and_many_points_come_in_strides():
    X = np.random.default_rng(0).normal(size=(20_000, 1))
    steps = list(make_learner("gaussian", estimate="map").steps(X))
    assert len(steps) < 400 and steps[-1].model.values["means"][0] == pytest.approx(X.mean())
    peaks = []
    for step in steps[1], steps[20], steps[200]:
        posterior = next(step.model.charts()).marks[-1].points
        peaks.append(posterior[:, 1].max())
        assert np.trapezoid(posterior[:, 1], posterior[:, 0]) == pytest.approx(1, abs=0.03)
    assert peaks == sorted(peaks)


@given(seeds, st.integers(1, 12), st.integers(1, 3))
def test_the_histogram_is_numpys(seed, bins, d):
    X = np.random.default_rng(seed).normal(size=(80, d))
    density, edges = np.histogramdd(X, bins, density=True)
    middles = np.stack(np.meshgrid(*((own[1:] + own[:-1]) / 2 for own in edges), indexing="ij"), -1).reshape(-1, d)
    model = make_learner("histogram", bins=bins).fit(X)
    assert_allclose(np.exp(model.log_density(middles)), density.ravel(), atol=1e-12)
    assert not model.is_classifier and np.exp(model.log_density(X.max(axis=0)[None] + 1)) < 1e-20


def test_the_histogram_chooses_a_cells_most_common_class():
    X, y = RIPLEY[0][:, 1:], RIPLEY[1]
    counts = np.array([np.histogram(X[y == k], 7, (X.min(), X.max()))[0] for k in (0, 1)])
    middles = X.min() + np.ptp(X) * (np.arange(7)[:, None] + 0.5) / 7
    assert_array_equal(make_learner("histogram", bins=7).fit(X, y).predict(middles), counts.argmax(axis=0))


@pytest.mark.parametrize(("d", "ball"), [(1, 2), (2, np.pi), (12, np.pi**6 / 720)])
def test_the_density_of_nearest_neighbours(d, ball):
    X, probes = np.split(np.random.default_rng(d).normal(size=(70, d)), [60])
    radii = np.sort(np.linalg.norm(probes[:, None] - X, axis=2))[:, 6]
    assert_allclose(np.exp(make_learner("knn", k=7).fit(X).log_density(probes)), 7 / (60 * ball * radii**d))


@pytest.mark.parametrize("n", [30, 3_000])
def test_parzen_on_a_line_is_a_mean_of_bells(n):
    X, probes = np.random.default_rng(0).normal(size=(n, 1)), np.linspace(-6, 6, 200)[:, None]
    expected = norm.pdf(probes, X.T, 0.3).mean(axis=1)
    assert_allclose(np.exp(make_learner("parzen", sigma=0.3).fit(X).log_density(probes)), expected, rtol=1e-6)
