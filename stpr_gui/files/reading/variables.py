"""Files of named arrays: Matlab's, Octave's and NumPy's. They hold points, or STPRtool's Gaussians (Mean, Cov, y)."""

import io
import pickle
import re
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...algorithms import CannotFit, Gaussian
from ...algorithms.core.numbers import Array
from ...scene.scene import MAX_CLASSES, MAX_GAUSSIANS
from ..disk import FileProblem
from .names import as_cell, clean_name
from .table import MAX_CELLS, Column, Table, require_room

#: What is left of a name without these tells its set of points: Xval and yval are “val”, trn.X is “trn”.
_POINTS = re.compile(r"(?i)^(x|data|features|fea)|(data|features|(?<![a-z])x)$")
_LABELS = re.compile(r"(?i)^(y|labels?|class(es)?|targets?|species|gnd|i$)|(labels?|targets?|(?<![a-z])[yi])$")
Arrays = dict[str, Array]


@dataclass(frozen=True)
class GaussianSet:
    gaussians: tuple[Gaussian, ...]
    classes: tuple[str, ...]


def read_isolated(data: bytes, name: str, kind: str, complaint: str) -> dict[str, Any]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("isolated.py")), kind, str(MAX_CELLS)]
    try:
        contents, size = pickle.loads(subprocess.check_output(command, input=data, stderr=subprocess.PIPE))
    except subprocess.SubprocessError:
        raise FileProblem(complaint) from None
    require_room(1, 1, name, cells=size)
    return contents


def matlab_arrays(data: bytes, name: str) -> Arrays:
    if b"\x89HDF" in (data[:4], data[512:516]) or data.startswith((b"MATLAB 7.3", b"Octave-1")):
        raise FileProblem(f"{name} is in a format that STPR does not read (v7.3 or Octave's own); save it with -v7.")
    return read_isolated(data, name, "matlab", f"{name} is damaged: it cannot be read as a Matlab file.")


def octave_arrays(text: str, name: str) -> Arrays:
    text = "\n".join(text.splitlines())
    blocks = re.findall(r"(?m)^# name: (\w+)\s*\n# type: (.*?)\s*\n(?:#.*\n)*([^#]*)", text)
    try:
        return {key: np.loadtxt(rows.splitlines(), ndmin=2) for key, kind, rows in blocks if kind.endswith("matrix")}
    except ValueError:
        raise FileProblem(f"{name} holds more than plain matrices; save it with -v7.") from None


def numpy_arrays(data: bytes, name: str) -> Arrays:
    try:
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        arrays = {"X": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except Exception:  # NumPy lets through whatever its zip and header readers raise
        raise FileProblem(f"{name} is damaged, or holds Python objects; save plain arrays of numbers.") from None
    return {key: array for key, array in arrays.items() if array.dtype.kind in "biufU"}


def _as_labels(key: str, y: Array, names: Array | None) -> Column:
    """`names` are those of classes 1, 2… as STPR writes them."""
    y = y.ravel()
    if names is not None and y.dtype.kind != "U" and np.isin(y, np.arange(1, names.size + 1)).all():
        y = names.ravel()[y.astype(int) - 1]
    if y.dtype.kind != "U":
        return Column(key, y.astype(float))
    cells = {text: as_cell(clean_name(text)) for text in set(y.tolist())}
    return Column(key, np.full(len(y), np.nan), [cells[text] for text in y.tolist()])


def _table(arrays: Arrays, key: str, labels: Column | None, name: str) -> Table:
    X = np.atleast_2d(arrays[key]).astype(float)  # STPRtool has a point per column; other programs, per row
    by_columns = X.shape[1] == len(labels) if labels else X.shape[0] <= X.shape[1]
    X = X.T if by_columns else X
    if labels and len(labels) != len(X):
        raise FileProblem(f"In {name}, {labels.name} must hold one class for each column or row of {key}.")
    return Table.of_numbers(name, X, labels)


def _gaussians(means: Array, covariances: Array, labels: Column | None, name: str) -> GaussianSet:
    covariances = np.atleast_3d(covariances)
    is_text = "U" in means.dtype.kind + covariances.dtype.kind
    if means.ndim != 2 or len(means) != 2 or covariances.shape != (2, *means.shape) or is_text:
        raise FileProblem(f"In {name}, Mean must be 2 × n and Cov 2 × 2 × n.")
    classes, index = labels.classes if labels else (["A"], np.zeros(means.shape[1], dtype=int))
    if not 0 < len(index) == means.shape[1] <= MAX_GAUSSIANS or len(classes) > MAX_CLASSES or index.min() < 0:
        raise FileProblem(f"{name} needs 1 to {MAX_GAUSSIANS} Gaussians, each in one of at most {MAX_CLASSES} classes.")
    try:
        gaussians = tuple(Gaussian(means[:, j], covariances[:, :, j], k) for j, k in enumerate(index.tolist()))
    except CannotFit as problem:
        raise FileProblem(f"In {name}: {problem}") from None
    return GaussianSet(gaussians, tuple(classes))


def _set_of(key: str, role: re.Pattern[str]) -> str:
    return role.sub("", key, 1).strip("._")


def _is_numeric(array: Array) -> bool:
    return array.dtype.kind != "U" and array.ndim in (1, 2) and array.size > 0


def read_variables(arrays: Arrays, name: str) -> list[Table] | GaussianSet:
    """A table for each matrix of points, with the vector of labels that goes with it. They are chosen as sheets are."""
    names = arrays.pop("class_names", None)
    vectors = [key for key, array in arrays.items() if array.size == max(array.shape, default=0) > 0]
    labels = {_set_of(key, _LABELS): _as_labels(key, arrays[key], names) for key in filter(_LABELS.search, vectors)}
    numeric = [key for key, array in arrays.items() if _is_numeric(array)]
    matrices = list(filter(_POINTS.search, numeric))
    prefixes = [key.removesuffix("Mean") for key in arrays if key.endswith("Mean")]
    prefix = next((prefix for prefix in prefixes if f"{prefix}Cov" in arrays), None)
    if prefix is not None and not matrices:
        return _gaussians(arrays[f"{prefix}Mean"], arrays[f"{prefix}Cov"], labels.get(prefix.rstrip(".")), name)
    tables = []
    for key in matrices or [key for key in numeric if key not in vectors]:
        part = _set_of(key, _POINTS)
        table = _table(arrays, key, labels.get(part if matrices else ""), name)
        tables.append(replace(table, sheet=part or key))
    if not tables:
        raise FileProblem(f"{name} has no matrix of points; it has: {clean_name(', '.join(arrays)) or 'no numbers'}.")
    return tables
