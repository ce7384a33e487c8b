"""Excel workbooks. Formulas give the values that were saved with them; nothing is calculated or run."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ...algorithms.core.progress import checkpoint
from ..disk import FileProblem, require_size
from .finding import NoTable, find_table
from .table import Row, Table, require_room


def _text(value: Any) -> str:
    """A stored number must not be mistaken for one with a thousands separator, so it gets an exponent."""
    if isinstance(value, float) and not value.is_integer():
        return repr(value) if len(repr(value).partition(".")[2]) != 3 or "e" in repr(value) else f"{value!r}e0"
    return "" if value is None else str(value)


def _sheets(data: bytes, name: str) -> Iterator[tuple[str, list[Row], list[int]]]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        require_size(sum(member.file_size for member in archive.infolist()), name, unpacked=True)
        if "xl/workbook.xml" not in archive.namelist():
            raise FileProblem(f"{name} is an archive but no Excel workbook; unpack it, or save it as .xlsx or .csv.")
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False).worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # the stated size is often wrong
        rows: list[Row] = []
        lines, cells = [], 0
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells += len(values)
            if any(value is not None for value in values):
                rows.append([_text(value) for value in values])
                lines.append(line)
            if line % 512 == 0:
                checkpoint(f"row {line:,}")
                require_room(max(len(rows), line // 3), cells // max(len(rows), line // 3), name)
        yield sheet.title, rows, lines


def read_workbook(data: bytes, name: str) -> list[Table]:
    """The sheets that hold a table of numbers."""
    try:
        with warnings.catch_warnings(action="ignore"):
            sheets = list(_sheets(data, name))
    except FileProblem:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise FileProblem(f"{name} is damaged: it cannot be read as a workbook.") from None
    tables, problem = [], FileProblem(f"{name} has no visible sheet.")
    for title, rows, lines in sheets:
        try:
            tables.append(find_table(rows, lines, name, sheet=title))
        except NoTable as error:
            problem = error
    if not tables:
        raise problem
    return tables
