"""Text files: tables with any usual separator, and LIBSVM's sparse format."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from charset_normalizer import from_bytes

from ...algorithms.core.progress import checkpoint
from ..disk import FileProblem
from .finding import find_table, numbers_in, numeric_columns
from .numerals import is_number
from .table import Column, Row, Table, require_room

#: Unicode, then the Windows code pages in which spreadsheets save text.
ENCODINGS = [
    "utf_8",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "utf_32",
    "cp1250",
    "cp1251",
    "cp1252",
    "cp1253",
    "cp932",
    "cp949",
    "gb18030",
]

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_SPARSE_LINE = re.compile(r"^[ \t]*[-+]?[\d.]+(?:[ \t]+qid:\d+)?(?:[ \t]+\d+:[-+\d.eE]+)+[ \t]*(?:#.*)?$", re.MULTILINE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")


def decode(data: bytes, name: str) -> str:
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=1000)
    # Bytes are rarely valid UTF-8 by chance, however odd the names in them look.
    match = min(
        matches, key=lambda match: "utf_8" not in match.could_be_from_charset or "\0" in str(match), default=None
    )
    if match is None or _CONTROL.search(str(match), 0, 4000):
        raise FileProblem(f"{name} is not text, a workbook (.xlsx), a Matlab file or an STPR scene.")
    return str(match)


def _rows(text: str, separator: str, name: str) -> Iterator[tuple[Row, int]]:
    """Each row's cells, and the line on which it ends."""
    if separator == " ":
        for number, line in enumerate(io.StringIO(text), 1):
            if line.lstrip().startswith(("#", "%")):
                line = line.replace(line.lstrip()[0], line.lstrip()[0] + " ", 1)
            else:
                line = line.partition(" #")[0].strip().strip("[];,")
            yield line.split() if '"' not in line else [quoted or bare for quoted, bare in _WORD.findall(line)], number
        return
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            yield row, reader.line_num
    except csv.Error:
        raise FileProblem(
            f"In {name}, a cell above line {reader.line_num + 1} is far too long or has an unclosed quotation mark."
        ) from None


def _separator(text: str, name: str) -> str:
    """The right separator is the one that yields columns of numbers."""
    sample = text if len(text) < 200_000 else text[:200_000].rpartition("\n")[0] or text[:200_000]
    merits = {}
    for separator in "\t;|, ":
        try:
            rows = [row for row, _ in islice(_rows(sample, separator, name), 300) if row]
        except FileProblem:
            continue
        if len(numeric := numeric_columns(rows)) >= 2:
            whole = [row for row in rows if numbers_in(row, numeric) == len(numeric)]
            merits[separator] = len(whole), len(numeric) / max(map(len, whole), default=np.inf)
    most_rows = max((rows for rows, _ in merits.values()), default=0)
    if "\t" in merits and merits["\t"][0] >= merits.get(" ", (0,))[0]:  # else the tabs only align the columns
        return "\t"
    for separator in ";|":
        if 2 * merits.get(separator, (0,))[0] > most_rows:
            return separator
    return max(merits, key=lambda s: (2 * merits[s][0] > most_rows, merits[s][1]), default=",")


def read_text(text: str, name: str) -> Table:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if text.count("\n") > 10**7:
        require_room(10**7, 1, name)
    if _SPARSE_LINE.search(text, 0, 200_000):
        return _read_sparse(text, name)
    separator = _separator(text, name)
    rows, lines, cells = [], [], 0
    for row, line in _rows(text, separator, name):
        if row:
            rows.append(row)
            lines.append(line)
            cells += len(row)
        if line % 4096 == 0 or len(row) > 1000:
            checkpoint(f"line {line:,}")
            require_room(len(rows), max(cells // max(len(rows), 1), len(row) * (len(row) > 1000)), name)
    _require_closed_quotes(rows, lines, name)
    return find_table(rows, lines, name, separator)


def _require_closed_quotes(rows: list[Row], lines: list[int], name: str) -> None:
    """A stray quotation mark makes one cell of the rows that follow it, which would vanish unreported."""
    for i in np.flatnonzero(np.diff(lines, prepend=0) > 1).tolist():
        for cell in rows[i]:
            swallowed = cell.split("\n")[1:]
            if any(sum(map(is_number, re.split(r"[,;\t|]", line))) >= 2 for line in swallowed):
                raise FileProblem(
                    f"In {name}, a quotation mark near line {lines[i - 1] + 1 if i else 1} is never closed."
                )


def _read_sparse(text: str, name: str) -> Table:
    """Lines of “label index:value …”, in which a missing index means zero."""
    labels: list[str] = []
    lines, skipped = [], []
    entries: list[tuple[int, int, float]] = []
    for number, line in enumerate(io.StringIO(text), 1):
        if not (words := line.partition("#")[0].split()):
            continue
        try:
            float(words[0])
            pairs = [word.split(":") for word in words[1:] if not word.startswith("qid:")]
            own = [(len(labels), int(index), float(value)) for index, value in pairs]
            if len({index for _, index, _ in own if index >= 0}) < len(own):
                raise ValueError
        except ValueError:
            skipped.append(number)
            continue
        entries += own
        labels.append(words[0])
        lines.append(number)
        if number % 4096 == 0:
            checkpoint(f"line {number:,}")
            require_room(len(labels), len(entries) // len(labels), name)
    indices = [index for _, index, _ in entries] or [1]
    first = min(min(indices), 1)  # some writers count from 0
    width = max(max(indices) + 1 - first, 2)
    require_room(len(labels), width, name)
    X = np.zeros((len(labels), width))
    for row, index, value in entries:
        X[row, index - first] = value
    table = Table.of_numbers(name, X, Column("class", np.array(labels, dtype=float), labels))
    return replace(table, lines=np.array(lines), skipped=skipped)
