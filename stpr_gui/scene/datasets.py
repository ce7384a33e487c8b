"""The built-in data sets. See resources/data/README.md for their sources."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from ..algorithms import EM, CountTable, Gaussian, GaussianClassifier, IndependentEM
from ..algorithms.core.numbers import Array
from ..locations import RESOURCES
from .generators import GENERATORS, Generator
from .points import Points
from .preparation import Preparation, has_unlike_spreads
from .scene import Scene, Shown
from .view import View

DATA = RESOURCES / "data"
#: An empty scene of one feature.
LINE = Scene(
    features=("x",),
    points=Points.none(1),
    test=Points.none(1),
    shown=(Shown(GaussianClassifier()),),
    view=View(-5, 5, equal=False),
)
#: With more features than this, no two of them are likely to show the classes.
MAX_FOR_TWO_AXES = 16


def _cells(file: str) -> Array:
    return np.array([line.split(",") for line in (DATA / file).read_text(encoding="utf-8").splitlines()])


def scene_of(
    points: Points, title: str, classes: tuple[str, ...], features: tuple[str, ...] = Scene.features, **more: Any
) -> Scene:
    """A scene that shows all of `points`, with a learner that suits them."""
    shown = Scene.shown if len(points) and np.ptp(points.labels) else (Shown(EM()),)
    test = Points.none(len(features))
    if len(features) > MAX_FOR_TWO_AXES:
        more.setdefault("axes", "lda" if shown is Scene.shown else "pca")
    return Scene(
        title, features=features, classes=classes, points=points, test=test, shown=shown, **more
    ).with_all_in_view()


def table_scene(table: CountTable, title: str, features: tuple[str, str] = ("column", "row")) -> Scene:
    return Scene(title, features=features, table=table, shown=(Shown(IndependentEM()),))


def generated(generator: Generator) -> Scene:
    points, test = (Points(*generator.sample(test), is_sample=True) for test in (False, True))
    scene = scene_of(points, generator.title, tuple(ascii_uppercase[: generator.class_count]))
    return replace(scene, test=test, generator=generator, source=generator.gaussians())


def ripley() -> Scene:
    train, test = (_cells(f"ripley_{part}.csv")[1:].astype(float) for part in ("train", "test"))
    means = {(-0.7, 0.3): 0, (0.3, 0.3): 0, (-0.3, 0.7): 1, (0.4, 0.7): 1}
    return replace(
        scene_of(Points(train[:, :2], train[:, 2].astype(int)), "Ripley", ("0", "1")),
        test=Points(test[:, :2], test[:, 2].astype(int)),
        source=tuple(Gaussian(np.array(mean), 0.03 * np.eye(2), k) for mean, k in means.items()),
    )


def esl_mixture() -> Scene:
    """The book judges on a lattice; here 5,000 test points come from the true distribution."""
    train, means, test = (_cells(f"esl_mixture{part}.csv")[1:].astype(float) for part in ("", "_means", "_test"))
    return replace(
        scene_of(Points(train[:, :2], train[:, 2].astype(int)), "The ESL mixture", ("0", "1")),
        test=Points(test[:, :2], test[:, 2].astype(int)),
        source=tuple(Gaussian(row[:2], np.eye(2) / 5, int(row[2])) for row in means),
    )


def faithful() -> Scene:
    xy = _cells("old_faithful.csv")[1:].astype(float)
    points, features = Points(xy, np.zeros(len(xy), dtype=int)), ("eruption (min)", "wait (min)")
    return scene_of(points, "Old Faithful", ("A",), features, preparation=Preparation(standardise=True))


def iris() -> Scene:
    cells = _cells("iris.csv")[1:]
    names, labels = np.unique(cells[:, 4], return_inverse=True)
    points, features = Points(cells[:, 2:4].astype(float), labels), ("petal length (cm)", "petal width (cm)")
    columns = "Petal.Length", "Petal.Width"
    return scene_of(points, "Iris", tuple(names.tolist()), features, columns=columns, label="Species")


def _measurements(file: str, title: str, features: tuple[str, ...] = (), **more: Any) -> Scene:
    """From a file whose last column is the class."""
    header, *rows = _cells(file)
    cells = np.array(rows)
    names, labels = np.unique(cells[:, -1], return_inverse=True)
    points, columns = Points(cells[:, :-1].astype(float), labels), tuple(header[:-1].tolist())
    more |= {"columns": columns, "label": str(header[-1]), "preparation": Preparation(has_unlike_spreads(points.X))}
    features = features or tuple(name.replace("_", " ") for name in columns)
    return scene_of(points, title, tuple(names.tolist()), features, **more)


def whole_iris() -> Scene:
    features = tuple(f"{part} {size} (cm)" for part in ("sepal", "petal") for size in ("length", "width"))
    return _measurements("iris.csv", "Iris", features, axes=(2, 3))


def penguins() -> Scene:
    features = "bill length (mm)", "bill depth (mm)", "flipper length (mm)", "body mass (g)"
    return _measurements("penguins.csv", "Penguins", features)


def wine() -> Scene:
    return _measurements("wine.csv", "Wine", axes="lda")


def digits() -> Scene:
    tables = (np.loadtxt(DATA / f"digits_{part}.csv", delimiter=",", skiprows=1) for part in ("train", "test"))
    train, test = (Points(table[:, :-1].copy(), table[:, -1].astype(int)) for table in tables)
    columns = tuple(f"p{row}{column}" for row in range(8) for column in range(8))
    more = {"columns": columns, "label": "class", "image_shape": (8, 8)}
    return replace(scene_of(train, "Digits", tuple("0123456789"), pixel_names((8, 8)), **more), test=test)


def pixel_names(shape: tuple[int, int]) -> tuple[str, ...]:
    return tuple(f"row {row + 1}, column {column + 1}" for row, column in np.ndindex(shape))


def caithness() -> Scene:
    cells = _cells("caithness_counts.csv")
    table = CountTable(cells[1:, 1:].astype(float), tuple(cells[1:, 0].tolist()), tuple(cells[0, 1:].tolist()))
    return table_scene(table, "Caithness", ("hair colour", "eye colour"))


class Dataset(NamedTuple):
    title: str
    make: Callable[[], Scene]
    file: Path | None = None  #: where other columns can be found

    def load(self) -> Scene:
        return _named(self) if self.file else self.make()


@cache
def _named(dataset: Dataset) -> Scene:
    """A scene file can name such points, instead of repeating them. So they must never change."""
    scene, id = dataset.make(), next(id for id, other in DATASETS.items() if other is dataset)
    test = replace(scene.test, name=f"{id}, test") if len(scene.test) else scene.test
    return replace(scene, points=replace(scene.points, name=id), test=test)


def data_of(id: str, generator: Generator | None = None) -> Scene:
    """Only what a scene takes from the data set that it names; without a name, an empty scene."""
    if not id:
        return Scene()
    scene = generated(generator) if generator and generator.id == id else DATASETS[id].load()
    names = "features", "columns", "label", "image_shape", "classes", "points", "test", "source", "generator"
    return Scene(**{name: getattr(scene, name) for name in names})


def _generator(kind: type[Generator]) -> Dataset:
    return Dataset(kind.title, lambda: generated(kind()))


DATASETS = {
    "ripley": Dataset("Ripley", ripley, DATA / "ripley_train.csv"),
    "esl-mixture": Dataset("The ESL mixture", esl_mixture, DATA / "esl_mixture.csv"),
    "faithful": Dataset("Old Faithful", faithful, DATA / "old_faithful.csv"),
    "iris": Dataset("Iris (petals)", iris, DATA / "iris.csv"),
    "iris-all": Dataset("Iris (four features)", whole_iris, DATA / "iris.csv"),
    "penguins": Dataset("Penguins (four features)", penguins, DATA / "penguins.csv"),
    "wine": Dataset("Wine (13 features)", wine, DATA / "wine.csv"),
    "digits": Dataset("Handwritten digits (8 × 8 pixels)", digits, DATA / "digits_train.csv"),
    "caithness": Dataset("Caithness (a table of counts)", caithness),
} | {id: _generator(kind) for id, kind in GENERATORS.items()}
