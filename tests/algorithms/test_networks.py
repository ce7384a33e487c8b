import warnings
from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from stpr_gui.algorithms import make_learner
from stpr_gui.algorithms.networks.backpropagation import ACTIVATIONS, backpropagate, layers_of
from stpr_gui.scene.datasets import generated
from stpr_gui.scene.generators import GENERATORS
from tests.samples import RIPLEY, clouds


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("sizes", [(2, 3, 2), (4, 3, 3, 3, 5)])
def test_the_gradient_is_that_of_finite_differences(activation, sizes):
    rng = np.random.default_rng(0)
    weights = rng.normal(size=sum(b * (a + 1) for a, b in pairwise(sizes)))
    X, T = rng.normal(size=(sizes[0], 9)), np.eye(sizes[-1])[rng.integers(sizes[-1], size=9)].T

    def loss(weights, gradient):
        return backpropagate(layers_of(weights, sizes), X, T, ACTIVATIONS[activation], layers_of(gradient, sizes))

    loss(weights, gradient := np.zeros_like(weights))
    np.testing.assert_allclose(gradient, approx_fprime(weights, loss, 1e-7, gradient.copy()), atol=1e-5)


def error(id, seed, **settings):
    points = generated(GENERATORS[id](seed=seed)).points
    model = make_learner("neural-network", seed=seed, **settings).fit(points.X, points.labels)
    return np.mean(model.predict(points.X) != points.labels)


@pytest.mark.parametrize("id", ["xor", "moons", "circles"])
def test_the_defaults_solve_the_usual_shapes_from_every_seed(id):
    assert max(error(id, seed) for seed in range(8)) <= 0.05


def test_the_documented_setting_solves_the_spirals():
    assert max(error("spirals", seed, layers=2, hidden=16, epochs=600) for seed in range(3)) <= 0.02


def test_the_reported_loss_is_the_objective():
    X, y = clouds(0, 60, classes=3, dimension=5)
    *_, last = make_learner("neural-network", decay=0, epochs=20).steps(X, y)
    assert last.numbers[0] == pytest.approx(-np.log(last.model.predict_proba(X)[np.arange(60), y]).mean(), rel=1e-4)


@pytest.mark.parametrize(
    "learner", [make_learner("neural-network", rate=500), make_learner("logistic", solver="gradient", rate=1000)]
)
def test_too_high_a_rate_is_told(learner):
    model = learner.fit(*RIPLEY)
    assert model.status == "limit" and "rate" in model.message


def test_gradient_descent_ends_where_newton_does():
    newton, gradient = (
        make_learner("logistic", solver=solver, C=0.1).fit(*clouds(0)) for solver in ("newton", "gradient")
    )
    np.testing.assert_allclose(gradient.values["w"], newton.values["w"], rtol=0.02)


def test_on_many_features_the_defaults_err_no_more_than_scikit_learns_network():
    from sklearn.datasets import make_classification
    from sklearn.neural_network import MLPClassifier

    X, y = make_classification(4_000, 64, n_informative=30, n_classes=5, class_sep=1.5, random_state=3)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    with warnings.catch_warnings(action="ignore"):
        models = [
            learner.fit(X[:2_000], y[:2_000])
            for learner in (make_learner("neural-network"), MLPClassifier([32], random_state=0))
        ]
    ours, theirs = (np.mean(model.predict(X[2_000:]) != y[2_000:]) for model in models)
    assert ours < theirs + 0.02
