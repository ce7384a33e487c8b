"""Stands in for a learner whose code is not loaded. Opening a scene never runs code."""

from typing import Any, Self

from ..algorithms import BadSetting, CannotFit, Data, Learner


class Unavailable(Learner):
    """Keeps the learner's id and settings, so that the scene can be saved again, or completed, unharmed."""

    id, title = "unavailable", "Your learner (not loaded)"
    family = "Your own"

    def __init__(
        self, wanted: str = "", saved: tuple[tuple[str, Any], ...] = (), file: str = "", mistake: str = ""
    ) -> None:
        super().__init__()
        self.wanted, self.saved, self.needs, self.mistake = wanted, saved, file, mistake

    @property
    def _reason(self) -> str:
        return (
            self.mistake
            or f"This needs the code in {self.needs}. If you trust that file, use Load learner from file, or --plugin."
        )

    def check(self, data: Data) -> None:
        raise CannotFit(self._reason)

    def replace(self, /, **changes: Any) -> Self:
        if changes:
            raise BadSetting(self._reason)
        return self


def saved_form(learner: Learner) -> tuple[str, dict[str, Any], str]:
    """Its id, its settings, and the plug-in file that it needs, if any."""
    if isinstance(learner, Unavailable):
        return learner.wanted, dict(learner.saved), learner.needs
    return learner.id, learner.settings(), learner.plugin_file()
