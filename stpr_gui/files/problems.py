"""What can be wrong with the user's input, as against a fault of STPR's own."""

from ..algorithms import BadSetting, CannotFit
from ..scene.scene import CannotEdit
from .disk import FileProblem

BAD_INPUT = FileProblem, CannotFit, BadSetting, CannotEdit


def cause_of(problem: Exception) -> str:
    """For one row of a batch, which must go on whatever it was."""
    return str(problem) if isinstance(problem, BAD_INPUT) else f"It failed unexpectedly: {problem!r}."
