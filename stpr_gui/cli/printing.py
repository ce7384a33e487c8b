"""The command line's text."""

import glob
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..algorithms import Learner
from ..algorithms.core.numbers import percent
from ..algorithms.core.parameters import Configurable, Options, Part
from ..scene.reports import plain


def expanded(names: Sequence[str]) -> list[str]:
    """Windows' shells leave *.stpr for the program to expand."""
    return [found for name in names for found in ([name] if Path(name).exists() else sorted(glob.glob(name)) or [name])]  # noqa: PTH207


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
    return (
        f"[{', '.join(map(_brief, value))}]"
        if isinstance(value, list)
        else f"{value:.6g}"
        if isinstance(value, float)
        else str(value)
    )


def report_text(result: dict[str, Any]) -> str:
    rows = [
        ("learner", f"{result['learner']} {_settings(result['params'])}"),
        ("status", f"{result['status']}{'. ' * bool(result['message'])}{result['message']}"),
        ("points", f"{result['n_train']:,}; classes: {', '.join(result['classes']) or 'none'}"),
        *(
            (f"{name} error", percent(result[key]))
            for name, key in (("training", "train_error"), ("test", "test_error"))
            if result[key] is not None
        ),
        *((name, _brief(value)) for name, value in result["values"].items()),
    ]
    return aligned(
        rows + ([("check", " ".join(result["check"]["message"].splitlines()))] if "check" in result else []),
        numbers=False,
    )


def marking_table(results: list[dict[str, Any]]) -> list[list[str]]:
    keys = ["file", "learner", "params", "status", "n_train", "train_error", "test_error", "message"]
    keys += ["check"] * any("check" in result for result in results)

    def cell(key: str, value: Any) -> str:
        if value is None:
            return ""
        return (
            _settings(value)
            if key == "params"
            else " ".join(value["message"].splitlines())
            if key == "check"
            else _brief(value)
        )

    return [keys, *([cell(key, result.get(key)) for key in keys] for result in results)]


def _parameter_entries(kind: type[Configurable]) -> Iterator[dict[str, Any]]:
    for key, parameter in kind.declared.items():
        entry = {
            "key": key,
            "default": "auto" if parameter.default is None else plain(parameter.default),
            "allowed": parameter.allowed,
        }
        yield (
            entry
            | {"help": parameter.help}
            | ({"options": list(parameter.titles)} if isinstance(parameter, Options) else {})
        )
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
    learners = [
        ("  " + entry["id"], entry["title"], " ".join(dict.fromkeys(p["key"] for p in entry["parameters"])))
        for entry in listing["learners"]
    ]
    others = (
        aligned([("  " + entry["id"], entry["title"]) for entry in listing[key]], numbers=False)
        for key in ("datasets", "lessons")
    )
    return "Learners, and their keys (--json explains each)\n{}\n\nData sets\n{}\n\nLessons\n{}".format(
        aligned(learners, numbers=False), *others
    )
