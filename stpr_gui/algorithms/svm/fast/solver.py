"""The default solver for a kernel without explicit features: a guess, and then exact working sets."""

from collections.abc import Iterator

from ...core.model import Model
from ...core.numbers import Array
from ..dual import Solution
from ..machine import Machine
from .gram import Gram
from .guesses import first_guess
from .restarts import carried_over
from .working_sets import refine


def solve_with_kernel(gram: Gram, y: Array, C: float, previous: Model | None, k: int) -> Iterator[Solution]:
    """Starts from the `k`-th machine of `previous`, if little has changed since."""
    guess = carried_over(previous, k, gram.kernel, gram.X, y, C) if isinstance(previous, Machine) else None
    return refine(gram, y, C, guess or first_guess(gram.kernel, gram.X, y, C))
