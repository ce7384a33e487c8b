"""`stpr mark`: a row for each hand-in, judged afresh by the lecturer's own copy of the exercise."""

import json
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..algorithms.core.progress import Cancelled, watched_by
from ..files.disk import FileProblem, read_bytes
from ..files.opening import is_built_in, open_built_in, open_file
from ..files.scene_reader import parse_document
from ..plugins import load_plugin, rest_plugin
from ..scene.document import Document
from ..scene.exercises import Check, judge
from ..scene.learner_edits import adopt
from ..scene.scene import Scene
from .printing import csv_text, note, one_line
from .scenes import BAD_INPUT, expanded

#: For fitting one hand-in.
SECONDS_ALLOWED = 20.0


def _solutions(path: Path, exercise: Document, is_named: bool) -> list[Scene]:
    """One for each of the exercise's slides."""
    if path.suffix.lower() == ".py":
        if not is_named:
            raise FileProblem("It was not run: code is run only if the command names its file.")
        kind = load_plugin(path)
        return [adopt(slide, kind) for slide in exercise.slides]
    handed_in = parse_document(read_bytes(path), path.name)
    if len(handed_in.scenes) == len(exercise.slides):
        return list(handed_in.scenes)
    if sum(slide.exercise is not None for slide in exercise.slides) > 1:
        raise FileProblem(f"It does not have the exercise's {len(exercise.slides)} slides.")
    return [handed_in.scene] * len(exercise.slides)


def _checks(path: Path, exercise: Document, is_named: bool) -> Iterator[Check]:
    tasks = [(number, slide) for number, slide in enumerate(exercise.slides) if slide.exercise]
    solutions = _solutions(path, exercise, is_named)
    deadline = time.monotonic() + SECONDS_ALLOWED

    def stop_in_time(activity: str, overall: bool) -> None:
        if time.monotonic() > deadline:
            raise Cancelled

    for number, task in tasks:
        with watched_by(stop_in_time):
            checks = judge(task, solutions[number])
        yield from (check._replace(asked=f"{number + 1}: {check.asked}") if tasks[1:] else check for check in checks)


def _row(path: Path, exercise: Document, is_named: bool) -> dict[str, Any]:
    """Whatever goes wrong with one, the others are still to be marked."""
    checks: list[Check] = []
    try:
        checks = list(_checks(path, exercise, is_named))
        reason = "; ".join(f"{check.asked}: {check.found}" for check in checks if not check.is_met)
    except Cancelled:
        reason = f"It was stopped after {SECONDS_ALLOWED:g} s."
    except Exception as problem:
        reason = str(problem) if isinstance(problem, BAD_INPUT) else f"It failed unexpectedly: {problem!r}."
    rest_plugin(path)
    conditions = [{"asked": c.asked, "found": c.found, "value": c.value, "met": c.is_met} for c in checks]
    return {"file": str(path), "passed": not reason, "reason": one_line(reason), "conditions": conditions}


def _hand_ins(names: list[str]) -> dict[Path, bool]:
    """Each with whether it was named itself, and not only its folder."""
    named = [Path(name) for name in expanded(names)]
    inside = (path for folder in named if folder.is_dir() for path in sorted(folder.rglob("*")))
    found = {path: False for path in inside if path.is_file() and path.name[0] != "." and path.suffix != ".pyc"}
    return found | {path: True for path in named if not path.is_dir()}


def mark(options: Namespace) -> None:
    name = options.exercise
    if Path(name).is_dir() and not is_built_in(name):
        raise FileProblem(f"{name} is a folder; name the exercise first, and then the hand-ins.")
    exercise = (open_built_in(name) if is_built_in(name) else open_file(Path(name))).document
    if not any(slide.exercise for slide in exercise.slides):
        raise FileProblem(f"{name} is no exercise; make it one in the window, with Lessons ▸ Slides ▸ Conditions.")
    files = _hand_ins(options.files)
    # Scenes come first, while no student's code is loaded that another's scene could call for.
    judged = {
        path: _row(path, exercise, files[path]) for path in sorted(files, key=lambda p: p.suffix.lower() == ".py")
    }
    rows = [judged[path] for path in files]
    asked = list(dict.fromkeys(c["asked"] for row in rows for c in row["conditions"] if c["value"] is not None))
    table = [["file", "passed", *asked, "reason"]]
    for row in rows:
        found = {condition["asked"]: condition["found"] for condition in row["conditions"]}
        table.append(
            [row["file"], "yes" if row["passed"] else "no", *(found.get(key, "") for key in asked), row["reason"]]
        )
    print(json.dumps(rows) if options.json else csv_text(table))
    note(f"{sum(row['passed'] for row in rows)} of {len(rows)} passed.")
