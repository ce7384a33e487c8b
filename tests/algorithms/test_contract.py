"""What every learner promises, with every kernel, mapping and solver."""

import numpy as np
import pytest

from stpr_gui.algorithms import LEARNERS, BadSetting, CannotFit, Real, make_learner
from tests.samples import clouds, short_name, variants

every_variant = pytest.mark.parametrize("learner", variants(), ids=short_name)
every_learner = pytest.mark.parametrize("learner", [kind() for kind in LEARNERS.values()], ids=short_name)

X, Y = clouds(0, n=40)
LINE = np.outer(np.arange(12.0), [1, 2])
AWKWARD = {
    "no points": (np.empty((0, 2)), []),
    "one point": ([[1, 2]], [0]),
    "two points": ([[0, 0], [3, 1]], [0, 1]),
    "coincident": (np.ones((6, 2)), [0, 1] * 3),
    "all at the origin": (np.zeros((6, 2)), [0, 1] * 3),
    "collinear": (LINE, [0] * 6 + [1] * 6),
    "collinear and mixed": (LINE, [0, 1] * 6),
    "horizontal": (LINE * [1, 0], [0] * 6 + [1] * 6),
    "one class": (X, 0 * Y),
    "a class of one point": (X, np.arange(len(X)) == 3),
    "both classes the same": (np.vstack([X, X]), np.repeat([0, 1], len(X))),
    "xor": ([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]),
    "tiny": (X * 1e-6, Y),
    "huge": (X * 1e6, Y),
    "shifted": (X + 1e6, Y),
    "unlike columns": (X * [1e-4, 1e4], Y),
    "three classes": clouds(1, n=30, classes=3),
}


def quick(learner):
    return learner.replace(max_steps=150) if "max_steps" in learner.settings() else learner


def everything_shown(model):
    return list(model.marks()), list(model.charts()), list(model.facts()), model.reading(np.array([0.3, 0.2]))


@every_variant
def test_awkward_data_give_a_finite_model_or_a_sentence(learner):
    for name, (points, labels) in AWKWARD.items():
        try:
            model = quick(learner).fit(points, labels)
        except CannotFit as refusal:
            assert str(refusal).endswith("."), name
            continue
        assert np.isfinite(model.decision_function(points)).all(), name
        assert not any(np.isnan(value).any() for value in model.values.values()), name
        assert model.status == "converged" or model.message, name
        assert "nan" not in str(everything_shown(model)[2:]), name


@every_variant
def test_any_value_that_is_allowed_gives_a_model_or_a_sentence(learner):
    for parameter, _ in learner.parameters():
        for value in parameter.limits if isinstance(parameter, Real) else ():
            for extreme in {value, min(value, 1e100)}:
                try:
                    model = quick(learner).replace(**{parameter.key: extreme}).fit(X[:16], Y[:16])
                except CannotFit as refusal:
                    assert str(refusal).endswith(".")
                else:
                    assert np.isfinite(model.decision_function(X)).all(), (parameter.key, extreme)


@every_variant
def test_fit_is_the_last_step_and_steps_are_snapshots(learner):
    learner = quick(learner)
    steps, scores_then = [], []
    for step in learner.steps(X, Y):
        steps.append(step)
        scores_then.append(step.model.decision_function(X[:3]))
    model = learner.fit(X, Y)
    np.testing.assert_array_equal(model.decision_function(X), steps[-1].model.decision_function(X))
    assert model.status in ("converged", "limit", "no-solution")
    assert None not in model.params.values()
    for step, scores in list(zip(list(learner.steps(X, Y)), scores_then, strict=True))[:20]:
        np.testing.assert_array_equal(step.model.decision_function(X[:3]), scores)
        assert step.sentence.endswith(".")
        assert not learner.curves or len(step.numbers) == len(learner.curves)
        everything_shown(step.model)
    assert all(step.model.status in ("running", "no-solution") for step in steps[:-1])


@every_variant
@pytest.mark.parametrize("classes", [2, 3])
def test_the_quick_grid_equals_the_plain_formula(learner, classes):
    try:
        model = quick(learner).fit(*clouds(2, classes=classes))
    except CannotFit:
        assert classes == 3
        return
    xs, ys = np.linspace(-4, 4, 7), np.linspace(-3, 5, 5)
    plain = model.function(np.array([[x, y] for y in ys for x in xs])).T.reshape(-1, 5, 7)
    quick_grid, in_doubt = model.function.on_grid(xs, ys), (np.abs(plain) < 30) | (learner.id != "parzen")
    np.testing.assert_allclose(quick_grid[in_doubt], plain[in_doubt], rtol=1e-7, atol=1e-7)
    if learner.id == "parzen":  # far from every point, its grid keeps only the decision
        np.testing.assert_array_equal(*(v.argmax(axis=0) if classes > 2 else v > 0 for v in (quick_grid, plain)))


@every_variant
def test_labels_are_sorted_and_the_second_is_positive(learner):
    points, y = clouds(3, distance=7)
    labels = np.array(["pear", "apple"])[y]
    model = learner.fit(points, labels)
    if model.is_classifier:
        assert list(model.classes) == ["apple", "pear"]
        assert np.mean(model.predict(points) == labels) > 0.9
        assert np.mean((model.decision_function(points) > 0) == (labels == "pear")) > 0.9
    else:
        np.testing.assert_array_equal(model.decision_function(points), learner.fit(points).decision_function(points))


@every_learner
def test_the_first_two_clicks_lie_in_their_own_regions(learner):
    try:
        model = learner.fit([[0, 0], [3, 1]], ["a", "b"])
    except CannotFit as refusal:
        assert "add at least 3" in str(refusal) or "3 different points" in str(refusal)
        return
    assert not model.is_classifier or list(model.predict([[0, 0], [3, 1]])) == ["a", "b"]


@every_learner
@pytest.mark.parametrize("dimension", [1, 5])
def test_any_dimension(learner, dimension):
    points, y = clouds(4, dimension=max(dimension, 2), distance=9)
    points = points if dimension > 1 else points[:, :1] + 20 * y[:, None]
    if learner.reads_table:
        with pytest.raises(CannotFit, match="two features"):
            learner.fit(points, y)
        return
    model = learner.fit(points, y)
    assert len(model.predict(points)) == len(points)
    assert not model.is_classifier or np.mean(model.predict(points) == y) > 0.95


@pytest.mark.parametrize("id", ["svm", "fisher", "anderson", "gaussian", "minimax", "polynomial", "em"])
@pytest.mark.parametrize(("factor", "shift"), [(1e-6, 0), (1e6, 0), (1, 1e6)])
def test_the_defaults_give_the_same_picture_in_any_units(id, factor, shift):
    moved = X * factor + shift
    np.testing.assert_array_equal(make_learner(id).fit(moved, Y).predict(moved), make_learner(id).fit(X, Y).predict(X))


@every_learner
def test_a_model_does_not_depend_on_the_callers_array(learner):
    points = X.copy()
    model = learner.fit(points, Y)
    points[:] = 0
    np.testing.assert_array_equal(model.decision_function(X), learner.fit(X, Y).decision_function(X))


@every_learner
@pytest.mark.parametrize(
    ("points", "labels", "cause"),
    [
        ([[0, np.nan], [1, 1]], [0, 1], "finite"),
        ([1, 2, 3], [0, 1, 0], "one row per point"),
        ([[0, 0], [1, 1]], [0, 1, 0], "one label for each"),
        ([["a", "b"]], [0], "numbers"),
        ([[0, 0], [1, 1]], [0, np.nan], "NaN"),
    ],
)
def test_bad_arrays_are_refused_by_cause(learner, points, labels, cause):
    with pytest.raises(CannotFit, match=cause):
        learner.fit(points, labels)


@every_variant
def test_settings_round_trip_and_are_explained(learner):
    assert make_learner(learner.id, **learner.settings()) == learner
    assert (
        make_learner(learner.id, **{k: "auto" if v is None else str(v) for k, v in learner.settings().items()})
        == learner
    )
    assert learner.summary and all(parameter.help for parameter, _ in learner.parameters())


@pytest.mark.parametrize(
    ("id", "settings", "message"),
    [
        ("svn", {}, "no learner “svn”"),
        ("svm", {"gamma": 1}, "no setting “gamma”"),
        ("svm", {"C": -1}, "C must be a positive number"),
        ("svm", {"C": 1e308}, r"from 1e-100 to 1e\+100, or inf"),
        ("svm", {"sigma": 1e308}, r"from 1e-100 to 1e\+100, or auto"),
        ("svm", {"C": "1,000"}, "C must be"),
        ("svm", {"sigma": float("nan")}, "sigma must be"),
        ("svm", {"kernel": "cubic"}, "one of linear, quadratic"),
        ("em", {"components": 2.5}, "whole number"),
    ],
)
def test_bad_settings_are_refused_by_name(id, settings, message):
    with pytest.raises(BadSetting, match=message):
        make_learner(id, **settings)


def test_a_learner_is_immutable():
    svm = make_learner("svm", sigma="0,5")
    with pytest.raises(AttributeError):
        svm.C = 3
    for key in "sigma", "gamma":
        with pytest.raises(AttributeError, match="replace"):
            setattr(svm, key, 0.01)
    assert svm.replace(C=3, kernel="rbf").kernel.sigma == 0.5
    assert svm.C is None


@every_learner
@pytest.mark.parametrize("dimension", [2, 12])
def test_no_points_get_no_scores(learner, dimension):
    points = np.random.default_rng(0).normal(size=(60, 2 if learner.reads_table else dimension))
    model = quick(learner).fit(points, points[:, 0] > 0)
    assert model.function(points[:0]).shape == (0, model.function(points).shape[1])
