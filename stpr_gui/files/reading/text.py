"""Text files: tables with any usual separator, and the formats of Weka, Orange and LIBSVM."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import chardet
import numpy as np

from ...algorithms.core.progress import checkpoint
from ..disk import FileProblem
from .finding import find_table, numbers_in, numeric_columns
from .names import clean_name
from .numerals import is_number
from .table import CLASS_HEADERS, Column, Row, Table, require_room

#: Unicode, and the code pages in which spreadsheets save text. Among all that exist, a short file is often misjudged.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS += [*(f"cp{page}" for page in range(1250, 1259)), "cp932", "cp949", "gb18030"]

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_SPARSE_LINE = re.compile(r"^[ \t]*[-+]?[\d.]+(?:[ \t]+qid:\d+)?(?:[ \t]+\d+:[-+\d.eE]+)+[ \t]*(?:#.*)?$", re.MULTILINE)
_ATTRIBUTE = re.compile(r"""(?im)^@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(\S)""")
_ORANGE_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time"}
_ORANGE_ROLES = {"", "class", "c", "meta", "m", "ignore", "i", "weight", "w"}


def decode(data: bytes, name: str, encoding: str = "") -> tuple[str, str]:
    """The text, and its encoding."""
    encoding = encoding or chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"] or ""
    if not encoding:
        raise FileProblem(f"{name} is not text, a workbook, a Matlab or NumPy file, or an STPR scene.")
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (LookupError, UnicodeError):
        raise FileProblem(f"{name} cannot be decoded as “{encoding}”; choose another.") from None


def _rows(text: str, separator: str, name: str, quote: str = '"') -> Iterator[tuple[Row, int]]:
    """Each row's cells, and the line on which it ends."""
    if separator == " ":
        for number, line in enumerate(text.split("\n"), 1):
            if re.match(r"\s*[#%](?!\d)", line):
                line = line.replace(line.lstrip()[0], line.lstrip()[0] + " ", 1)
            else:
                line = line.partition(" #")[0].strip().strip("[];,")
            yield line.split() if '"' not in line else [quoted or bare for quoted, bare in _WORD.findall(line)], number
        return
    lines = (f"{line}\n" for line in text.split("\n"))
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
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
    merits, single = {}, []  # `single` are those that give just one column of numbers
    for separator in "\t;|, ":
        try:
            rows = [row for row, _ in islice(_rows(sample, separator, name), 300) if row]
        except FileProblem:
            continue
        numeric = numeric_columns(rows)
        if len(numeric) == 1:
            single.append((max(map(len, rows)), separator))
        elif numeric:
            whole = [row for row in rows if numbers_in(row, numeric) == len(numeric)]
            merits[separator] = len(whole), len(numeric) / max(map(len, whole), default=np.inf)
    if not merits:
        return max(single, key=lambda entry: entry[0], default=(0, ","))[1]
    most_rows = max((rows for rows, _ in merits.values()))
    if "\t" in merits and merits["\t"][0] >= merits.get(" ", (0,))[0]:  # else the tabs only align the columns
        return "\t"
    for separator in ";|":
        if 2 * merits.get(separator, (0,))[0] > most_rows:
            return separator
    return max(merits, key=lambda s: (2 * merits[s][0] > most_rows, merits[s][1]))


def read_text(text: str, name: str) -> Table:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if text.count("\n") > 10**7:
        require_room(10**7, 1, name)
    if _SPARSE_LINE.search(text, 0, 200_000):
        return _read_sparse(text, name)
    if _ATTRIBUTE.search(text, 0, 200_000):
        return _read_weka(text, name)
    top = [line.lower().split("\t") for line in text[:200_000].split("\n", 3)[:3]]
    is_typed = len(top) == 3 and len(top[1]) > 1 and all(kind in _ORANGE_TYPES or " " in kind for kind in top[1])
    if is_typed and all(flag.strip() in _ORANGE_ROLES for flag in top[2]):
        return _read_orange(text, name, top[1], top[2])
    return _read_table(text, name, _separator(text, name))


def _read_table(text: str, name: str, separator: str, quote: str = '"') -> Table:
    rows, lines, cells = [], [], 0
    for row, line in _rows(text, separator, name, quote):
        if row:
            rows.append(row)
            lines.append(line)
            cells += len(row)
        if line % 4096 == 0 or len(row) > 1000:
            checkpoint(f"line {line:,}")
            require_room(len(rows), max(cells // max(len(rows), 1), len(row) if len(row) > 1000 else 0), name)
    _require_closed_quotes(rows, lines, name)
    return find_table(rows, lines, name, separator)


def _read_weka(text: str, name: str) -> Table:
    """After its header, an ARFF file is CSV. SciPy's reader takes neither string attributes nor accented names."""
    head, *body = re.split(r"(?im)^@data[ \t]*$", text, maxsplit=1)
    if not body or re.match(r"(\s*%.*)*\s*\{", body[0]):
        raise FileProblem(f"{name} has no plain rows after @data; save it from Weka as CSV.")
    table = _read_table("\n" * head.count("\n") + body[0], name, ",", '"' if '"' in body[0] else "'")
    attributes = _ATTRIBUTE.findall(head)
    if len(attributes) != len(table.columns):
        raise FileProblem(f"{name} declares {len(attributes)} attributes, but its rows have {len(table.columns)}.")
    names = [clean_name("".join(attribute[:3])) for attribute in attributes]
    columns = [replace(column, name=own) for column, own in zip(table.columns, names, strict=True)]
    is_last_the_class = attributes[-1][3] == "{" and not CLASS_HEADERS & {own.lower() for own in names[:-1]}
    return replace(table, columns=columns, label=len(columns) - 1 if is_last_the_class else None)


def _read_orange(text: str, name: str, types: list[str], flags: list[str]) -> Table:
    """The second and third lines give each column's type and role."""
    names, _, _, body = (*text.split("\n", 3), "")[:4]
    labels = [i for i, flag in enumerate(flags) if flag.strip() in ("class", "c") and types[i][0] != "c"]
    table = _read_table(f"{names}\n\n\n{body}", name, "\t")
    label = next((i for i in labels if i < len(table.columns)), None)
    return replace(table, label=label, ignored=[i for i, flag in enumerate(flags) if flag.strip() and i != label])


def _require_closed_quotes(rows: list[Row], lines: list[int], name: str) -> None:
    """A stray quotation mark makes one cell of the rows that follow it, which would vanish unreported."""
    for i in np.flatnonzero(np.diff(lines, prepend=0) > 1).tolist():
        for cell in rows[i]:
            swallowed = cell.split("\n")[1:]
            if any(sum(map(is_number, re.split(r"[,;\t|]", line))) >= 2 for line in swallowed):
                start = lines[i - 1] + 1 if i else 1
                raise FileProblem(f"In {name}, a quotation mark near line {start} is never closed.")


def _read_sparse(text: str, name: str) -> Table:
    """Lines of “label index:value …”, in which a missing index means zero."""
    labels: list[str] = []
    lines, skipped = [], []
    entries: list[tuple[int, int, float]] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = line.partition("#")[0].split()
        if not words:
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
