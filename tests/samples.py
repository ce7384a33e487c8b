"""Data and learners that many tests share."""

import io
from pathlib import Path

import numpy as np
import openpyxl
from hypothesis import strategies as st

from stpr_gui.algorithms import LEARNERS, make_learner
from stpr_gui.algorithms.core.numbers import feature_name
from stpr_gui.algorithms.core.parameters import Options
from stpr_gui.scene.datasets import DATASETS, scene_of
from stpr_gui.scene.learner_edits import with_learner
from stpr_gui.scene.points import Points

ROOT = Path(__file__).parents[1]
COURSES = ROOT / "tests/files/courses"
seeds = st.integers(0, 10_000)


def _ripley(part):
    table = np.loadtxt(ROOT / f"resources/data/ripley_{part}.csv", delimiter=",", skiprows=1)
    return table[:, :2], table[:, 2].astype(int)


RIPLEY, RIPLEY_TEST = _ripley("train"), _ripley("test")


def ripley_errors(model):
    """Training and test error, in per cent."""
    return tuple(round(100 * np.mean(model.predict(X) != y), 1) for X, y in (RIPLEY, RIPLEY_TEST))


def clouds(seed, n=60, classes=2, dimension=2, distance=2.0):
    """Skewed Gaussian clouds, which overlap at the default distance."""
    rng = np.random.default_rng(seed)
    y = np.arange(n) % classes
    angles = 2 * np.pi * np.arange(classes) / classes + rng.uniform(0, 6)
    centres = np.zeros((classes, dimension))
    centres[:, :2] = distance / 2 * np.column_stack([np.cos(angles), np.sin(angles)])[:, :dimension]
    shapes = 0.6 * np.eye(dimension) + rng.uniform(-0.25, 0.25, (classes, dimension, dimension))
    return centres[y] + np.einsum("nij,nj->ni", shapes[y], rng.normal(size=(n, dimension))) + rng.normal(), y


def separated(seed, n=40, classes=2, dimension=2):
    """Classes that a random linear rule separates, with a margin."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (20 * n, dimension))
    angles = 2 * np.pi * np.arange(classes) / classes + rng.uniform(0, 6)
    scores = X[:, :2] @ np.array([np.cos(angles), np.sin(angles)])
    best = np.sort(scores, axis=1)
    clear = best[:, -1] - best[:, -2] > 0.2
    X, y = X[clear], scores[clear].argmax(axis=1)
    kept = np.concatenate([np.flatnonzero(y == k)[: n // classes] for k in range(classes)])
    return X[kept], y[kept]


def ratings(seed, n=120, classes=2):
    """Two answers from 1 to 5: many repeats, and many equal distances."""
    rng, y = np.random.default_rng(seed), np.arange(n) % classes
    return np.clip(np.rint(rng.normal(2.3 + 1.4 * y[:, None] / (classes - 1), 1, (n, 2))), 1, 5), y


def countries(seed, n=150, classes=2):
    """Income against life expectancy: unlike units, and one of them skewed."""
    rng, y = np.random.default_rng(seed), np.arange(n) % classes
    income = np.exp(rng.normal(7.3 + 0.8 * y, 0.9))
    return np.column_stack([income, rng.normal(40 + 5 * np.log(income / 300) + 4 * y, 5)]), y


def mistyped(seed):
    """One value has lost its decimal point."""
    X, y = clouds(seed, 100, distance=3)
    X += 40
    X[7, 0] *= 100
    return X, y


def with_a_rare_class(seed):
    X, y = clouds(seed, 100, distance=3)
    return X, np.where(np.arange(100) < 3, 2, y)


#: Data as people really have them.
UNTIDY = {sample.__name__: sample for sample in (ratings, countries, mistyped, with_a_rare_class)}


def variants():
    """Every learner at its defaults, and with every other option of every choice, kernels within mappings too."""
    found = []

    def explore(learner, skip):
        found.append(learner)
        keys = {parameter.key for parameter, _ in learner.parameters()}
        for parameter, value in learner.parameters():
            if isinstance(parameter, Options) and parameter.key not in skip:
                for option in parameter.titles:
                    if option not in (value, "drawn"):
                        explore(learner.replace(**{parameter.key: option}), keys)

    for kind in LEARNERS.values():
        explore(kind(), set())
    return found


def short_name(learner):
    defaults = type(learner)().settings()
    return "-".join(
        [
            learner.id,
            *(v for k, v in learner.settings().items() if isinstance(v, str) and defaults.get(k) != v),
        ]
    )


def scene_with(data, learner="svm", /, **settings):
    """`data` is the id of a data set, or points and labels."""
    if isinstance(data, str):
        scene = DATASETS[data].load()
    else:
        points = Points(np.array(data[0], dtype=float), np.array(data[1]))
        names = tuple(map(feature_name, range(points.X.shape[1])))
        scene = scene_of(points, "", tuple("ABCDEFGHIJKL"[: max(points.labels.max() + 1, 2)]), names)
    return with_learner(scene, make_learner(learner, **settings))


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = "Notes on trial 3"
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()
