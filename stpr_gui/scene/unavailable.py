"""Stands in for a learner whose code is not loaded. Opening a scene never runs code."""

from typing import Any

from ..algorithms import CannotFit, Data, Learner


class Unavailable(Learner):
    """Keeps the learner's id and settings, so that the scene can be saved again, or completed, unharmed."""

    id, title = "unavailable", "A learner from a file"

    def __init__(self, wanted: str = "", saved: tuple[tuple[str, Any], ...] = (), file: str = "") -> None:
        super().__init__()
        self.wanted, self.saved, self.file = wanted, saved, file

    def check(self, data: Data) -> None:
        raise CannotFit(f"This needs the code in {self.file}. If you trust that file, use Load learner from file, or --plugin.")
