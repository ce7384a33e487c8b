import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from scipy.stats import norm

from stpr_gui.algorithms import CannotFit, Gaussian, make_learner
from tests.samples import RIPLEY, ripley_errors, seeds


def gaussians(seed, per_class=3, dimension=2):
    """Random Gaussians whose means a plane separates."""
    rng = np.random.default_rng(seed)
    result = []
    for label in (0, 1) * per_class:
        root, mean = rng.normal(size=(dimension, dimension)), 2 * rng.normal(size=dimension)
        mean[0] = (0.5 + abs(mean[0])) * (2 * label - 1)
        result.append(Gaussian(mean + 5, root @ root.T + 0.1 * np.eye(dimension), label))
    return result


def radii_and_contacts(model, given):
    w, b = model.values["w"], model.values["b"]
    sigmas, signs = np.sqrt([w @ g.covariance @ w for g in given]), np.array([2 * g.label - 1 for g in given])
    radii = signs * np.array([w @ g.mean + b for g in given]) / sigmas
    return (
        radii,
        np.array(
            [g.mean - y * radii.min() * g.covariance @ w / s for g, y, s in zip(given, signs, sigmas, strict=True)]
        ),
        signs,
    )


@pytest.mark.parametrize("solver", ["exact", "original"])
def test_ripley(solver):
    model = make_learner("anderson", solver=solver).fit(*RIPLEY)
    assert ripley_errors(model) == (15.6, 11.5)
    assert model.values["r"] == pytest.approx(1.0514112913, abs=1e-8)
    assert ripley_errors(make_learner("anderson", solver=solver, mapping="quadratic").fit(*RIPLEY)) == (
        14.8,
        9.2,
    )


@given(seeds, st.integers(1, 5), st.integers(2, 6))
def test_the_hulls_of_the_contact_points_meet(seed, per_class, dimension):
    given = gaussians(seed, per_class, dimension)
    model = make_learner("anderson").fit(gaussians=given)
    radii, contacts, signs = radii_and_contacts(model, given)
    active = radii < radii.min() + 1e-6
    system = np.vstack([contacts.T * signs, signs < 0, signs > 0])[:, active]
    assert model.status == "converged" and model.values["r"] == pytest.approx(radii.min())
    assert model.values["error"] == pytest.approx(norm.cdf(-radii.min()))
    assert nnls(system, np.r_[np.zeros(dimension), 1, 1])[1] < 1e-4


@given(seeds)
def test_the_original_iteration_ends_with_one_contact_point(seed):
    given = gaussians(seed, 1)
    radii, contacts, _ = radii_and_contacts(make_learner("anderson", solver="original").fit(gaussians=given), given)
    assert radii[0] == pytest.approx(radii[1])
    np.testing.assert_allclose(contacts[0], contacts[1], atol=1e-6)


@given(seeds, st.sampled_from(["schlesinger", "gradient"]))
def test_iterative_solvers_climb_towards_the_optimum(seed, solver):
    given = gaussians(seed)
    best = make_learner("anderson").fit(gaussians=given).values["r"]
    steps = list(make_learner("anderson", solver=solver, tolerance=0.01).steps(gaussians=given))
    path = [radii_and_contacts(step.model, given)[0].min() for step in steps]
    assert np.diff(path).min(initial=0) > -1e-9 and 0.8 * best < path[-1] <= best + 1e-9
    assert (steps[-1].model.status == "converged") == (path[-1] >= 0.99 * best)


@given(seeds)
def test_the_epsilon_solution_exists_exactly_above_the_least_error(seed):
    given = gaussians(seed)
    least = make_learner("anderson").fit(gaussians=given).values["error"]
    enough = norm.cdf(0.8 * norm.ppf(least))
    model = make_learner("anderson", solver="epsilon", epsilon=enough).fit(gaussians=given)
    assert model.status == "converged" and norm.cdf(-radii_and_contacts(model, given)[0].min()) < enough
    first = next(make_learner("anderson", solver="epsilon", epsilon=0.99 * least).steps(gaussians=given)).model
    assert first.status == "no-solution" and "least possible" in first.message


@pytest.mark.parametrize("solver", ["exact", "schlesinger", "epsilon", "gradient"])
def test_means_that_no_line_separates(solver):
    xor = [Gaussian([x, y], 0.1 * np.eye(2), int(x == y)) for x in (0, 1) for y in (0, 1)]
    model = make_learner("anderson", solver=solver).fit(gaussians=xor)
    assert model.status == "no-solution" and "50 %" in model.message
    for mapping in ("quadratic", "kernel-pca"):
        mapped = make_learner("anderson", solver=solver, mapping=mapping, epsilon=0.3).fit(gaussians=xor)
        assert list(mapped.predict([g.mean for g in xor])) == [g.label for g in xor]


def test_mapped_gaussians_match_a_large_sample():
    given, rng = gaussians(3, 1), np.random.default_rng(0)
    X = np.vstack([rng.multivariate_normal(g.mean, g.covariance, 100_000) for g in given])
    learner = make_learner("anderson", mapping="quadratic")
    assert learner.fit(gaussians=given).values["r"] == pytest.approx(
        learner.fit(X, np.repeat([0, 1], 100_000)).values["r"], rel=0.02
    )


def test_a_mixture_per_class_finds_ripleys_four_clusters():
    means = make_learner("anderson", mixture=2).fit(*RIPLEY).values["means"]
    np.testing.assert_allclose(means, [[-0.7, 0.3], [0.3, 0.3], [-0.3, 0.7], [0.4, 0.7]], atol=0.08)


def test_refusals():
    with pytest.raises(CannotFit, match="one Gaussian per class"):
        make_learner("anderson", solver="original").fit(gaussians=gaussians(0))
    with pytest.raises(CannotFit, match="positive definite"):
        Gaussian([0, 0], [[1, 2], [2, 1]])
