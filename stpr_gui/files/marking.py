"""Marks hand-ins. Each is judged afresh, by the lecturer's own copy of the exercise."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..algorithms.core.progress import Cancelled, announce, watched_by
from ..plugins import load_plugin, rest_plugin
from ..scene.document import Document
from ..scene.exercises import Check, judge
from ..scene.learner_edits import adopt, with_mistake
from ..scene.scene import Scene
from ..scene.unavailable import saved_form
from .disk import FileProblem, read_bytes
from .problems import cause_of
from .scene_reader import parse_document

#: For fitting one hand-in.
SECONDS_ALLOWED = 20.0


class Marked(NamedTuple):
    path: Path
    checks: list[Check]
    reason: str  #: why it has not passed; empty if it has


def _without_code(scene: Scene) -> Scene:
    """Code of that name which happens to be loaded is someone else's."""
    file = saved_form(scene.learner)[2]
    return with_mistake(scene, file, f"This needs the code in {file}; mark that file itself.") if file else scene


def _solutions(path: Path, exercise: Document, may_run: bool) -> list[Scene]:
    """One for each of the exercise's slides."""
    if path.suffix.lower() == ".py":
        if not may_run:
            raise FileProblem("It was not run: code is run only if the command stpr mark names its file.")
        kind = load_plugin(path)
        return [adopt(slide, kind) for slide in exercise.slides]
    handed_in = parse_document(read_bytes(path), path.name)
    if len(handed_in.scenes) == len(exercise.slides):
        return [_without_code(scene) for scene in handed_in.scenes]
    if sum(slide.exercise is not None for slide in exercise.slides) > 1:
        raise FileProblem(f"It does not have the exercise's {len(exercise.slides)} slides.")
    return [_without_code(handed_in.scene)] * len(exercise.slides)


def _checks(path: Path, exercise: Document, may_run: bool) -> Iterator[Check]:
    tasks = [(number, slide) for number, slide in enumerate(exercise.slides) if slide.exercise]
    solutions = _solutions(path, exercise, may_run)
    deadline = time.monotonic() + SECONDS_ALLOWED

    def stop_in_time(activity: str, overall: bool) -> None:
        if time.monotonic() > deadline:
            raise Cancelled

    for number, task in tasks:
        with watched_by(stop_in_time):
            checks = judge(task, solutions[number])
        yield from (check._replace(asked=f"{number + 1}: {check.asked}") if tasks[1:] else check for check in checks)


def _marked(path: Path, exercise: Document, may_run: bool) -> Marked:
    """Whatever goes wrong with one, the others are still to be marked."""
    announce(path.name)
    checks: list[Check] = []
    try:
        checks = list(_checks(path, exercise, may_run))
        reason = ". ".join(str(check).rstrip(".") for check in checks if not check.is_met)
    except Cancelled:
        reason = f"It was stopped after {SECONDS_ALLOWED:g} s."
    except Exception as problem:
        reason = cause_of(problem)
    if may_run:
        rest_plugin(path)
    return Marked(path, checks, " ".join(reason.splitlines()))


def mark_all(exercise: Document, named: list[Path]) -> list[Marked]:
    """Files, and folders of them. Only code that is named itself is run."""
    inside = (path for folder in named if folder.is_dir() for path in sorted(folder.rglob("*")))
    may_run = {path: False for path in inside if path.is_file() and path.name[0] != "." and path.suffix != ".pyc"}
    may_run |= {path: True for path in named if not path.is_dir()}
    return [_marked(path, exercise, is_named) for path, is_named in may_run.items()]


def marks_table(marks: list[Marked]) -> list[list[str]]:
    """With a header, and a column for each number that a condition bounds."""
    asked = list(dict.fromkeys(check.asked for mark in marks for check in mark.checks if check.value is not None))
    rows = [["file", "passed", *asked, "reason"]]
    for path, checks, reason in marks:
        found = {check.asked: check.found for check in checks}
        rows.append([str(path), "no" if reason else "yes", *(found.get(key, "") for key in asked), reason])
    return rows


def tally(marks: list[Marked]) -> str:
    return f"{sum(not mark.reason for mark in marks)} of {len(marks)} passed."
