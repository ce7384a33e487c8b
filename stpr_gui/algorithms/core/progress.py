"""Lets whoever started a long computation follow it, and cancel it by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_watcher: ContextVar[Callable[[str, bool], None]] = ContextVar("watcher", default=lambda activity, overall: None)
_listener: ContextVar[Callable[[object], None]] = ContextVar("listener", default=lambda result: None)


class Cancelled(BaseException):
    """For a watcher to raise. Like KeyboardInterrupt, it passes through handlers of ordinary errors."""


def checkpoint(activity: str = "") -> None:
    """Call this in every loop that may take long."""
    _watcher.get()(activity, False)


def announce(activity: str) -> None:
    """A checkpoint of a job made of many fits. It outranks what those report."""
    _watcher.get()(activity, True)


@contextmanager
def watched_by(watcher: Callable[[str, bool], None]) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def publish(result: object) -> None:
    """A long job's result so far."""
    _listener.get()(result)


@contextmanager
def published_to(listener: Callable[[object], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def chunks(rows: int, numbers_per_row: int, least: int = 16) -> Iterator[slice]:
    """Slices that keep each piece of work near the size of the processor's cache."""
    size = max(least, 200_000 // max(numbers_per_row, 1))
    for start in range(0, rows, size):
        checkpoint()
        yield slice(start, start + size)
