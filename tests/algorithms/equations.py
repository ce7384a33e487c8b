"""What each mark must satisfy, by its kind and its name in the legend. A mark without an entry fails the contract.

Each equation gets the mark, its model, and the model of the step before. It works from `decision_function`, `values`
and the data, and never from the code that made the mark.
"""

import re

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax
from scipy.stats import multivariate_normal, norm

from stpr_gui.algorithms import marks

EQUATIONS = {}
PROBES = np.random.default_rng(0).normal(0, 1.5, (25, 2))


def equation(kind, name=""):
    return lambda check: EQUATIONS.setdefault((kind, name), check)


def equation_of(mark):
    found = [check for (kind, name), check in EQUATIONS.items() if type(mark) is kind and re.fullmatch(name, mark.name)]
    assert len(found) == 1, f"{type(mark).__name__} “{mark.name}” needs its equation here"
    return found[0]


def close(a, b, tolerance=1e-6):
    assert_allclose(a, b, rtol=tolerance, atol=tolerance)


def same_points(a, b):
    assert sorted(np.asarray(a).tolist()) == sorted(np.asarray(b).tolist())


def signs(model):
    return 2 * model.y - 1


def scores(model, X):
    return model.decision_function(X).reshape(len(X), -1)


def traces_the_scores(mark, model):
    close(mark.function(PROBES)[:, mark.output], scores(model, PROBES)[:, mark.output])


def mahalanobis(X, centre, covariance):
    return np.sqrt(np.einsum("ni,ij,nj->n", X - centre, np.linalg.inv(covariance), X - centre))


def own_points(mark, model):
    return model.X if mark.of_class is None else model.X[model.y == mark.of_class]


def gaussian_of(mark, model):
    """The index, in `values`, of the Gaussian at the mark's place."""
    centre = (
        mark.centre if isinstance(mark, marks.Ellipse) else mark.at if isinstance(mark, marks.Label) else mark.points
    )
    distances = np.linalg.norm(model.values["means"] - centre, axis=1)
    index = (distances + (model.values.get("component_class", mark.of_class) != mark.of_class) * 1e-9).argmin()
    close(np.ravel(centre), model.values["means"][index])
    assert mark.of_component in (None, index)
    if mark.of_class is not None:
        assert mark.of_class == model.values.get("component_class", [0, 1])[index]
    return index


# Support vector machines


def weights_by_machine(model):
    """α as machines × points."""
    alpha = np.zeros((len(model.solutions), len(model.X)))
    alpha[:, model.values["support"]] = model.values["alpha"]
    return alpha


def is_free(model):
    alpha = weights_by_machine(model)
    return ((alpha > 0) & (alpha < model.params["C"])).any(axis=0)


@equation(marks.Level, "margin")
def _(mark, model, before):
    traces_the_scores(mark, model)
    assert list(mark.values) == ([-1, 1] if len(model.classes) == 2 else [1])
    assert mark.of_class in (None, mark.output)


@equation(marks.Rings, "support vector on the margin")
def _(mark, model, before):
    same_points(mark.points, model.X[is_free(model)])
    if model.status == "converged" and len(model.classes) == 2 and len(mark.points):
        close(np.abs(model.decision_function(mark.points)), 1, 1e-3)


@equation(marks.Rings, "with slack")
def _(mark, model, before):
    is_bound = weights_by_machine(model).any(axis=0) & ~is_free(model)
    same_points(mark.points, model.X[is_bound])
    if model.status == "converged" and len(model.classes) == 2:
        assert (signs(model) * model.decision_function(model.X))[is_bound].max(initial=0) < 1 + 1e-3


@equation(marks.Segments, "slack")
def _(mark, model, before):
    for start, end in zip(mark.starts, mark.ends, strict=True):
        (y,), f = signs(model)[(start == model.X).all(axis=1)], model.decision_function([start, end])
        close(y * f[1], max(1, y * f[0]), 1e-4)
        close(np.linalg.det([end - start, model.values["w"]]), 0)


@equation(marks.Rings, "working pair")
def _(mark, model, before):
    same_points(mark.points, model.X[(weights_by_machine(model) != weights_by_machine(before)).any(axis=0)])


@equation(marks.Rings, "α > 0")
def _(mark, model, before):
    same_points(mark.points, model.values["kernel_centres"][model.values["kernel_weights"] != 0])


@equation(marks.Level, "projects like a class's mean")
def _(mark, model, before):
    traces_the_scores(mark, model)
    close(mark.values, model.decision_function(own_points(mark, model)).mean(), 1e-3)


# Linear rules


@equation(marks.Boundary, "before this step")
def _(mark, model, before):
    close(mark.function(PROBES), scores(before, PROBES))


@equation(marks.Rings, "this step's point")
def _(mark, model, before):
    """It was misclassified or, for Kozinec, the nearest to being so."""
    if before is None:
        assert not len(mark.points)
        return
    f = scores(before, model.X)
    f = np.column_stack([0 * f, f]) if f.shape[1] == 1 else f
    is_own = model.y[:, None] == np.arange(f.shape[1])
    leads = f[is_own] - np.where(is_own, -np.inf, f).max(axis=1)
    (lead,) = leads[(mark.points == model.X).all(axis=1)]
    assert lead <= max(leads.min(), 0) + 1e-6


def points_along_w(arrow, model):
    direction, w = arrow.end - arrow.start, model.values["w"]
    close(direction / np.linalg.norm(direction), w / np.linalg.norm(w))


@equation(marks.Arrow, "normal w")
def _(mark, model, before):
    points_along_w(mark, model)
    close(model.decision_function([mark.start]), 0)


@equation(marks.Arrow, "direction w")
def _(mark, model, before):
    points_along_w(mark, model)


@equation(marks.Dots, "projection")
def _(mark, model, before):
    close(model.decision_function(mark.points), model.decision_function(own_points(mark, model)))
    close(np.ptp(mark.points @ (model.values["w"][::-1] * [1, -1])), 0)


@equation(marks.Level, "margin L")
def _(mark, model, before):
    traces_the_scores(mark, model)
    least = (signs(model) * model.decision_function(model.X)).min()
    close(mark.values, [-least, least])


@equation(marks.Level, "bound U")
def _(mark, model, before):
    traces_the_scores(mark, model)
    close(np.array(mark.values) / np.linalg.norm(model.v[:-1]), np.array([-1, 1]) * model.values["margin_upper"])


@equation(marks.Path, "hull")
def _(mark, model, before):
    points, edges = own_points(mark, model), np.diff(mark.points, axis=0)
    assert set(map(tuple, mark.points)) <= set(map(tuple, points)) and (mark.points[0] == mark.points[-1]).all()
    for corner, edge in zip(mark.points, edges, strict=False):
        assert ((points - corner) @ [-edge[1], edge[0]]).min() > -1e-9


@equation(marks.Path, "segment pq")
def _(mark, model, before):
    close(mark.points[1] - mark.points[0], model.values["w"])
    close(model.decision_function([mark.points.mean(axis=0)]), 0)


@equation(marks.Level, r"(P = )?\d+ %, \d+ %")
def _(mark, model, before):
    traces_the_scores(mark, model)
    close(100 * expit(mark.values), list(map(int, re.findall(r"\d+", mark.name))))


def radii(model):
    """Anderson's rⱼ, for one Gaussian in each class."""
    values = model.values
    deviations = np.sqrt(values["covariances"] @ values["w"] @ values["w"])
    return [-1, 1] * model.decision_function(values["means"]) / deviations


def has_its_gaussians_shape(mark, model):
    close(mark.covariance, model.values["covariances"][gaussian_of(mark, model)])


@equation(marks.Ellipse, "ellipse of radius r")
def _(mark, model, before):
    has_its_gaussians_shape(mark, model)
    close(mark.radius, radii(model).min())


@equation(marks.Ellipse, "radius that ε needs")
def _(mark, model, before):
    has_its_gaussians_shape(mark, model)
    close(norm.sf(mark.radius), model.params["epsilon"])


@equation(marks.Dots, "contact point")
def _(mark, model, before):
    close(model.decision_function(mark.points), 0, 1e-3)
    gaussians = zip(model.values["means"], model.values["covariances"], strict=True)
    misses = [np.abs(mahalanobis(mark.points, *gaussian) - model.values["r"]) for gaussian in gaussians]
    close(np.min(misses, axis=0), 0)


# Sums of simple functions


def discriminant(model, k):
    terms = (PROBES[:, None] ** model.values["exponents"]).prod(axis=2)
    return terms @ model.values["coefficients"][k]


@equation(marks.Level, r"(a class's discriminant )?= [\d.]+")
def _(mark, model, before):
    close(mark.function(PROBES)[:, mark.output], discriminant(model, mark.of_class))
    assert list(mark.values) == [float(mark.name.split()[-1])]


@equation(marks.Shading, "discriminant of class .*, from 0 to 1")
def _(mark, model, before):
    close(mark.function(PROBES)[:, 0] / mark.extent, 2 * discriminant(model, model.params["show"] - 1) - 1)


@equation(marks.Sizes, "size: weight")
def _(mark, model, before):
    weights = np.ones(len(model.X))
    for axis, threshold, below, above, vote in model.stumps:
        weights[np.where(model.X[:, axis] > threshold, above, below) != model.y] *= np.exp(vote)
    close(mark.weights, weights / weights.mean())


@equation(marks.Level, "newest stump")
def _(mark, model, before):
    """What the round has added to the scores is one thing on each side of the line."""
    close(
        mark.function(PROBES)[:, 0] - mark.values, PROBES[:, model.values["axis"][-1]] - model.values["threshold"][-1]
    )
    added, is_above = scores(model, model.X) - scores(before, model.X), mark.function(model.X)[:, 0] > mark.values
    close([np.ptp(added[side], axis=0) for side in (is_above, ~is_above)], 0)


# Densities


@equation(marks.Ellipse, r"\dσ( ellipse)?")
def _(mark, model, before):
    has_its_gaussians_shape(mark, model)
    assert mark.radius == int(mark.name[0])


@equation(marks.Dots, "mean")
def _(mark, model, before):
    if "means" in model.values:
        gaussian_of(mark, model)
    else:
        close(mark.points[0], own_points(mark, model).mean(axis=0))


@equation(marks.Ellipse, "minimax")
def _(mark, model, before):
    has_its_gaussians_shape(mark, model)
    close(mark.radius**2, 2)
    if model.status == "converged":  # it holds every point, to the precision that was asked for
        farthest = mahalanobis(own_points(mark, model), mark.centre, mark.covariance).max()
        assert 0 <= farthest**2 - mark.radius**2 < 2 * model.params["epsilon"]


@equation(marks.Ellipse, "maximum likelihood")
def _(mark, model, before):
    points = own_points(mark, model)
    close([*mark.centre, *mark.covariance.flat], [*points.mean(axis=0), *np.cov(points.T, bias=True).flat])
    close(mark.radius**2, 2)


@equation(marks.Rings, "worst point")
def _(mark, model, before):
    worst = []
    for k, gaussian in enumerate(zip(model.values["means"], model.values["covariances"], strict=True)):
        points = model.X[model.y == k] if model.is_classifier else model.X
        worst.append(points[mahalanobis(points, *gaussian).argmax()].tolist())
    assert mark.points[0].tolist() in worst


@equation(marks.Level, "contours of a class's density")
def _(mark, model, before):
    def density(X):
        squares = np.square(X[:, None] - points).sum(axis=2)
        return np.exp(-squares / (2 * model.params["sigma"] ** 2)).sum(axis=1)

    points = own_points(mark, model)
    close(mark.function(PROBES)[:, 0], density(PROBES))
    close(mark.values, density(points).max() * np.array([0.25, 0.5, 0.75]))


# Clusters and components


@equation(marks.Tint)
def _(mark, model, before):
    """Each point's shares under the components of the step before, which an M step has since moved."""
    values = before.values
    if "covariances" not in values:
        nearest = np.linalg.norm(model.X[:, None] - values["means"], axis=2).argmin(axis=1)
        assert_array_equal(mark.shares, np.eye(len(mark.shares))[nearest].T)
        return
    components = zip(values["weights"], values["means"], values["covariances"], strict=True)
    close(mark.shares, softmax([np.log(w) + multivariate_normal(m, c).logpdf(model.X) for w, m, c in components], 0))


@equation(marks.Label)
def _(mark, model, before):
    if mark.text in "pq":
        close(model.decision_function([mark.at]), (-2, 2)["pq".index(mark.text)] * model.values["margin_upper"] ** 2)
        return
    index, values = gaussian_of(mark, model), model.values
    figures = [index + 1] * (mark.of_component is not None)
    if "weights" in values:
        prior = 1 if mark.of_class is None else values["priors"][mark.of_class]
        figures.append(round(100 * values["weights"][index] / prior))
    assert list(map(int, re.findall(r"\d+", mark.text))) == figures


@equation(marks.Dots)
def _(mark, model, before):
    if mark.of_component is None:  # p or q
        close(model.decision_function(mark.points), (-2, 2)[mark.of_class] * model.values["margin_upper"] ** 2)
    else:
        close(mark.points, np.array(model.path)[:-1, mark.of_component])


@equation(marks.Dots, "centre")
def _(mark, model, before):
    gaussian_of(mark, model)


@equation(marks.Path, "path of a centre")
def _(mark, model, before):
    close(mark.points[-1], model.values["means"][mark.of_component])
    assert before is None or before.values["means"][mark.of_component].tolist() in mark.points[-2:].tolist()


@equation(marks.Boundary, "cell")
def _(mark, model, before):
    nearest = np.linalg.norm(PROBES[:, None] - before.values["means"], axis=2).argmin(axis=1)
    assert_array_equal(mark.function(PROBES).argmax(axis=1), nearest)


@equation(marks.Shading, r"component \d+, from − to \+")
def _(mark, model, before):
    shown = int(re.search(r"\d+", mark.name)[0]) - 1
    close(mark.function(PROBES)[:, 0], model.transform(PROBES)[:, shown])
    close(mark.extent, np.abs(model.transform(model.X)[:, shown]).max(), 1e-3)


@equation(marks.Level, "zero")
def _(mark, model, before):
    close(mark.function(PROBES)[:, 0] - mark.values, model.transform(PROBES)[:, model.params["show"] - 1])


@equation(marks.Cells, r"p\(state \| cell\)")
def _(mark, model, before):
    values = model.values
    joint = np.einsum("k,kr,kc->krc", values["weights"], values["row_conditionals"], values["column_conditionals"])
    is_seen = mark.values > 0
    close(mark.shares[:, is_seen], joint[:, is_seen] / joint.sum(axis=0)[is_seen])
    assert_array_equal(np.histogram2d(*model.X.T[::-1], [mark.ys[::-1], mark.xs])[0][::-1], values["counts"])


# Estimates with a prior, and reconstructions


def seen_of(mark, model):
    return model.X[[i for i in model.seen if model.y[i] == mark.of_class]]


@equation(marks.Sizes, "small: still to come")
def _(mark, model, before):
    counted = model.values["degrees_of_freedom"] - 2 - model.params["strength"]
    close(np.bincount(model.y, mark.weights == 1), counted)


@equation(marks.Dots, "sample mean")
def _(mark, model, before):
    n, strength = len(seen_of(mark, model)), model.params["strength"]
    close((strength * model.X.mean(axis=0) + n * mark.points[0]) / (strength + n), model.values["means"][mark.of_class])


@equation(marks.Ellipse, "the mean's posterior")
def _(mark, model, before):
    strength = model.params["strength"] + len(seen_of(mark, model))
    scatter = model.values["covariances"][mark.of_class] * (strength + 7)
    close([*mark.centre, mark.radius], [*model.values["means"][mark.of_class], 1])
    close(mark.covariance, scatter / strength / (strength + 2))


@equation(marks.Rings, "newest point")
def _(mark, model, before):
    (k,), strength = mark.labels, before.values["degrees_of_freedom"][mark.labels[0]] - 2
    close((strength * before.values["means"][k] + mark.points[0]) / (strength + 1), model.values["means"][k])


@equation(marks.Segments, "residual")
def _(mark, model, before):
    (direction,) = model.values["directions"]
    close(mark.starts, model.X)
    close((mark.ends - mark.starts) @ direction, 0)
    close((mark.ends - model.X.mean(axis=0)) @ (direction[::-1] * [1, -1]), 0)


@equation(marks.Dots, "reconstruction|pre-image")
def _(mark, model, before):
    close(mark.points, model.reconstruct(model.X))


@equation(marks.Segments, "noise")
def _(mark, model, before):
    close([mark.starts, mark.ends], [model.X, model.reconstruct(model.X)])


@equation(marks.Arrow, "principal axis, 1σ long")
def _(mark, model, before):
    arm = mark.end - mark.start
    close(mark.start, model.X.mean(axis=0))
    close(np.cov(model.X.T, bias=True) @ arm, arm @ arm * arm)


# Trees


def leaves_of(model):
    """Each training point's leaf, by the tree's `values`."""
    values, nodes = model.values, np.zeros(len(model.X), dtype=int)
    while (is_split := values["below"][nodes] >= 0).any():
        is_above = model.X[np.arange(len(nodes)), values["feature"][nodes]] > values["threshold"][nodes]
        nodes = np.where(is_split, values["below"][nodes] + is_above, nodes)
    return nodes


def is_in(box, X):
    return ((box.low < X) & (box.high >= X)).all(axis=1)


@equation(marks.Box, "the leaf that was split")
def _(mark, model, before):
    inside, old = is_in(mark, model.X), leaves_of(before)
    assert_array_equal(inside, old == old[inside][0])
    assert len(set(leaves_of(model)[inside])) == 2


@equation(marks.Box, "its part below the threshold")
def _(mark, model, before):
    inside, new = is_in(mark, model.X), leaves_of(model)
    assert_array_equal(inside, new == new[inside][0])
    assert new[inside][0] in model.values["below"]


@equation(marks.Shading, "votes")
def _(mark, model, before):
    close(mark.function(PROBES)[:, 0], np.diff(model.predict_proba(PROBES))[:, 0], 1e-5)


@equation(marks.Level, "90 % of the votes")
def _(mark, model, before):
    close(mark.function(PROBES)[:, mark.output], model.predict_proba(PROBES)[:, mark.of_class], 1e-5)
    assert mark.values == (0.9,)


@equation(marks.Sizes, "size: times drawn")
def _(mark, model, before):
    assert mark.weights.astype(int).sum() == len(mark.weights) == len(model.X)


@equation(marks.Boundary, "newest tree")
def _(mark, model, before):
    trees = model.values["trees"]
    others = (trees - 1) * scores(before, PROBES) if before else 0
    close(mark.function(PROBES), trees * scores(model, PROBES) - others, 1e-4)
