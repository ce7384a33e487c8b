"""The command line's text."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..algorithms import Learner
from ..algorithms.core.numbers import abridged, percent
from ..algorithms.core.parameters import Configurable, Options, Part
from ..files.numbers import table_as_csv
from ..scene.reports import plain


def note(sentence: str) -> None:
    if sentence:
        print(f"stpr: {sentence}", file=sys.stderr)


def one_line(message: object) -> str:
    return " ".join(str(message).splitlines())


def aligned(rows: Sequence[Sequence[str]], numbers: bool = True) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pad = str.rjust if numbers else str.ljust
    return "\n".join("  ".join([row[0].ljust(widths[0]), *map(pad, row[1:], widths[1:])]).rstrip() for row in rows)


def _settings(params: dict[str, Any]) -> str:
    return " ".join(
        f"{key}={value:g}" if isinstance(value, float) else f"{key}={value}" for key, value in params.items()
    )


def _brief(value: Any) -> str:
    array = np.array(value, dtype=object)
    if array.size > 12:
        return f"{' × '.join(map(str, array.shape))} numbers (see --json)"
    if isinstance(value, list):
        return f"[{', '.join(map(_brief, value))}]"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _features(result: dict[str, Any]) -> str:
    parts = [abridged(result["features"])]
    if result["standardised"]:
        parts.append("standardised")
    if "projection" in result:
        parts.append("the values are in their first two principal components")
    elif result["standardised"] and result["values"].keys() & {"margin", "inertia", "sigma"}:
        parts.append("distances are in standard deviations")
    return "; ".join(parts)


def report_text(result: dict[str, Any]) -> str:
    rows = [
        ("learner", f"{result['learner']} {_settings(result['params'])}"),
        ("status", f"{result['status']}{'. ' if result['message'] else ''}{result['message']}"),
        ("points", f"{result['n_train']:,}"),
        ("features", _features(result)),
        (
            "classes",
            (", ".join(result["classes"]) or "none") + (f"; from {result['label']}" if result["label"] else ""),
        ),
        *(
            (f"{name} error", percent(result[key]))
            for name, key in (("training", "train_error"), ("test", "test_error"))
            if result[key] is not None
        ),
        *((name, _brief(value)) for name, value in result["values"].items()),
    ]
    if "check" in result:
        rows.append(("check", one_line(result["check"]["message"])))
    return aligned(rows, numbers=False)


def marking_table(results: list[dict[str, Any]]) -> list[list[str]]:
    keys = ["file", "learner", "params", "status", "n_train", "train_error", "test_error", "message"]
    if any("check" in result for result in results):
        keys += ["check", "agrees"]
    if any("plugin" in result for result in results):
        keys.insert(1, "plugin")
    keys += ["features", "label", "standardised"]

    def cells(result: dict[str, Any]) -> dict[str, str]:
        texts = {key: one_line(_brief(result[key])) for key in keys if result.get(key) is not None}
        texts["params"] = _settings(result.get("params", {}))
        texts["features"] = abridged(result.get("features", []))
        check = result.get("check")
        if check:
            texts |= {"check": one_line(check["message"]), "agrees": "yes" if check["agrees"] else "no"}
        return texts

    return [keys, *([texts.get(key, "") for key in keys] for texts in map(cells, results))]


def _parameter_entries(kind: type[Configurable]) -> Iterator[dict[str, Any]]:
    for key, parameter in kind.declared.items():
        entry: dict[str, Any] = {
            "key": key,
            "default": "auto" if parameter.default is None else plain(parameter.default),
            "allowed": parameter.allowed,
            "help": parameter.help,
        }
        if isinstance(parameter, Options):
            entry["options"] = list(parameter.titles)
        yield entry
        for inner in parameter.kinds.values() if isinstance(parameter, Part) else ():
            yield from ({"with": f"{key}={inner.id}"} | entry for entry in _parameter_entries(inner))


def learner_entry(kind: type[Learner]) -> dict[str, Any]:
    return {
        "id": kind.id,
        "title": kind.title,
        "family": kind.family,
        "summary": kind.summary,
        "parameters": list(_parameter_entries(kind)),
    }


def catalogue_text(listing: dict[str, list[dict[str, Any]]]) -> str:
    learners: list[tuple[str, ...]] = [
        ("  " + entry["id"], entry["title"], " ".join(dict.fromkeys(p["key"] for p in entry["parameters"])))
        for entry in listing["learners"]
    ]
    parts = {"Learners, and their keys (--json explains each)": learners}
    for key in list(listing)[1:]:
        parts[key.replace("datasets", "data sets").capitalize()] = [(f"  {e['id']}", e["title"]) for e in listing[key]]
    return "\n\n".join(f"{title}\n{aligned(rows, numbers=False)}" for title, rows in parts.items())


def csv_text(rows: list[list[str]]) -> str:
    """Excel reads UTF-8 only after a byte-order mark."""
    text = table_as_csv(rows).rstrip("\n")
    is_for_excel = sys.platform == "win32" and not sys.stdout.isatty() and not text.isascii()
    return f"\ufeff{text}" if is_for_excel else text
