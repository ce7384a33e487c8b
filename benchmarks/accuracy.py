"""The defaults' errors on ordinary data sets, beside the better of scikit-learn's raw and standardised pipelines."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from stpr_gui.algorithms import make_learner
from stpr_gui.files.opening import open_file
from stpr_gui.files.reading.roles import Request
from stpr_gui.scene.datasets import DATA
from stpr_gui.scene.evaluation import evaluate
from stpr_gui.scene.learner_edits import with_learner
from stpr_gui.scene.scene import Scene, Study
from stpr_gui.scene.studies import Folds, examine, fold_numbers

from .harness import line, table


def _peers() -> dict[str, Any]:
    from sklearn import discriminant_analysis, ensemble, linear_model, neighbors, pipeline, preprocessing, svm

    cubic = pipeline.make_pipeline(preprocessing.PolynomialFeatures(3), linear_model.RidgeClassifier(alpha=1e-10))
    return {
        "svm": svm.SVC(),
        "logistic": linear_model.LogisticRegression(),
        "knn": neighbors.KNeighborsClassifier(),
        "parzen": neighbors.KNeighborsClassifier(),
        "gaussian": discriminant_analysis.QuadraticDiscriminantAnalysis(reg_param=1e-9, tol=0),
        "fisher": discriminant_analysis.LinearDiscriminantAnalysis(),
        "adaboost": ensemble.AdaBoostClassifier(),
        "perceptron": linear_model.Perceptron(),
        "polynomial": cubic,
    }


def _scenes() -> dict[str, Scene]:
    """Each as it opens from a file, with nothing chosen but the columns."""
    from sklearn.datasets import load_breast_cancer, load_wine

    files = {
        "Ripley": (DATA / "ripley_train.csv", ""),
        "iris": (DATA / "iris.csv", ""),
        "penguins": (DATA / "penguins.csv", ""),
        "bill, mass": (DATA / "penguins.csv", "1,4"),
    }
    for name, load in ("wine", load_wine), ("cancer", load_breast_cancer):
        files[name] = Path(os.environ["STPR_HOME"], f"{name}.csv"), ""
        np.savetxt(files[name][0], np.column_stack(load(return_X_y=True)), delimiter=",")
    return {name: open_file(path, Request(columns)).document.scene for name, (path, columns) in files.items()}


def accuracy(sizes: list[int], seed: int) -> None:
    from sklearn.model_selection import PredefinedSplit, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    scenes = _scenes()
    table("Five-fold error at the defaults, in % (the peer's in brackets)", "Learner", *scenes)
    for id, peer in _peers().items():
        cells = []
        for scene in scenes.values():
            ours = examine(evaluate(replace(with_learner(scene, make_learner(id)), study=Study("folds"))))
            if not isinstance(ours, Folds):
                cells.append("–")
                continue
            X, y = scene.points.X, scene.points.labels
            with warnings.catch_warnings(action="ignore"):
                pipelines = peer, make_pipeline(StandardScaler(), peer)
                split = PredefinedSplit(fold_numbers(y, 5))
                best = max(cross_val_score(pipeline, X, y, cv=split).mean() for pipeline in pipelines)
            cells.append(f"{100 * ours.mean:.1f} ({100 * (1 - best):.1f})")
        line(f"`{id}`", *cells)
