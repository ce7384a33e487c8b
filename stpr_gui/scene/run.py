"""One learner's run on one set of data, with any step of it at hand in bounded memory."""

import threading
import time
from array import array
from collections.abc import Callable, Iterator

import numpy as np

from ..algorithms import Data, Learner, Step
from ..algorithms.core.tracing import Trace

MAX_STEPS_KEPT = 1_024


class Run:
    """Keeps every step's numbers, but only every `stride`-th step. Runs repeat exactly, so the rest are replayed."""

    def __init__(self, learner: Learner, data: Data) -> None:
        self.learner, self.data, self.stride = learner, data, 1
        self._kept: dict[int, Step] = {}
        self._replayed: dict[int, Step] = {}
        self._replay: Iterator[tuple[int, Step]] | None = None
        self._replaying, self._tracing = threading.Lock(), threading.Lock()
        self._tracer: Callable[[int], Trace | None] | None = None
        started, numbers = time.perf_counter(), array("d")
        stepped = len(learner.curves)
        for index, step in enumerate(learner.steps_on(data)):
            if stepped:
                numbers.extend(step.numbers[:stepped])
            if stepped and index % self.stride == 0:
                self._kept[index] = step
                if len(self._kept) > MAX_STEPS_KEPT:
                    self.stride *= 2
                    self._kept = {i: kept for i, kept in self._kept.items() if i % self.stride == 0}
        self.seconds = time.perf_counter() - started
        self.last_index = index if stepped else 0
        self.last = self._kept[self.last_index] = step
        self.curves = np.array(numbers).reshape(self.last_index + 1, stepped)

    def __getitem__(self, index: int) -> Step:
        step = self._kept.get(index) or self._replayed.get(index)
        if step:
            return step
        with self._replaying:
            return self._replay_to(index)

    def kept_steps(self) -> list[tuple[int, Step]]:
        return sorted(self._kept.items())

    def trace(self, index: int) -> Trace | None:
        with self._tracing:
            self._tracer = self._tracer or self.learner.tracer(self.data)
            return self._tracer(index)

    def _replay_to(self, index: int) -> Step:
        replay, self._replay = self._replay, None  # a cancelled replay cannot go on
        if replay is None or index <= max(self._replayed):
            replay, self._replayed = enumerate(self.learner.steps_on(self.data)), {}
        for position, step in replay:
            self._replayed[position] = step
            self._replayed.pop(position - MAX_STEPS_KEPT, None)
            if position == index:
                self._replay = replay
                return step
        return self.last
