"""Watches an algorithm's own Python run: which of its lines a step executes, and what its variables then hold."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType
from typing import Any

import numpy as np

from .numbers import number, vector
from .progress import checkpoint

KEY_LINE = "# ←"


@dataclass(frozen=True)
class Trace:
    lines: dict[int, str]  #: by their numbers in the file
    executed: frozenset[int]
    lit: frozenset[int]
    variables: dict[str, str]


@dataclass
class _Advance:
    """The function's work from one yield to the next."""

    at_entry: dict[str, Any]
    after: dict[int, dict[str, Any]] = field(default_factory=dict)  #: the variables after each line that ran
    line: int = 0  #: the last of those


@lru_cache(maxsize=32)
def _source(code: CodeType) -> dict[int, str]:
    """Without the docstring and the empty lines."""
    lines, first = inspect.getsourcelines(code)
    text = textwrap.dedent("".join(lines))
    function = ast.parse(text).body[0]
    opening = function.body[0] if isinstance(function, ast.FunctionDef) and ast.get_docstring(function) else None
    skipped = range(opening.lineno, (opening.end_lineno or 0) + 1) if opening else ()
    return {first + i: line for i, line in enumerate(text.splitlines()) if line.strip() and i + 1 not in skipped}


def in_words(value: Any) -> str:
    """Empty for what is no number, nor made of numbers."""
    if isinstance(value, np.ndarray) and value.ndim:
        if value.size == max(value.shape) <= 5 and value.dtype.kind in "biuf":
            return vector(value.ravel().astype(float).tolist())
        return f"{' × '.join(map('{:,}'.format, value.shape))} numbers"
    if isinstance(value, bool | np.bool_ | int | np.integer):
        return str(value).replace("-", "−")
    if isinstance(value, float | np.floating):
        return number(float(value), 4)
    if isinstance(value, tuple | list) and 0 < len(value) <= 5 and all(isinstance(part, int | float) for part in value):
        return vector(value)
    return ""


class Tracer:
    """Runs again up to the step that is asked for, and traces only the end of that. It goes on from there if it can."""

    def __init__(self, algorithm: Callable[..., Any] | None, steps: Callable[[], Iterator[Any]]) -> None:
        self.code: CodeType | None = getattr(algorithm, "__code__", None)
        self.steps = steps
        self._run: tuple[Iterator[Any], int] | None = None  #: with the number of steps taken from it
        self._last: _Advance | None = None

    def __call__(self, index: int) -> Trace | None:
        if self.code is None:
            return None
        run, taken = self._run if self._run and self._run[1] <= index else (self.steps(), 0)
        self._run = None  # a cancelled run cannot go on
        if not taken:
            self._last = None
        for _ in islice(run, max(index - 1 - taken, 0)):
            taken += 1
            checkpoint()
        step = before = None
        while taken <= index:  # the step before may have done this one's work too, if they are its two phases
            before = self._last
            step = self._watching(lambda: next(run, None))
            taken += 1
        if self._last is not None:
            self._run = run, taken
        elif step is not None and index == 0 and next(run, None) is None:  # it works only when it is asked
            self._watching(lambda: step.model.winners(step.model.X[:1]))
        phase = step.phase if step else ""
        is_idle = self._last is before and not phase and index > 0
        return _trace(_source(self.code), None if is_idle else self._last, phase)

    def _watching(self, work: Callable[[], Any]) -> Any:
        def on_call(frame: FrameType, event: str, _: Any) -> Any:
            if frame.f_code is not self.code:
                return None
            self._last = advance = _Advance(dict(frame.f_locals))

            def on_line(frame: FrameType, event: str, _: Any) -> Any:
                if advance.line:
                    advance.after[advance.line] = dict(frame.f_locals)
                advance.line = frame.f_lineno
                return on_line

            return on_line

        outer = sys.gettrace()
        sys.settrace(on_call)
        try:
            return work()
        finally:
            sys.settrace(outer)


def _trace(lines: dict[int, str], advance: _Advance | None, phase: str) -> Trace:
    if advance is None or not advance.after:
        return Trace(lines, frozenset(), frozenset(), {})
    executed = set(advance.after)
    values = advance.after.get(advance.line) or advance.at_entry
    keys = {n for n, line in lines.items() if KEY_LINE in line}
    of_phase = {n for n in keys if lines[n].partition(KEY_LINE)[2].split()[:1] == [phase]}
    if of_phase:  # the first phase ran before the last yield, and the second after it
        executed = of_phase
        values = advance.at_entry if min(of_phase) == min(keys) else advance.after.get(min(of_phase), values)
    texts = {name: in_words(value) for name, value in values.items()}
    variables = {name: text for name, text in texts.items() if text}
    return Trace(lines, frozenset(executed), frozenset(keys & executed or {advance.line}), variables)
