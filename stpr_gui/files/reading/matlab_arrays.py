"""A program that turns a .mat file on standard input into plain arrays, as .npz on standard output.

SciPy's reader is compiled code that a damaged file can crash, so it runs in a process of its own.
Importing SciPy there is most of the time that opening a file takes.
"""

import io
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.io


def numeric_arrays(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The real arrays and rows of text, and those in the fields of structures, named like “trn.X”."""
    for name, value in variables.items():
        if not isinstance(value, np.ndarray):
            continue
        if value.dtype.kind in "biufU":
            yield prefix + name, value
        elif value.dtype.names and value.size == 1 and not prefix:
            yield from numeric_arrays({field: value[field].item() for field in value.dtype.names}, f"{name}.")


if __name__ == "__main__":
    archive = io.BytesIO()
    arrays = numeric_arrays(scipy.io.loadmat(io.BytesIO(sys.stdin.buffer.read())))
    np.savez(archive, **{f"/{name}": array for name, array in arrays})
    sys.stdout.buffer.write(archive.getvalue())
