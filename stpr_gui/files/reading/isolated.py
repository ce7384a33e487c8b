"""A program that pickles a Matlab file's or a workbook's plain data. A damaged file can crash those readers."""

import faulthandler
import io
import math
import pickle
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

SECONDS_ALLOWED = 60  # from when the reader has been imported, which may take long on a slow disk


def matlab(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Arrays of numbers or text, also from the fields of structures, which are named like “trn.X”."""
    for name, value in variables.items():
        if hasattr(value, "toarray") and np.prod(value.shape, dtype=float) < 1e8:  # a sparse matrix
            value = value.toarray()
        if not isinstance(value, np.ndarray):
            continue
        if value.dtype == object and all(np.size(cell) == 1 for cell in value.flat):  # a cell array
            value = np.array([np.ravel(cell)[0] for cell in value.flat])
        if value.dtype.kind in "biufU":
            yield prefix + name, value
        elif value.dtype.names and value.size == 1 and not prefix:
            yield from matlab({field: value[field].item() for field in value.dtype.names}, f"{name}.")


def read(kind: str, file: io.BytesIO, max_cells: int) -> tuple[dict[str, Any], int]:
    """The variables or the visible sheets, unless they have too many cells; and the number of those."""
    if kind == "matlab":
        from scipy.io import loadmat, whosmat

        faulthandler.dump_traceback_later(SECONDS_ALLOWED, exit=True)
        size = sum(math.prod(shape) for _, shape, _ in whosmat(file))
        return dict(matlab(loadmat(file))) if size <= max_cells else {}, size
    from python_calamine import SheetVisibleEnum, load_workbook

    faulthandler.dump_traceback_later(SECONDS_ALLOWED, exit=True)
    book = load_workbook(file)
    sheets = [book.get_sheet_by_name(s.name) for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    size = sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in sheets if sheet.end)
    return {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets if size <= max_cells}, size


if __name__ == "__main__":
    pickle.dump(read(sys.argv[1], io.BytesIO(sys.stdin.buffer.read()), int(sys.argv[2])), sys.stdout.buffer)
