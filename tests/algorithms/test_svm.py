import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from stpr_gui.algorithms import SVM, CannotFit, RBFKernel, make_learner
from stpr_gui.algorithms.svm.fast import solver
from stpr_gui.algorithms.svm.fast.guesses import first_guess
from stpr_gui.algorithms.svm.fast.lattice import LatticeSystem, spacing_for
from tests.samples import RIPLEY, clouds, ripley_errors, seeds, separated

SOLVERS = ["auto", "smo", "quadprog"]


def certified_gap(model, kernel, X, y, C):
    """The relative duality gap, from α and the plain Gram matrix alone. Asserts that α is feasible."""
    signs, alpha = 2.0 * y - 1, np.zeros(len(y))
    alpha[model.values["support"]] = model.values["alpha"]
    assert alpha.min() >= 0 and alpha.max() <= C and abs(alpha @ signs) < 1e-6 * alpha.sum()
    norm = (alpha * signs) @ kernel(X, X) @ (alpha * signs)
    primal = norm / 2 + C * np.maximum(1 - signs * model.decision_function(X), 0).sum()
    return abs(1 - (alpha.sum() - norm / 2) / primal)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("kernel", "errors", "objective", "b", "support"),
    [
        ({"kernel": "linear"}, (13.6, 10.3), 8729.499141, -4.116937, 89),
        ({"kernel": "quadratic"}, (16.0, 10.0), 8528.239488, -6.239059, 90),
        ({"kernel": "rbf", "sigma": 1}, (12.4, 9.8), 7473.842491, -4.971637, 83),
    ],
)
def test_ripley(solver, kernel, errors, objective, b, support):
    model = make_learner("svm", C=100, solver=solver, **kernel).fit(*RIPLEY)
    assert (ripley_errors(model), model.status, model.values["n_support"]) == (errors, "converged", support)
    assert model.values["dual_objective"] == pytest.approx(objective, rel=1e-7)
    assert model.values["b"] == pytest.approx(b, abs=2e-3)


@given(
    seeds,
    st.sampled_from(["linear", "quadratic", "polynomial", "rbf", "spline", "fourier"]),
    st.integers(-3, 5),
)
def test_the_duality_gap_vanishes_at_any_c(seed, kernel, power):
    X, y = clouds(seed, n=150, dimension=2 + seed % 2)
    svm = SVM(kernel=kernel, C=10.0**power, sigma=0.2 + seed % 3)
    model = svm.fit(X, y)
    assert model.status == "converged"
    assert certified_gap(model, svm.kernel.fitted(X), X, y, svm.C) < 1e-5


@pytest.mark.parametrize(
    ("n", "sigma", "C"), [(700, 3, 1e-3), (700, 0.03, 10), (1500, 0.3, 1), (1500, 0.5, 1e6), (4200, 0.6, 30)]
)
def test_the_gap_vanishes_from_every_kind_of_first_guess(n, sigma, C):
    X, y = clouds(n, n)
    svm = SVM(sigma=sigma, C=C)
    assert certified_gap(svm.fit(X, y), svm.kernel, X, y, C) < 1e-5


@given(seeds, st.sampled_from(["rbf", "fourier", "spline"]), st.integers(-4, 4))
def test_the_gap_vanishes_with_a_rare_class_coinciding_points_and_an_outlier(seed, kernel, power):
    X, y = clouds(seed, 120)
    X, y = np.round(X), y * (np.arange(120) % 30 < 2)
    X[5], y[:2] = 1000, (0, 1)
    svm = SVM(kernel=kernel, C=10.0**power, sigma=1 + seed % 20)
    assert certified_gap(svm.fit(X, y), svm.kernel.fitted(X), X, y, svm.C) < 1e-5


def test_a_few_points_under_a_kernel_that_is_almost_flat():
    for seed in range(150):
        X, y = clouds(seed, 8)
        y = np.arange(8) == 0
        svm = SVM(sigma=30, C=10.0 ** (seed % 9 - 4))
        model = svm.fit(X, y)
        assert certified_gap(model, svm.kernel, X, y, svm.C) < 1e-5 and model.solutions[0].free.sum() != 1


@given(seeds)
def test_the_lattice_takes_the_newton_step_of_the_true_kernel(seed):
    random = np.random.default_rng(seed)
    X, y = random.uniform(0, (3, 9)[:: (-1) ** seed], (80, 2)), random.choice([-1.0, 1.0], 80)
    alpha, D, r = random.uniform(0.5, 2, (3, 80))
    Q = RBFKernel(sigma=1)(X, X) * y * y[:, None]
    *d_alpha, _ = np.linalg.solve(
        np.block([[Q + np.diag(D), y[:, None]], [y, 0]]), np.append(r - Q @ alpha, -y @ alpha)
    )
    ours = LatticeSystem(X, y, spacing_for(1e-6), np.float64).linearised(alpha, D)(r)[0]
    np.testing.assert_allclose(ours, d_alpha, atol=0.02)


@given(seeds, st.sampled_from(["smo", "quadprog"]))
def test_the_other_solvers_close_the_gap_too(seed, solver):
    X, y = clouds(seed)
    svm = SVM(kernel=RBFKernel(sigma=1), C=5, solver=solver)
    assert certified_gap(svm.fit(X, y), svm.kernel, X, y, 5) < 1e-4


@pytest.mark.parametrize(("n", "factor", "shift"), [(37, 1, 0), (600, 40, 300), (2500, 0.01, -2)])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_agrees_with_libsvm_on_unscaled_data(n, factor, shift, kernel):
    X, y = clouds(n, n)
    X = X * factor + shift
    C = 3 / factor**2 if kernel == "linear" else 3
    ours = make_learner("svm", kernel=kernel, sigma=factor, C=C).fit(X, y)
    theirs = SVC(kernel=kernel, gamma=0.5 / factor**2, C=C, tol=1e-8).fit(X - shift, y)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X - shift), atol=2e-3)


def test_more_classes_agree_with_libsvm():
    X, y = clouds(5, 120, classes=4, distance=4)
    libsvm = SVC(gamma=0.5, C=10, tol=1e-8)
    against_all = make_learner("svm", sigma=1, C=10).fit(X, y)
    np.testing.assert_allclose(
        against_all.decision_function(X),
        OneVsRestClassifier(libsvm).fit(X, y).decision_function(X),
        atol=1e-3,
    )
    against_one = make_learner("svm", sigma=1, C=10, multiclass="one-against-one").fit(X, y)
    wins_every_duel = against_one.decision_function(X).max(axis=1) > 0
    assert wins_every_duel.mean() > 0.95
    np.testing.assert_array_equal(against_one.predict(X)[wins_every_duel], libsvm.fit(X, y).predict(X)[wins_every_duel])


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_hard_margin_in_plot_units(solver):
    values = make_learner("svm", kernel="linear", C="inf", solver=solver).fit([[0, 0], [2, 0]], [0, 1]).values
    np.testing.assert_allclose([*values["w"], values["b"], values["margin"]], [1, 0, -1, 1], atol=1e-6)


@given(seeds, st.sampled_from(["linear", "quadratic", "rbf"]))
def test_a_hard_margin_is_kept_and_touched(seed, kernel):
    X, y = separated(seed)
    model = make_learner("svm", kernel=kernel, C="inf").fit(X, y)
    assert model.status == "converged"
    assert ((2 * y - 1) * model.decision_function(X)).min() == pytest.approx(1, abs=1e-5)
    assert model.values["duality_gap"] < 1e-5 * model.values["dual_objective"]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_an_impossible_hard_margin_is_named(kernel, solver):
    X, y = [[0, 0], [0, 0], [1, 1], [2, 0]], [0, 1, 0, 1]
    try:
        model = make_learner("svm", kernel=kernel, C="inf", solver=solver).fit(X, y)
    except CannotFit as refusal:
        assert solver == "quadprog" and "optimality check" in str(refusal)
        return
    assert model.status == "no-solution" and "No hard margin" in model.message


@given(seeds, st.sampled_from(["move", "add", "erase", "relabel", "C", "sigma"]))
def test_a_restart_ends_where_a_fresh_fit_does(seed, edit):
    X, y = clouds(seed, 300)
    svm = make_learner("svm", sigma=0.8, C=50)
    before = svm.fit(X, y)
    i = before.values["support"][seed % before.values["n_support"]]
    if edit == "move":
        X[i] += 0.3
    elif edit == "relabel":
        y[i] = 1 - y[i]
    elif edit in ("C", "sigma"):
        svm = svm.replace(**{edit: svm.settings()[edit] * 1.3 ** (-1) ** seed})
    else:
        X, y = (np.delete(X, i, 0), np.delete(y, i)) if edit == "erase" else (np.vstack([X, X[i] + 1]), np.append(y, 0))
    fresh = svm.fit(X, y)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(solver, "first_guess")
        restarted = svm.fit(X, y, previous=before)
    np.testing.assert_allclose(restarted.decision_function(X), fresh.decision_function(X), atol=1e-4)


@given(seeds)
def test_coinciding_points_have_the_same_support_vectors_from_any_start(seed):
    X, y = clouds(seed, 200)
    X, svm = np.round(2 * X) / 2, make_learner("svm", sigma=0.6, C=30)
    moved = X + 0.5 * (np.arange(200) % 20 == seed % 20)[:, None]
    restarted, fresh = svm.fit(X, y, previous=svm.fit(moved, y)), svm.fit(X, y)
    np.testing.assert_allclose(restarted.solutions[0].alpha, fresh.solutions[0].alpha, atol=0.01)
    assert certified_gap(fresh, svm.kernel, X, y, 30) < 1e-5


@pytest.mark.parametrize("degree", [2, 3, 5])
@pytest.mark.parametrize("size", [300, 5000])
def test_a_polynomial_kernel_on_large_coordinates(degree, size):
    """With so large a C the regulariser is negligible, so the least total slack is a linear programme's."""
    from scipy.optimize import linprog
    from sklearn.preprocessing import PolynomialFeatures

    X, y = RIPLEY
    signs = 2.0 * y - 1
    model = make_learner("svm", kernel="polynomial", degree=degree, C=1e9).fit((X + 1.5) * size, y)
    A = PolynomialFeatures(degree).fit_transform(X) * signs[:, None]
    costs, bounds = (
        np.r_[np.zeros(A.shape[1]), np.ones(len(X))],
        [(None, None)] * A.shape[1] + [(0, None)] * len(X),
    )
    least = linprog(costs, -np.hstack([A, np.eye(len(X))]), -np.ones(len(X)), bounds=bounds).fun
    assert model.status == "converged"
    assert np.maximum(1 - signs * model.decision_function((X + 1.5) * size), 0).sum() == pytest.approx(least, rel=2e-3)


def test_limits_are_named():
    with pytest.raises(CannotFit, match="beyond the precision"):
        make_learner("svm", kernel="polynomial").fit(RIPLEY[0] + 1e6, RIPLEY[1])
    with pytest.raises(CannotFit, match="at most 400 points"):
        make_learner("svm", solver="quadprog").fit(*clouds(0, 401))
    stopped = make_learner("svm", solver="smo", max_steps=5).fit(*RIPLEY)
    assert stopped.status == "limit" and "limit of 5 steps" in stopped.message


def test_smo_changes_one_pair_and_never_loses():
    steps = list(make_learner("svm", solver="smo").steps(*clouds(1)))
    alphas = np.array([step.model.solutions[0].alpha for step in steps])
    assert ((np.diff(alphas, axis=0) != 0).sum(axis=1) == 2).all()
    assert np.diff([step.numbers[0] for step in steps]).min() > -1e-9


def test_an_indefinite_kernel_uses_its_positive_part():
    X, y = RIPLEY
    svm = make_learner("svm", kernel="sigmoid", slope=1, C=10)
    centring = np.eye(len(X)) - 1 / len(X)
    eigenvalues, vectors = np.linalg.eigh(centring @ svm.kernel(X, X) @ centring)
    positive = vectors * np.maximum(eigenvalues, 0) @ vectors.T
    model = svm.fit(X, y)
    assert eigenvalues[0] < -1
    assert f"{(eigenvalues > 1e-10 * eigenvalues[-1]).sum()} positive components" in model.message
    expected = SVC(kernel="precomputed", C=10, tol=1e-8).fit(positive, y).decision_function(positive)
    np.testing.assert_allclose(model.decision_function(X), expected, atol=2e-3)


def test_a_long_chain_of_restarts_with_updated_scores_ends_at_the_fresh_fit():
    (X, y), rng, learner = clouds(3, 700), np.random.default_rng(0), make_learner("svm", sigma=0.7, C=100)
    model = learner.fit(X, y)
    for edit in range(60):
        X, y, i = X.copy(), y.copy(), rng.choice(model.values["support"])
        X[i] += rng.normal(0, 0.3, 2)
        y[i] ^= edit % 5 == 0
        model = learner.fit(X, y, previous=model)
    np.testing.assert_allclose(model.decision_function(X), learner.fit(X, y).decision_function(X), atol=1e-4)


@pytest.mark.parametrize("C", [0.01, 1, 1000])
@pytest.mark.parametrize("features", [1, 2, 3])
def test_a_narrow_kernel_starts_from_a_sparse_guess_and_ends_as_libsvm_does(C, features):
    X, y = clouds(4, 700, dimension=max(features, 2))
    X, sigma = X[:, :features], [0.004, 0.04, 0.1][features - 1]
    assert first_guess(RBFKernel(sigma=sigma), X, 2.0 * y - 1, C).sharp
    ours, theirs = make_learner("svm", sigma=sigma, C=C).fit(X, y), SVC(C=C, gamma=0.5 / sigma**2, tol=1e-7).fit(X, y)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=2e-3)
