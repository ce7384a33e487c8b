"""`stpr mark`: a row for each hand-in."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..files.disk import FileProblem
from ..files.marking import Marked, mark_all, marks_table, tally
from ..files.opening import is_built_in, open_built_in, open_file
from .printing import csv_text, note
from .scenes import expanded


def _row(marked: Marked) -> dict[str, Any]:
    conditions = [{"asked": c.asked, "found": c.found, "value": c.value, "met": c.is_met} for c in marked.checks]
    return {"file": str(marked.path), "passed": not marked.reason, "reason": marked.reason, "conditions": conditions}


def mark(options: Namespace) -> None:
    name = options.exercise
    if Path(name).is_dir() and not is_built_in(name):
        raise FileProblem(f"{name} is a folder; name the exercise first, and then the hand-ins.")
    exercise = (open_built_in(name) if is_built_in(name) else open_file(Path(name))).document
    if not any(slide.exercise for slide in exercise.slides):
        raise FileProblem(f"{name} is no exercise; make it one in the window, with Lessons ▸ Slides ▸ Conditions.")
    marks = mark_all(exercise, [Path(name) for name in expanded(options.files)])
    print(json.dumps([_row(marked) for marked in marks]) if options.json else csv_text(marks_table(marks)))
    note(tally(marks))
