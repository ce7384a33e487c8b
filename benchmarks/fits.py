"""Through Python, beside scikit-learn."""

import statistics
import warnings
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from stpr_gui.algorithms import Gaussian, make_learner
from stpr_gui.algorithms.svm.dual import TOLERANCE

from .harness import line, median_ms, ratio, sample, table

KERNELS = {
    "linear": ({"kernel": "linear"}, {"kernel": "linear"}),
    "cubic": ({"kernel": "polynomial"}, {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1}),
    "RBF σ = 0.5": ({"sigma": 0.5}, {"gamma": 2}),
    "RBF σ = 0.2": ({"sigma": 0.2}, {"gamma": 12.5}),
    "RBF σ = 0.1": ({"sigma": 0.1}, {"gamma": 50}),
}


def _dual_objective(svc: Any) -> float:
    weights = svc.dual_coef_[0]
    return np.abs(weights).sum() - weights @ (svc.decision_function(svc.support_vectors_) - svc.intercept_) / 2


def svm(sizes: list[int], seed: int) -> None:
    """LIBSVM runs at its default tolerance, which is a thousand times looser than ours; and at ours."""
    from sklearn.svm import SVC

    for n in sizes:
        header = (
            "Kernel",
            "Data",
            "C",
            "Cold",
            "LIBSVM",
            "Ratio",
            "At equal tolerance",
            "One point moved",
            "Ratio",
            "Our objective − theirs, relative",
        )
        table(f"SVM fit, {n:,} points (ms)", *header)
        cold_ratios, warm_ratios = [], []
        for (name, (own, libsvm)), (shape, C) in product(
            KERNELS.items(), [("ripley", 1), ("ripley", 30), ("ripley", 1000), ("moons", 30)]
        ):
            X, y = sample(shape, n, seed)
            ours, theirs = make_learner("svm", C=C, **own), SVC(C=C, cache_size=1000, **libsvm)
            fits: list[Any] = []
            cold = median_ms(lambda ours=ours, X=X, y=y, fits=fits: fits.append(ours.fit(X, y)))
            peer, model, moved = median_ms(partial(theirs.fit, X, y)), fits[-1], X.copy()
            strict = median_ms(partial(SVC(C=C, cache_size=1000, tol=TOLERANCE, **libsvm).fit, X, y))
            moved[model.values["support"][0]] += 0.02
            warm = median_ms(partial(ours.fit, moved, y, previous=model))
            cold_ratios.append(peer / cold)
            warm_ratios.append(peer / warm)
            line(
                name,
                shape,
                C,
                cold,
                peer,
                ratio(peer, cold),
                ratio(strict, cold),
                warm,
                ratio(peer, warm),
                f"{model.values['dual_objective'] / _dual_objective(theirs) - 1:.0e}",
            )
        line(
            "geometric mean",
            *[""] * 4,
            ratio(statistics.geometric_mean(cold_ratios), 1),
            *[""] * 2,
            ratio(statistics.geometric_mean(warm_ratios), 1),
            "",
        )


def _counterparts(X: np.ndarray) -> dict[str, tuple[Any, dict[str, Any], Any]]:
    from sklearn import (
        cluster,
        decomposition,
        discriminant_analysis,
        ensemble,
        linear_model,
        mixture,
        naive_bayes,
        neighbors,
        neural_network,
        pipeline,
        preprocessing,
        tree,
    )

    class Parzen:
        def fit(self, X: np.ndarray, y: np.ndarray) -> "Parzen":
            self.densities = [neighbors.KernelDensity(bandwidth=0.1, rtol=1e-6).fit(X[y == k]) for k in (0, 1)]
            return self

        def predict(self, X: np.ndarray) -> np.ndarray:
            return np.argmax([density.score_samples(X) for density in self.densities], axis=0)

    start = {"gaussians": [Gaussian(mean, 0.1 * np.eye(2)) for mean in X[:4]]}
    gmm = mixture.GaussianMixture(
        4,
        max_iter=30,
        tol=0,
        reg_covar=0,
        init_params="random_from_data",
        means_init=X[:4],
        weights_init=[0.25] * 4,
        precisions_init=[10 * np.eye(2)] * 4,
    )
    cubic = pipeline.make_pipeline(preprocessing.PolynomialFeatures(3), linear_model.RidgeClassifier(1e-10))
    components = {
        solver: decomposition.KernelPCA(8, kernel="rbf", gamma=2, eigen_solver=solver)
        for solver in ("arpack", "randomized")
    }
    fastest = min(components.values(), key=lambda pca: median_ms(partial(pca.fit, X[:2000]), 0.3))
    return {
        "EM, 30 iterations": (make_learner("em", start="drawn", max_steps=60, tolerance=1e-15), start, gmm),
        "kernel PCA": (make_learner("kernel-pca", sigma=0.5), {}, fastest),
        "Gaussian, full": (make_learner("gaussian"), {}, discriminant_analysis.QuadraticDiscriminantAnalysis()),
        "Gaussian, diagonal": (make_learner("gaussian", covariance="diagonal"), {}, naive_bayes.GaussianNB()),
        "Fisher": (make_learner("fisher"), {}, discriminant_analysis.LinearDiscriminantAnalysis()),
        "Perceptron": (make_learner("perceptron"), {}, linear_model.Perceptron()),
        "logistic": (
            make_learner("logistic", C=100),
            {},
            linear_model.LogisticRegression(C=100, tol=1e-8, solver="newton-cholesky"),
        ),
        "polynomial": (make_learner("polynomial"), {}, cubic),
        "k-NN": (make_learner("knn", k=5), {}, neighbors.KNeighborsClassifier(5)),
        "k-means": (make_learner("kmeans", start="drawn"), start, cluster.KMeans(4, init=X[:4], n_init=1, tol=0)),
        "AdaBoost": (make_learner("adaboost"), {}, ensemble.AdaBoostClassifier(n_estimators=40)),
        "tree": (make_learner("decision-tree", depth=20), {}, tree.DecisionTreeClassifier(max_depth=20)),
        "100 trees": (make_learner("random-forest"), {}, ensemble.RandomForestClassifier()),
        "network, 200 epochs": (
            make_learner("neural-network"),
            {},
            neural_network.MLPClassifier([8], activation="tanh", learning_rate_init=0.01, n_iter_no_change=200),
        ),
        "Parzen": (make_learner("parzen", sigma=0.1), {}, Parzen()),
    }


def peers(sizes: list[int], seed: int) -> None:
    warnings.simplefilter("ignore")
    xs, ys = np.linspace(-1.4, 1.1, 100), np.linspace(-0.4, 1.3, 100)
    nodes = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    table(
        "Fit plus a 100 × 100 grid (ms); EM and kernel PCA fit only",
        "Learner",
        *(f"{n:,}: {who}" for n in sizes for who in ("STPR", "scikit-learn", "ratio")),
    )
    rows: dict[str, list[object]] = {}
    for n in sizes:
        for name, (ours, inputs, theirs) in _counterparts(sample("ripley", n, seed)[0]).items():
            X, y = sample("separable" if name == "Perceptron" else "ripley", n, seed)
            with_grid = not name.startswith(("EM", "kernel"))

            def own(
                ours: Any = ours, inputs: Any = inputs, X: Any = X, y: Any = y, with_grid: bool = with_grid
            ) -> object:
                model = ours.fit(X, y, **inputs)
                return with_grid and model.function.on_grid(xs, ys)

            def peer(theirs: Any = theirs, X: Any = X, y: Any = y, with_grid: bool = with_grid) -> object:
                model = theirs.fit(X, y)
                return with_grid and model.predict(nodes)

            own()
            times = median_ms(own), median_ms(peer)
            rows.setdefault(name, []).extend([*times, ratio(times[1], times[0])])
    for name, cells in rows.items():
        line(name, *cells)
