import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import pairwise_kernels

from stpr_gui.algorithms import (
    FourierKernel,
    PolynomialKernel,
    RBFKernel,
    SigmoidKernel,
    SplineKernel,
    make_learner,
)
from stpr_gui.algorithms.kernels.gauss_transform import GaussTransform
from stpr_gui.algorithms.kernels.kernel import Expansion
from stpr_gui.algorithms.kernels.low_rank import pivoted_cholesky
from tests.samples import RIPLEY, RIPLEY_TEST, clouds, ripley_errors, seeds

PEERS = [
    ({"kernel": "rbf", "sigma": 0.7}, RBFKernel(sigma=0.7), {"kernel": "rbf", "gamma": 0.5 / 0.49}),
    (
        {"kernel": "polynomial", "offset": 2},
        PolynomialKernel(offset=2),
        {"kernel": "poly", "gamma": 1, "coef0": 2, "degree": 3},
    ),
    (
        {"kernel": "sigmoid", "slope": 0.2, "offset": -1},
        SigmoidKernel(slope=0.2, offset=-1),
        {"kernel": "sigmoid", "gamma": 0.2, "coef0": -1},
    ),
]


@pytest.mark.parametrize(("settings", "kernel", "theirs"), PEERS)
@pytest.mark.parametrize("dimension", [2, 6])
def test_kernels_and_their_components_agree_with_scikit_learn(settings, kernel, theirs, dimension):
    (X, _), (new, _) = clouds(0, 200, dimension=dimension), clouds(1, dimension=dimension)
    options = {key: value for key, value in theirs.items() if key != "kernel"}
    np.testing.assert_allclose(kernel(new, X), pairwise_kernels(new, X, theirs["kernel"], **options), atol=1e-12)
    model, peer = (
        make_learner("kernel-pca", components=4, **settings).fit(X),
        KernelPCA(4, eigen_solver="dense", **theirs).fit(X),
    )
    np.testing.assert_allclose(model.values["eigenvalues"], peer.eigenvalues_, rtol=1e-6)
    np.testing.assert_allclose(np.abs(model.transform(new)), np.abs(peer.transform(new)), atol=1e-5)


def test_spline_and_fourier_follow_their_textbook_forms():
    U, V = np.random.default_rng(0).uniform(size=(2, 9, 2))
    s, t = U[:, None], V[None]
    m, delta = np.minimum(s, t), np.pi * (s - t)
    np.testing.assert_allclose(
        SplineKernel()(U, V), (1 + s * t + s * t * m - (s + t) * m**2 / 2 + m**3 / 3).prod(axis=2)
    )
    np.testing.assert_allclose(FourierKernel(harmonics=4)(U, V), (np.sin(4.5 * delta) / np.sin(delta / 2)).prod(axis=2))
    np.testing.assert_allclose(FourierKernel(harmonics=4).diagonal(U), 81)


def test_the_spline_kernel_is_definite_on_negative_coordinates():
    X = RIPLEY[0]
    assert np.linalg.eigvalsh(SplineKernel().fitted(X)(2 * X, 2 * X))[0] > -1e-9


@given(seeds, st.sampled_from([0.1, 0.3, 1, 30]), st.sampled_from([0, 1e6]))
def test_lattice_sums_equal_the_plain_sum(seed, sigma, shift):
    rng = np.random.default_rng(seed)
    centres, X, weights = (
        rng.normal(size=(900, 2)) + shift,
        4 * rng.normal(size=(3000, 2)) + shift,
        rng.normal(size=(900, 2)),
    )
    kernel = RBFKernel(sigma=sigma)
    transform, plain = GaussTransform(centres, weights, sigma, 6), Expansion(kernel, centres, weights)
    np.testing.assert_allclose(transform.at(X), kernel(X, centres) @ weights, atol=1e-12, rtol=0)
    xs, ys = np.sort(X[:30].T)
    np.testing.assert_allclose(transform.on_grid(xs, ys), plain.on_grid(xs, ys), atol=1e-12, rtol=0)


def test_a_long_reach_keeps_the_digits_of_the_tiniest_sums():
    centres, weights = np.random.default_rng(0).uniform(-20, 0, (500, 2)), np.ones((500, 1))
    X = np.linspace((0, -3), (14, -8), 100)
    expected = RBFKernel(sigma=1)(X, centres) @ weights
    assert expected.min() < 1e-42
    np.testing.assert_allclose(GaussTransform(centres, weights, 1, 11).at(X), expected, rtol=1e-7)


def test_a_low_rank_factor_keeps_its_error_bound():
    X, kernel = RIPLEY_TEST[0], RBFKernel(sigma=0.5)
    factor = pivoted_cholesky(kernel, X, 1e-8, 1000)
    assert factor.G.shape[1] < 130
    assert np.abs(factor.G @ factor.G.T - kernel(X, X)).max() <= factor.error + 1e-14 <= 1.1e-8


@given(seeds, st.sampled_from(["linear", "quadratic", "rbf", "sigmoid", "spline", "fourier"]))
def test_projections_are_centred_and_uncorrelated(seed, kernel):
    X, _ = clouds(seed, 120)
    model = make_learner("kernel-pca", kernel=kernel, components=5).fit(X)
    Z, eigenvalues = model.transform(X), model.values["eigenvalues"]
    np.testing.assert_allclose(Z.sum(axis=0), 0, atol=1e-5 * eigenvalues[0])
    np.testing.assert_allclose(Z.T @ Z, np.diag(eigenvalues), atol=1e-6 * eigenvalues[0])


@pytest.mark.parametrize(("kernel", "existing"), [("linear", 2), ("quadratic", 5)])
def test_more_components_than_exist(kernel, existing):
    model = make_learner("kernel-pca", kernel=kernel, components=10).fit(RIPLEY[0])
    assert model.values["n_components"] == existing and f"only {existing} positive" in model.message


def test_components_keep_their_sign_during_a_drag():
    X, learner = RIPLEY[0].copy(), make_learner("kernel-pca", components=6)
    before = learner.fit(X)
    for _ in range(40):
        X[7] += 0.03, 0.02
        after = learner.fit(X, previous=before)
        assert ((after.transform(X) * before.transform(X)).sum(axis=0) > 0).all()
        before = after


def test_ripley():
    eigenvalues = make_learner("kernel-pca", sigma=0.5, components=3).fit(RIPLEY[0]).values["eigenvalues"]
    np.testing.assert_allclose(eigenvalues, [63.299674610598, 28.360909519567, 17.487288049800])
    assert ripley_errors(make_learner("anderson", mapping="kernel-pca", sigma=0.4).fit(*RIPLEY)) == (
        12.0,
        10.1,
    )


@pytest.mark.parametrize(
    ("n", "kernel", "sigma"),
    [(900, "spline", 1), (900, "rbf", 0.1), (2100, "spline", 1), (2100, "rbf", 1), (2100, "fourier", 1)],
)
def test_components_from_a_factor_equal_those_of_the_whole_matrix(n, kernel, sigma):
    (X, _), (new, _) = clouds(0, n), clouds(0, 50)
    learner = make_learner("kernel-pca", kernel=kernel, sigma=sigma)
    model, k = learner.fit(X), learner.kernel.fitted(X)
    peer = KernelPCA(8, kernel="precomputed", eigen_solver="arpack", random_state=0).fit(k(X, X))
    expected = np.abs(peer.transform(k(new, X)))
    np.testing.assert_allclose(model.values["eigenvalues"], peer.eigenvalues_, rtol=1e-4)
    assert (np.abs(np.abs(model.transform(new)) - expected).max(axis=0) < 1e-3 * expected.max(axis=0)).all()


def test_kernel_fisher_with_a_slowly_falling_spectrum_equals_the_whole_matrix_formula():
    X, y = RIPLEY_TEST
    fisher = make_learner("kernel-fisher", kernel="spline")
    centring = np.eye(len(X)) - 1 / len(X)
    K = centring @ fisher.kernel.fitted(X)(X, X) @ centring
    difference = (y == 1) / np.sum(y == 1) - (y == 0) / np.sum(y == 0)
    scores = K @ np.linalg.solve(K + fisher.ridge * np.trace(K) * np.eye(len(X)), difference)
    np.testing.assert_allclose(fisher.fit(X, y).decision_function(X), 2 * scores / (scores @ difference), atol=1e-4)
