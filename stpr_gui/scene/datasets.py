"""The built-in data sets. See resources/data/README.md for their sources."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from ..algorithms import EM, CountTable, Gaussian, IndependentEM
from ..algorithms.core.numbers import Array
from ..locations import RESOURCES
from .generators import GENERATORS, Generator
from .points import Points
from .preparation import Preparation
from .scene import Scene, Shown

DATA = RESOURCES / "data"


def _cells(file: str) -> Array:
    return np.array([line.split(",") for line in (DATA / file).read_text(encoding="utf-8").splitlines()])


def scene_of(
    points: Points, title: str, classes: tuple[str, ...], features: tuple[str, ...] = Scene.features, **more: Any
) -> Scene:
    """A scene that shows all of `points`, with a learner that suits them."""
    shown = Scene.shown if len(points) and np.ptp(points.labels) else (Shown(EM()),)
    test = Points.none(len(features))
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


def caithness() -> Scene:
    cells = _cells("caithness_counts.csv")
    table = CountTable(cells[1:, 1:].astype(float), tuple(cells[1:, 0].tolist()), tuple(cells[0, 1:].tolist()))
    return table_scene(table, "Caithness", ("hair colour", "eye colour"))


class Dataset(NamedTuple):
    title: str
    load: Callable[[], Scene]
    file: Path | None = None  #: where other columns can be found


def _generator(kind: type[Generator]) -> Dataset:
    return Dataset(kind.title, lambda: generated(kind()))


DATASETS = {
    "ripley": Dataset("Ripley", ripley, DATA / "ripley_train.csv"),
    "faithful": Dataset("Old Faithful", faithful, DATA / "old_faithful.csv"),
    "iris": Dataset("Iris (petals)", iris, DATA / "iris.csv"),
    "caithness": Dataset("Caithness (a table of counts)", caithness),
} | {id: _generator(kind) for id, kind in GENERATORS.items()}
