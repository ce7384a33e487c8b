"""Holds the linear algebra to one thread while STPR works, and then gives the caller's settings back.

On small matrices, waking threads costs more than they save. Worse, NumPy and SciPy each have a pool of their own,
whose idle threads spin and so take the processor from the other's.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ContextDecorator
from functools import lru_cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

MIN_SHARED_FEATURES, MIN_SHARED_NUMBERS = 32, 100_000


def gains_from_threads(shape: tuple[int, ...]) -> bool:
    """Scoring many wide points is a few large matrix products, which do gain from the caller's threads."""
    n, d = shape
    return d >= MIN_SHARED_FEATURES and n * d >= MIN_SHARED_NUMBERS


@lru_cache(maxsize=1)
def _pools(has_scipy: bool) -> list[Any]:
    """SciPy's is loaded only when it is first needed."""
    return ThreadpoolController().select(user_api="blas").lib_controllers


class _OneThread(ContextDecorator):
    """The setting belongs to the whole process, so the last to leave restores it."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._before: dict[str, tuple[Any, int]] = {}

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            for pool in _pools("scipy.linalg" in sys.modules):
                if pool.filepath not in self._before:
                    self._before[pool.filepath] = pool, pool.get_num_threads()
                    pool.set_num_threads(1)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            while self._before and not self._users:
                pool, threads = self._before.popitem()[1]
                pool.set_num_threads(threads)


one_thread = _OneThread()


def one_by_one(steps: Iterator[T]) -> Iterator[T]:
    """Each with one thread, while the caller's code between them has its own."""
    while True:
        with one_thread:
            step = next(steps, None)
        if step is None:
            return
        yield step
