"""Wine and the digits: the published results, and the fast paths for many features against the plain ones."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import SVC
from threadpoolctl import threadpool_info, threadpool_limits

from stpr_gui.algorithms import BUILT_IN, CannotFit, Data, Learner, Model, RBFKernel, Step, make_learner
from stpr_gui.algorithms.core.functions import Flat, chosen_class
from stpr_gui.algorithms.gaussians.mixture import Mixture
from stpr_gui.algorithms.linear.separability import Inequalities
from stpr_gui.scene.datasets import DATASETS
from stpr_gui.scene.directions import fisher_directions, principal_directions
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.scene import Study
from stpr_gui.scene.studies import examine
from tests.samples import clouds, seeds


@cache
def data(id):
    scene = DATASETS[id].load()
    return scene.points.X, scene.points.labels, scene.test.X, scene.test.labels


@pytest.mark.parametrize(
    ("id", "settings", "error", "leeway"),
    [
        ("knn", {"k": 1}, 2.00, 0.06),
        ("knn", {"k": 3}, 2.17, 0.12),
        ("knn", {"k": 5}, 2.11, 0.12),
        ("svm", {"sigma": 25, "C": 10, "multiclass": "one-against-one"}, 1.73, 0.12),
        ("logistic", {"C": 0.01}, 4.95, 0.06),
    ],
)
def test_the_published_errors_on_the_digits(id, settings, error, leeway):
    X, y, test, truth = data("digits")
    assert 100 * np.mean(make_learner(id, **settings).fit(X, y).predict(test) != truth) == pytest.approx(
        error, abs=leeway
    )


@pytest.mark.parametrize(("covariance", "errors"), [("full", 1), ("shared", 2)])
def test_the_published_errors_on_wine_leaving_one_out(covariance, errors):
    X, y, *_ = data("wine")
    learner = make_learner("gaussian", covariance=covariance)
    assert (
        sum(learner.fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])[0] != y[i] for i in range(178)) == errors
    )


@pytest.mark.parametrize("id", BUILT_IN)
def test_every_learner_reads_the_digits_or_says_why_not(id):
    X, y, test, truth = data("digits")
    try:
        model = make_learner(id).fit(X[:1200], y[:1200])
    except CannotFit as refusal:
        assert any(cause in str(refusal) for cause in ("two classes", "features"))
        return
    assert np.isfinite(model.decision_function(test)).all()
    assert not model.is_classifier or np.mean(model.predict(test) != truth) < (
        0.4 if id in ("adaboost", "decision-tree") else 0.13
    )


def test_keslers_matrix_multiplies_as_its_rows_do():
    X, y = clouds(0, 30, classes=4, dimension=3)
    system, v = Inequalities.of(X, y, 4), np.random.default_rng(0).normal(size=16)
    scores = np.column_stack([X, np.ones(30)]) @ v.reshape(4, 4).T
    assert_allclose(system.Z @ v, scores[system.points, y[system.points]] - scores[system.points, system.rivals])
    assert_allclose(system.Z @ v, [system.Z[row] @ v for row in range(90)])


def test_the_perceptron_separates_many_classes():
    X, y = clouds(0, 80, classes=8, distance=30)
    model = make_learner("perceptron").fit(X, y)
    assert model.status == "converged" and (model.predict(X) == y).all()


@pytest.mark.parametrize("offset", [0, 1e7])
@pytest.mark.parametrize("sigma", [1e-3, 3])
def test_the_kernel_in_many_dimensions_keeps_its_digits(offset, sigma):
    U = np.random.default_rng(0).normal(size=(20, 30)) + offset
    V = U + 1e-4
    assert_allclose(
        RBFKernel(sigma=sigma)(U, V), np.exp(-np.square(U[:, None] - V).sum(axis=2) / (2 * sigma**2)), atol=1e-8
    )


@pytest.mark.parametrize("id", ["svm", "knn", "parzen", "logistic", "gaussian", "adaboost", "kernel-pca"])
@pytest.mark.parametrize("is_sheared", [False, True])
def test_a_restricted_function_is_the_function_on_that_plane(id, is_sheared):
    X, y = clouds(0, 300, classes=3, dimension=10)
    model, rng = make_learner(id).fit(X, y), np.random.default_rng(1)
    flat = Flat(X.mean(axis=0) * (np.arange(10) > 1), rng.normal(size=(2, 10)) if is_sheared else np.eye(2, 10))
    uv = rng.normal(0, 2, (400, 2)) * np.geomspace(0.2, 20, 400)[:, None]
    plain, quick = model.function(flat.origin + uv @ flat.directions), model.function.restricted(flat)(uv)
    assert_allclose(quick[plain > -100], plain[plain > -100], atol=1e-7)
    assert not model.is_classifier or (chosen_class(quick.T) == chosen_class(plain.T)).all()


@pytest.mark.parametrize("shape", [(60, 5), (8, 20)])
def test_pca_is_scikit_learns(shape):
    X = np.random.default_rng(0).normal(size=shape) * np.arange(1, shape[1] + 1)
    ours, theirs = make_learner("pca", components=3).fit(X), PCA(3).fit(X)
    assert_allclose(ours.values["explained"], theirs.explained_variance_ratio_)
    assert_allclose(np.abs(ours.values["directions"] @ theirs.components_.T), np.eye(3), atol=1e-9)
    assert_allclose(ours.reconstruct(X), theirs.inverse_transform(theirs.transform(X)), atol=1e-9)


def test_kernel_pca_takes_thousands_of_points_of_many_features():
    X = np.random.default_rng(0).normal(size=(2_100, 12)) * np.linspace(1, 3, 12)
    ours, theirs = (
        make_learner("kernel-pca", sigma=7, components=3).fit(X),
        KernelPCA(3, kernel="rbf", gamma=1 / 98).fit(X),
    )
    assert_allclose(np.abs(ours.transform(X[:50] + 1)), np.abs(theirs.transform(X[:50] + 1)), atol=1e-6)


def test_kernel_fishers_two_solutions_agree_and_its_limit_is_told():
    X, y = clouds(0, 310, dimension=6)
    learner = make_learner("kernel-fisher", sigma=2)
    primal, dual = learner._primal(Data.checked(X, y)), learner.fit(X, y)
    assert_allclose(dual.decision_function(X + 0.3), primal.decision_function(X + 0.3), atol=1e-6)
    assert dual.values["criterion"] == pytest.approx(primal.values["criterion"])
    with pytest.raises(CannotFit, match="5,000 points"):
        learner.fit(*clouds(0, 5_001, dimension=20))


@pytest.mark.parametrize("n", [200, 2_500])
def test_a_preimage_is_stationary_and_nearer_the_circle(n):
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 7, n)
    X = np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 0.1, (n, 2))
    model = make_learner("kernel-pca", sigma=0.5, components=6).fit(X)
    Z = model.reconstruct(X[:40])
    assert np.linalg.norm(Z, axis=1).std() < np.linalg.norm(X[:40], axis=1).std() / 2

    def nearness(z):
        """φ(z) · (the projection of φ(x)), less a constant."""
        kernel = RBFKernel(sigma=0.5)
        return kernel(z, X).mean(axis=1) + np.vecdot(model.transform(z), model.transform(X[:40]))

    assert all((nearness(Z) > nearness(Z + 0.02 * step)).all() for step in np.vstack([np.eye(2), -np.eye(2)]))


def test_kernel_pca_takes_noise_off_the_digits():
    X, _, test, _ = data("digits")
    noisy = test[:30] + np.random.default_rng(0).normal(0, 5, (30, 64))
    denoised = make_learner("kernel-pca", components=30).fit(X[:800]).reconstruct(noisy)
    assert np.square(denoised - test[:30]).mean() < np.square(noisy - test[:30]).mean() / 2


@given(seeds)
def test_fishers_axes_are_scikit_learns(seed):
    X, y = clouds(seed, 120, classes=4, dimension=6)
    ours, theirs = X @ fisher_directions(X, y).T, LinearDiscriminantAnalysis(n_components=2).fit(X, y).transform(X)
    assert_allclose(np.abs(np.diag(np.corrcoef(ours.T, theirs.T), 2)), 1, atol=1e-6)


def test_the_second_axis_of_two_classes_is_unrelated_to_the_first():
    X, y = clouds(0, 100, dimension=5)
    first, second = (X @ fisher_directions(X, y).T).T
    assert abs(np.corrcoef(first, second)[0, 1]) < 1e-9 and second.std() > 0.5
    assert_array_equal(first[y == 1].mean() > first[y == 0].mean(), True)


def test_principal_axes_of_very_many_features_are_nearly_exact():
    X = np.random.default_rng(0).normal(size=(300, 600)) / np.arange(1, 601) ** 0.5
    assert_allclose(
        np.abs(principal_directions(X)[:2] @ PCA(2, svd_solver="full").fit(X).components_.T), np.eye(2), atol=1e-3
    )


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_a_scenes_fit_and_its_folds_have_one_thread_whatever_the_environment_says(monkeypatch):
    scene, seen = replace(DATASETS["ripley"].load(), study=Study("folds")), []
    run = type(scene.learner).run
    monkeypatch.setattr(type(scene.learner), "run", lambda self, data: seen.append(threads()) or run(self, data))
    with threadpool_limits(2):
        examine(evaluate(scene))
        assert seen == [{1}] * 6 and threads() == {2}


def test_the_callers_threads_are_held_only_while_a_fit_works():
    class Counting(Learner):
        title = "Counting"

        def run(self, data):
            yield Step(Model(data), str(threads()))
            raise CannotFit

    with threadpool_limits(2):
        with pytest.raises(CannotFit):
            Counting().fit(*clouds(0))
        assert threads() == {2}
        assert all(threads() == {2} for _ in make_learner("em").steps(*clouds(0)))
        Counting.run = lambda self, data: iter([Step(Model(data), str(threads()))])
        assert next(Counting().steps(*clouds(0))).sentence == "{1}"


@pytest.mark.parametrize("offset", [0, 1e7])
@pytest.mark.parametrize("form", ["diagonal", "shared"])
def test_the_cheap_covariances_give_the_densities_of_their_matrices(form, offset):
    X, y = clouds(0, 300, classes=3, dimension=20)
    for model in (
        make_learner("gaussian", covariance=form).fit(X + offset, y),
        make_learner("em", covariance="diagonal", components=3).fit(X + offset),
    ):
        parts = zip(*(model.values[key] for key in ("weights", "means", "covariances")), strict=True)
        expected = [np.log(w) + multivariate_normal(m, S).logpdf(X + offset) for w, m, S in parts]
        np.testing.assert_allclose(model.decision_function(X + offset).T, expected, rtol=1e-6)


@pytest.mark.parametrize("offset", [0, 1e7])
def test_k_means_and_em_among_many_features_end_at_their_clusters_moments(offset):
    X = np.random.default_rng(0).normal(size=(300, 20)) + 500 * (np.arange(300) % 2)[:, None]
    for model in (
        make_learner(id, **own).fit(X + offset)
        for id, own in (("kmeans", {"k": 2}), ("em", {"covariance": "diagonal"}))
    ):
        own = X[model.predict(X + offset) == 0]
        np.testing.assert_allclose(model.values["means"][0] - offset, own.mean(axis=0), atol=1e-5)
    np.testing.assert_allclose(np.diag(model.values["covariances"][0]), own.var(axis=0), rtol=1e-5)


@pytest.mark.parametrize("features", [30, 120])
def test_the_svm_among_many_features_is_libsvms(features):
    X, y = clouds(1, 240, classes=3, dimension=features, distance=1)
    sigma = X.std() * features**0.5
    ours = make_learner("svm", sigma=sigma, C=3, multiclass="one-against-one").fit(X, y)
    theirs = SVC(C=3, gamma=0.5 / sigma**2, tol=1e-8, decision_function_shape="ovo").fit(X, y)
    np.testing.assert_allclose(ours.machines(X), -theirs.decision_function(X), atol=1e-4)


def test_logistic_regression_with_many_weights_has_no_slope_left():
    X, y = clouds(2, 400, classes=5, dimension=80, distance=1)
    model = make_learner("logistic", C=0.5).fit(X, y)
    gradient = (model.predict_proba(X) - np.eye(5)[y]).T @ X + model.values["w"] / 0.5
    assert np.abs(gradient).max() < 1e-3


def test_a_very_flat_covariance_has_the_density_of_its_factor():
    L = np.tril(np.random.default_rng(0).normal(size=(5, 5)), -1) * 1e3 + np.eye(5)
    L[1:, 1:] = np.eye(4) * 1e-2
    mixture = Mixture(np.ones(1), np.zeros((1, 5)), (L @ L.T)[None])
    assert not np.triu(mixture._standard_form[0][0], 1).any()
    assert mixture(np.zeros((1, 5))).item() == pytest.approx(-np.log(1e-8 * (2 * np.pi) ** 2.5), abs=1e-4)


def test_kernel_pca_of_a_matrix_too_large_for_double_precision_agrees_with_scikit_learn(monkeypatch):
    from sklearn.decomposition import KernelPCA

    monkeypatch.setattr("stpr_gui.algorithms.kernels.eigen_space.MAX_FULL_MATRIX_POINTS", 500)
    X = np.random.default_rng(0).standard_normal((2_100, 40)) * np.linspace(1, 3, 40)
    model, peer = make_learner("kernel-pca", sigma=10, components=3).fit(X), KernelPCA(3, kernel="rbf", gamma=0.005)
    expected = peer.fit(X).transform(X[:50] + 0.5)
    assert model.values["eigenvalues"] == pytest.approx(peer.eigenvalues_, rel=1e-5)
    assert np.abs(model.transform(X[:50] + 0.5)) == pytest.approx(np.abs(expected), abs=1e-4)
