import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from stpr_gui.algorithms import CannotFit, Gaussian, make_learner
from tests.samples import RIPLEY, clouds, ripley_errors, seeds

FORMS = ["full", "diagonal", "spherical"]


@given(seeds, st.sampled_from(["full", "shared", "diagonal"]))
def test_the_bayes_rule_scores_are_log_joint_densities(seed, form):
    X, y = clouds(seed, 62, classes=3, dimension=3)
    covariances = [np.cov(X[y == k].T, bias=True) for k in range(3)]
    if form == "shared":
        covariances = [np.average(covariances, axis=0, weights=np.bincount(y))] * 3
    elif form == "diagonal":
        covariances = [np.diag(np.diag(covariance)) for covariance in covariances]
    expected = [
        np.log(np.mean(y == k)) + multivariate_normal(X[y == k].mean(axis=0), covariances[k]).logpdf(X)
        for k in range(3)
    ]
    np.testing.assert_allclose(
        make_learner("gaussian", covariance=form).fit(X, y).decision_function(X), np.transpose(expected)
    )


def test_the_bayes_rule_from_ripleys_true_gaussians():
    means = {(-0.7, 0.3): 0, (0.3, 0.3): 0, (-0.3, 0.7): 1, (0.4, 0.7): 1}
    model = make_learner("gaussian").fit(gaussians=[Gaussian(mean, 0.03 * np.eye(2), k) for mean, k in means.items()])
    assert ripley_errors(model) == (13.2, 8.0)


@given(seeds, st.sampled_from(FORMS))
def test_em_follows_scikit_learn_from_the_means_that_were_placed(seed, form):
    X, _ = clouds(seed, 150, classes=3, distance=4)
    start = [Gaussian(mean, np.eye(2)) for mean in X[:3]]
    ours = make_learner("em", start="drawn", covariance=form, max_steps=8, tolerance=1e-15).fit(X, gaussians=start)
    precisions = {"full": [np.eye(2)] * 3, "diagonal": np.ones((3, 2)), "spherical": np.ones(3)}[form]
    theirs = GaussianMixture(
        3,
        covariance_type=form.removesuffix("onal"),
        max_iter=4,
        tol=0,
        reg_covar=0,
        means_init=X[:3],
        weights_init=np.ones(3) / 3,
        precisions_init=precisions,
    )
    with warnings.catch_warnings(action="ignore"):
        theirs.fit(X)
    np.testing.assert_allclose(ours.values["means"], theirs.means_, atol=1e-9)
    np.testing.assert_allclose(ours.values["weights"], theirs.weights_, atol=1e-9)
    assert ours.values["log_likelihood"] == pytest.approx(theirs.score(X) * len(X))


@given(
    seeds,
    st.sampled_from(FORMS),
    st.sampled_from(["all", "per-class"]),
    st.sampled_from(["k-means", "random"]),
)
def test_the_likelihood_never_falls_and_a_seed_repeats(seed, form, scope, start):
    learner = make_learner("em", components=4, covariance=form, scope=scope, start=start, seed=seed)
    curve, again = ([step.numbers[0] for step in learner.steps(*clouds(seed, 40))] for _ in range(2))
    assert np.diff(curve).min() > -1e-6 and curve == again


@pytest.mark.parametrize("form", FORMS)
def test_a_collapsed_component_is_named(form):
    X = np.vstack([clouds(0)[0], np.full((4, 2), 30.0)])
    model = make_learner("em", covariance=form).fit(X)
    assert "Component 2 has collapsed" in model.message and np.isfinite(model.values["log_likelihood"])


def test_components_keep_their_colours_during_a_drag():
    X, learner = RIPLEY[0].copy(), make_learner("em", components=4)
    before = learner.fit(X)
    for _ in range(40):
        X[7] += 0.02, 0.01
        after = learner.fit(X, previous=before)
        distances = np.linalg.norm(after.values["means"][:, None] - before.values["means"], axis=2)
        assert list(distances.argmin(axis=1)) == [0, 1, 2, 3]
        before = after


@given(seeds, st.integers(2, 3))
def test_the_minimax_ellipse_is_the_smallest_that_holds_the_points(seed, d):
    """John's condition: some weights on the points that touch the ellipse reproduce its mean and covariance."""
    X, _ = clouds(seed, 25, dimension=d)
    values = make_learner("minimax", epsilon=1e-7).fit(X).values
    Z = (X - values["means"][0]) @ np.linalg.inv(np.linalg.cholesky(values["covariances"][0])).T
    distances = np.square(Z).sum(axis=1)
    lifted = np.column_stack([Z, np.ones(len(Z))])[distances > d - 1e-2]
    assert distances.max() < d + 1e-6
    assert nnls(np.einsum("ni,nj->ijn", lifted, lifted).reshape(-1, len(lifted)), np.eye(d + 1).ravel())[1] < 1e-3
    assert values["lower"] == pytest.approx(
        multivariate_normal(values["means"][0], values["covariances"][0]).logpdf(X).min()
    )


@given(seeds)
def test_counting_keeps_the_optimum_between_its_bounds(seed):
    X, _ = clouds(seed, 15)
    optimum = make_learner("minimax", epsilon=1e-6).fit(X).values["lower"]
    lower, upper = np.transpose(
        [step.numbers for step in make_learner("minimax", solver="counting", epsilon=0.1).steps(X)]
    )
    assert lower.max() <= optimum + 1e-6 and upper.min() >= optimum and upper[-1] - lower[-1] < 0.1


def test_minimax_needs_points_off_a_line():
    with pytest.raises(CannotFit, match="of class b must spread"):
        make_learner("minimax").fit([[0, 0], [1, 0], [0, 1], [3, 3], [4, 4], [5, 5]], list("aaabbb"))


@given(seeds, st.integers(1, 4))
def test_table_em_keeps_the_margins_and_climbs(seed, states):
    counts = np.random.default_rng(seed).poisson(3, (5, 4)) + np.eye(5, 4)
    steps = list(
        make_learner("em-independent", states=states, seed=seed, max_steps=200, restarts=2).steps(table=counts)
    )
    values = steps[-1].model.values
    fitted = np.einsum("k,kx,ky->xy", values["weights"], values["row_conditionals"], values["column_conditionals"])
    for axis in (0, 1):
        np.testing.assert_allclose(fitted.sum(axis=axis), counts.sum(axis=axis) / counts.sum())
    assert values["log_likelihood"] == pytest.approx((counts * np.log(fitted))[counts > 0].sum())
    assert np.diff([step.numbers[0] for step in steps]).min() > -1e-9


@given(seeds)
def test_table_em_reproduces_a_table_of_the_models_form(seed):
    rng = np.random.default_rng(seed)
    table = rng.dirichlet(np.ones(5), 2).T @ rng.dirichlet(np.ones(4), 2) / 2
    np.testing.assert_allclose(
        make_learner("em-independent", tolerance=1e-13).fit(table=table).values["fitted"], table, atol=1e-4
    )


def test_two_states_can_end_at_a_local_maximum():
    counts = [[9, 1, 1], [1, 7, 1], [1, 1, 5]]
    ends = {
        round(
            make_learner("em-independent", restarts=1, seed=s).fit(table=counts).values["mean_log_likelihood"],
            4,
        )
        for s in range(30)
    }
    assert ends == {-1.9029, -1.9309, -1.9863}
    assert make_learner("em-independent").fit(table=counts).values["mean_log_likelihood"] == pytest.approx(-1.902917)


def test_points_are_binned_with_the_top_row_first():
    model = make_learner("em-independent", bins=2).fit([[0, 0], [0, 1], [0.1, 0.9], [1, 1], [1, 0.8], [0.9, 0.7]])
    assert model.values["counts"].tolist() == [[2, 3], [1, 0]]
