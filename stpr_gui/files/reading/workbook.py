"""Workbooks: .xlsx, .xls and .ods. Formulas give the values that were saved with them; nothing is calculated or run."""

from typing import Any

from ..disk import FileProblem
from .finding import NoTable, find_table
from .table import Table
from .variables import read_isolated


def _text(value: Any) -> str:
    """A stored number must not be mistaken for one with a thousands separator, so it gets an exponent."""
    if not isinstance(value, float):
        return str(value)
    if value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return repr(value) if len(repr(value).partition(".")[2]) != 3 or "e" in repr(value) else f"{value!r}e0"


def read_workbook(data: bytes, name: str) -> list[Table]:
    """The sheets that hold a table of numbers."""
    complaint = f"{name} cannot be read as a workbook: it is damaged, protected by a password, or another archive."
    tables, problem = [], FileProblem(f"{name} has no visible sheet.")
    for title, rows in read_isolated(data, name, "workbook", complaint).items():
        try:
            cells = [[_text(value) for value in row] for row in rows]
            tables.append(find_table(cells, range(1, len(cells) + 1), name, sheet=title))
        except NoTable as error:
            problem = error
    if not tables:
        raise problem
    return tables
