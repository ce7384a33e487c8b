"""STPRtool's .mat files: point sets (X, y), Gaussian sets (Mean, Cov, y), and structures that hold them."""

import io
import struct
import subprocess
import sys
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...algorithms import CannotFit, Gaussian
from ...algorithms.core.numbers import Array
from ...scene.scene import MAX_CLASSES, MAX_GAUSSIANS
from ..disk import FileProblem, require_size
from .names import as_cell, clean_name
from .table import Column, Table

SECONDS_ALLOWED = 20
_COMPRESSED = 15
_PIECE = 16_384  # bytes, which unpack to 17 MB at the most


@dataclass(frozen=True)
class GaussianSet:
    gaussians: tuple[Gaussian, ...]
    classes: tuple[str, ...]


def _require_unpacked_size(data: bytes, name: str) -> None:
    """After its header, the file is a row of variables, each with a tag that gives its kind and size."""
    tag, position, total = struct.Struct("<II" if data[126:128] == b"IM" else ">II"), 128, 0
    while position + tag.size <= len(data):
        kind, size = tag.unpack_from(data, position)
        body = memoryview(data)[position + tag.size :][:size]
        if kind == _COMPRESSED:
            stream = zlib.decompressobj()
            for start in range(0, len(body), _PIECE):
                total += len(stream.decompress(body[start : start + _PIECE]))
                require_size(total, name, unpacked=True)
        position += tag.size + size


def _arrays(data: bytes, name: str) -> dict[str, Array]:
    if data.startswith((b"MATLAB 7.3", b"\x89HDF", b"# Created by Octave")):
        raise FileProblem(f"{name} is in a format that STPR does not read (v7.3 or Octave's own); save it with -v7.")
    try:
        _require_unpacked_size(data, name)
        command = [sys.executable, "-P", str(Path(__file__).with_name("matlab_arrays.py"))]
        output = subprocess.run(command, input=data, capture_output=True, check=True, timeout=SECONDS_ALLOWED).stdout
    except (zlib.error, subprocess.SubprocessError):
        raise FileProblem(f"{name} is damaged: it cannot be read as a Matlab file.") from None
    return {key.removeprefix("/"): array for key, array in np.load(io.BytesIO(output), allow_pickle=False).items()}


def _y(arrays: dict[str, Array], prefix: str) -> Array | None:
    return next((arrays[prefix + key] for key in ("y", "Y", "I") if prefix + key in arrays), None)


def _labels(arrays: dict[str, Array], prefix: str, size: int, name: str) -> Column | None:
    if (y := _y(arrays, prefix)) is None:
        return None
    if y.size != size or y.dtype.kind == "U":
        raise FileProblem(f"In {name}, y must hold one number for each of the {size:,} columns or rows of the data.")
    y, names = y.ravel().astype(float), arrays.get("class_names", np.empty(0))
    if names.dtype.kind == "U" and np.isin(y, np.arange(1, names.size + 1)).all():  # as STPR writes them
        cells = [as_cell(clean_name(text)) for text in names.ravel().tolist()]
        return Column("class", y, [cells[int(k) - 1] for k in y])
    return Column("class", y)


def _points(arrays: dict[str, Array], prefix: str, name: str) -> Table:
    X, y = arrays[f"{prefix}X"], _y(arrays, prefix)
    if X.ndim != 2 or X.dtype.kind == "U" or not X.size:
        raise FileProblem(f"In {name}, X must be a matrix of numbers.")
    # STPRtool has a point per column; other programs have one per row.
    by_rows = X.shape[1] != y.size if y is not None else X.shape[0] > X.shape[1]
    X = (X if by_rows else X.T).astype(float)
    table = Table.of_numbers(name, X, _labels(arrays, prefix, len(X), name))
    return replace(table, sheet=prefix.rstrip("."))


def _gaussians(arrays: dict[str, Array], prefix: str, name: str) -> GaussianSet:
    means, covariances = arrays[f"{prefix}Mean"], np.atleast_3d(arrays[f"{prefix}Cov"])
    if (
        means.ndim != 2
        or len(means) != 2
        or covariances.shape != (2, *means.shape)
        or "U" in means.dtype.kind + covariances.dtype.kind
    ):
        raise FileProblem(f"In {name}, Mean must be 2 × n and Cov 2 × 2 × n.")
    labels = _labels(arrays, prefix, means.shape[1], name)
    classes, index = labels.classes if labels else (["A"], np.zeros(means.shape[1], dtype=int))
    if not 0 < len(index) <= MAX_GAUSSIANS or len(classes) > MAX_CLASSES or index.min() < 0:
        raise FileProblem(
            f"{name} must have 1 to {MAX_GAUSSIANS} Gaussians, each in one of at most {MAX_CLASSES} classes."
        )
    try:
        gaussians = tuple(Gaussian(means[:, j], covariances[:, :, j], k) for j, k in enumerate(index.tolist()))
    except CannotFit as problem:
        raise FileProblem(f"In {name}: {problem}") from None
    return GaussianSet(gaussians, tuple(classes))


def read_matlab(data: bytes, name: str) -> list[Table] | GaussianSet:
    arrays = _arrays(data, name)
    prefixes = list(dict.fromkeys(["", *(key.rpartition(".")[0] + "." for key in arrays if "." in key)]))
    if tables := [_points(arrays, prefix, name) for prefix in prefixes if f"{prefix}X" in arrays]:
        return tables
    for prefix in prefixes:
        if f"{prefix}Mean" in arrays and f"{prefix}Cov" in arrays:
            return _gaussians(arrays, prefix, name)
    found = clean_name(", ".join(arrays)) or "no numeric variables"
    raise FileProblem(f"{name} has neither points (X, y) nor Gaussians (Mean, Cov, y); it has: {found}.")
