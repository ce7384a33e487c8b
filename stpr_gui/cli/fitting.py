"""`stpr fit`: one report, or a table with a row for each file and each student's plug-in."""

import json
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..algorithms import CannotFit
from ..algorithms.core.parameters import Configurable
from ..files.opening import names_a_scene
from ..files.problems import cause_of
from ..plugins import load_plugin, rest_plugin
from ..scene.learner_edits import with_mistake
from ..scene.reports import report
from . import printing
from .printing import note, one_line
from .scenes import expanded, fitted, opened_with, settings_of

Row = dict[str, Any]


def _report(name: str, options: Namespace, plugins: list[type[Configurable]], mistakes: dict[str, str]) -> Row:
    opened = opened_with(name, options, plugins)
    note(opened.note and f"{name}: {opened.note}")
    scene = replace(opened.document.scene, step=options.step)  # one that was saved in mid-run is fitted to its end
    for file, mistake in mistakes.items():
        scene = with_mistake(scene, file, mistake)
    outcome = fitted(scene)
    result, reference = report(outcome), outcome.scene.reference
    if reference is not None:
        message, agrees = outcome.verdict or (f"The built-in one has no fit. {outcome.fits[reference].refusal}", False)
        result["check"] = {"agrees": agrees, "message": message}
    return result


def _failure(problem: Exception, options: Namespace) -> Row:
    """Whatever goes wrong with one row, the others are still to be marked."""
    check = {"check": {"agrees": False, "message": "It could not be checked."}} if options.check else {}
    return {"status": "error", "message": one_line(cause_of(problem))} | check


def _rows(names: list[str], options: Namespace, paths: list[Path]) -> Iterator[Row]:
    plugins, mistakes = [], {}
    for path in paths:
        try:
            plugins.append(load_plugin(path))
        except CannotFit as mistake:
            mistakes[path.name] = str(mistake)
    for name in names:
        try:
            if mistakes and (options.check or not names_a_scene(name)):  # it would have been this row's learner
                raise CannotFit(" ".join(mistakes.values()))
            yield {"file": name} | _report(name, options, plugins, mistakes)
        except Exception as problem:
            yield {"file": name} | _failure(problem, options)


def _are_rivals(paths: list[Path], names: list[str], options: Namespace) -> bool:
    """Whether each plug-in is to be tried in its turn, and is not just there for the options or the scenes to name."""
    if len({path.stem for path in paths}) < len(paths):  # loaded together, one would replace the other
        return True
    is_named = options.learner or settings_of(options).get("kernel") in [path.stem for path in paths]
    return len(paths) > 1 and not is_named and (options.check or not any(map(names_a_scene, names)))


def fit(options: Namespace) -> int:
    names, paths = expanded(options.data), [Path(name) for name in expanded(map(str, options.plugin))]
    are_rivals = _are_rivals(paths, names, options)
    if len(names) == 1 and not (options.csv or are_rivals):
        result = _report(names[0], options, [load_plugin(path) for path in paths], {})
        print(json.dumps(result) if options.json else printing.report_text(result))
        return 0

    rows: list[Row] = []
    if are_rivals:
        for path in paths:  # one at a time, since students' files often share a name
            rows += [{"file": row["file"], "plugin": str(path)} | row for row in _rows(names, options, [path])]
            rest_plugin(path)
    else:
        rows += _rows(names, options, paths)
    print(json.dumps(rows) if options.json else printing.csv_text(printing.marking_table(rows)))
    failed = sum(row["status"] == "error" for row in rows)
    if failed:
        note(f"{failed} of {len(rows)} could not be fitted; the table says why.")
    return 2 if failed else 0
