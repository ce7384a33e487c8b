"""Through Python, beyond the plane, beside scikit-learn."""

import math
import statistics
import warnings
from functools import partial
from typing import Any

import numpy as np

from stpr_gui.algorithms import CannotFit, make_learner

from .harness import line, median_ms, table

SHAPES = (2_000, 10), (10_000, 10), (2_000, 64), (10_000, 64), (2_000, 784), (5_000, 784)


def problem(n: int, d: int, seed: int) -> tuple[np.ndarray, ...]:
    """Training and as many test points, of two classes or, from 64 features on, of five."""
    from sklearn.datasets import make_classification

    informative = min(d * 2 // 3, 30)
    X, y = make_classification(
        2 * n, d, n_informative=informative, n_classes=2 if d < 64 else 5, class_sep=1.5, random_state=seed
    )
    return X[:n], y[:n], X[n:], y[n:]


def _counterparts(X: np.ndarray) -> dict[str, tuple[str, dict[str, Any], Any]]:
    from sklearn import cluster, decomposition, discriminant_analysis, ensemble, linear_model, mixture, naive_bayes
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier

    sigma, pairs = (X.var(axis=0).sum() / 2) ** 0.5, {"multiclass": "one-against-one"}
    gamma = 0.5 / sigma**2
    return {
        "SVM, RBF": ("svm", {"sigma": sigma, "C": 10} | pairs, SVC(C=10, gamma=gamma)),
        "SVM, linear": ("svm", {"kernel": "linear", "C": 0.01} | pairs, SVC(C=0.01, kernel="linear")),
        "logistic": ("logistic", {"C": 0.01}, linear_model.LogisticRegression(C=0.01)),
        "Fisher": ("fisher", {}, discriminant_analysis.LinearDiscriminantAnalysis()),
        "least squares": ("polynomial", {"degree": 1}, linear_model.RidgeClassifier(1e-8)),
        "Gaussian, shared": ("gaussian", {"covariance": "shared"}, discriminant_analysis.LinearDiscriminantAnalysis()),
        "Gaussian, diagonal": ("gaussian", {"covariance": "diagonal"}, naive_bayes.GaussianNB()),
        "k-NN": ("knn", {"k": 5}, KNeighborsClassifier(5)),
        "AdaBoost": ("adaboost", {"rounds": 10}, ensemble.AdaBoostClassifier(n_estimators=10)),
        "tree": ("decision-tree", {"depth": 10}, DecisionTreeClassifier(max_depth=10)),
        "forest": ("random-forest", {"trees": 20}, ensemble.RandomForestClassifier(20)),
        "network": (
            "neural-network",
            {"hidden": 32, "activation": "relu"},
            make_pipeline(StandardScaler(), MLPClassifier([32], random_state=0)),
        ),
        "k-means, 10 iterations": ("kmeans", {"k": 5, "max_steps": 20}, cluster.KMeans(5, tol=0, max_iter=10)),
        "EM, 10 iterations": (
            "em",
            {"components": 3, "max_steps": 20, "tolerance": 1e-15, "covariance": "diagonal"},
            mixture.GaussianMixture(3, covariance_type="diag", max_iter=10, tol=0),
        ),
        "PCA": ("pca", {"components": 5}, decomposition.PCA(5)),
        "kernel PCA": ("kernel-pca", {"sigma": sigma}, decomposition.KernelPCA(8, kernel="rbf", gamma=gamma)),
    }


def _compare(id: str, settings: dict[str, Any], peer: Any, X: Any, y: Any, test: Any, truth: Any) -> tuple[float, str]:
    """The ratio of the times, and a cell that also has our error's lead over theirs."""
    answers = {}

    def run(estimator: Any, is_ours: bool) -> None:
        model = estimator.fit(X, y)
        theirs = getattr(model, "predict", None) or getattr(model, "transform", None)
        answers[is_ours] = (model.function if is_ours and not model.is_classifier else theirs)(test)

    learner = make_learner(id, **settings)
    if learner.two_classes_only:
        y, truth = y % 2, truth % 2
    try:
        run(learner, True)
    except CannotFit:
        return math.nan, "refuses"
    ours, theirs = (median_ms(partial(run, *pair), 0.3) for pair in ((learner, True), (peer, False)))
    errors = [100 * np.mean(answers[side] != truth) for side in (True, False) if learner.classifies]
    difference = f" ({errors[0] - errors[1]:+.0f})" if errors and abs(errors[0] - errors[1]) > 1 else ""
    return theirs / ours, f"{ours:,.0f}: {theirs / ours:.1f}×{difference}"


def features(sizes: list[int], seed: int, only: str = "") -> None:
    warnings.simplefilter("ignore")
    table("Fit, and predict as many points (ms: ratio)", "Learner", *(f"{n:,} × {d}" for n, d in SHAPES))
    problems, ratios = [problem(n, d, seed) for n, d in SHAPES], []
    for name in (name for name in _counterparts(problems[0][0]) if only in name):
        results = [_compare(*_counterparts(data[0])[name], *data) for data in problems]
        ratios += [ratio for ratio, _ in results if not math.isnan(ratio)]
        line(name, *(cell for _, cell in results))
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}×; least {min(ratios):.2f}×")
