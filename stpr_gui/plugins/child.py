"""The process in which a plug-in runs. It answers a `Host`'s questions on its standard input and output."""

import io
import linecache
import os
import pickle
import queue
import random
import sys
import threading
import time
import traceback
import types
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO, Any

import cloudpickle
import numpy as np

from ..algorithms import BadSetting, CannotFit, Data, Function, Kernel, Model, Step
from ..algorithms.core.model import NoDensity
from ..algorithms.core.tracing import Trace
from . import checks
from .checks import Mistake
from .contents import describe, find_contents
from .host import IMPORT_ALLOWANCE, IMPORTING, receive, send
from .proxies import RemoteFunction, RemoteModel

_THE_HOST = object()


class Plugin:
    """Each public method is a question that the host can ask."""

    def __init__(self, path: Path, source: bytes) -> None:
        module = sys.modules["stpr_plugin"] = types.ModuleType("stpr_plugin")
        module.__file__ = str(path)
        sys.path.insert(0, str(path.parent))
        linecache.cache[str(path)] = len(source), None, source.decode(errors="replace").splitlines(True), str(path)
        exec(compile(source, str(path), "exec"), vars(module))
        self.kind = find_contents(module, path)
        self._run: tuple[int, int, Iterator[Step]] | None = None

    def describe(self) -> dict[str, Any]:
        return describe(self.kind)

    def steps(self, token: int, settings: dict[str, Any], data: Data, start: int) -> list[Step]:
        """The next few steps of the run named `token`, from number `start` on; none at its end."""
        if self._run is None or self._run[:2] != (token, start):
            random.seed(0)  # a run has to repeat exactly
            np.random.seed(0)  # noqa: NPY002
            self._run = token, start, islice(self.kind(**settings).steps_on(data), start, None)  # type: ignore[union-attr]
        run, self._run = self._run[2], None
        batch, deadline = [], time.monotonic() + 0.05
        for step in run:
            batch.append(step)
            if time.monotonic() > deadline or len(batch) == 1000:
                break
        self._run = token, start + len(batch), run
        return batch

    def trace(self, settings: dict[str, Any], data: Data, index: int) -> Trace | None:
        """Always from the start, since other questions may have drawn random numbers meanwhile."""
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        return self.kind(**settings).tracer(data)(index)  # type: ignore[union-attr]

    def resolved(self, settings: dict[str, Any], data: Data) -> dict[str, Any]:
        return self.kind(**settings).resolved(data).settings()

    def kernel(
        self, settings: dict[str, Any], training: np.ndarray | None, method: str, arguments: tuple[Any, ...]
    ) -> Any:
        kernel = self.kind(**settings)
        assert isinstance(kernel, Kernel)
        kernel = kernel if training is None else kernel.fitted(training)
        rows, columns = len(arguments[0]), len(arguments[-1]) if method == "__call__" else arguments[-1].shape[1]
        wanted = (rows,) if method == "diagonal" else (rows, columns)
        return checks.numbers(getattr(kernel, method)(*arguments), wanted, "the kernel's result")

    def use(self, frozen: bytes, name: str, arguments: tuple[Any, ...]) -> Any:
        """An attribute of a model or function, or the result of one of its methods; checked."""
        thing = _thawed(frozen)
        match name:
            case "function":
                return thing.function
            case "values":
                return checks.values(thing.values)
            case "__call__":
                return checks.steady_scores(thing, *arguments)
            case "on_grid":
                xs, ys = arguments
                shape = checks.outputs(thing, np.array([[xs[0], ys[0]]])), len(ys), len(xs)
                return checks.numbers(thing.on_grid(xs, ys), shape, "the result of on_grid")
            case "log_density":
                return _log_density(thing, *arguments)
            case "substituted":
                return str(thing.substituted())
            case "diagram":
                return checks.diagram(thing.diagram(), thing)
            case "nodes_at":
                return checks.lit_nodes(thing.nodes_at(*arguments), thing.diagram())
            case "facts":
                return list(checks.each(thing.facts(), checks.fact, name))
            case "marks" | "marks_at" | "charts":
                check = checks.chart if name == "charts" else checks.mark
                return list(checks.each(getattr(thing, name)(*arguments), lambda item: check(item, thing), name))
        return str(thing.reading(*arguments))


_thawed = lru_cache(maxsize=8)(pickle.loads)


def _log_density(model: Model, X: np.ndarray) -> np.ndarray | None:
    try:
        densities = model.log_density(X)
    except NoDensity:
        return None
    if densities is not None:  # a density may be zero
        checks.numbers(np.maximum(densities, -1e100), (len(X),), "the result of log_density")
    return None if densities is None else np.asarray(densities, dtype=float)


def _is_foreign(thing: Any) -> bool:
    module = getattr(thing, "__module__", None) or "builtins"
    return not module.startswith(("stpr_gui.algorithms", "stpr_gui.plugins.proxies", "numpy", "builtins", "copyreg"))


class _Pickler(pickle.Pickler):
    """The window must never run the plug-in's code. So its models and functions go there frozen, to be sent back."""

    def persistent_id(self, thing: Any) -> str | None:
        return "host" if thing is _THE_HOST else None

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Model) and _is_foreign(type(thing)):
            known = {name: getattr(thing, name) for name in RemoteModel.COPIED}
            return RemoteModel, (_THE_HOST, cloudpickle.dumps(thing), known)
        if isinstance(thing, Function) and _is_foreign(type(thing)):
            return RemoteFunction, (_THE_HOST, cloudpickle.dumps(thing))
        if isinstance(thing, type | types.FunctionType) and _is_foreign(thing):
            raise Mistake(f"a step can hold numbers, arrays, marks and a Function, but not {thing.__qualname__}")
        return NotImplemented


def _where(frames: traceback.StackSummary, path: Path) -> tuple[str, str]:
    """The student's own line: its place, and its text."""
    own = [frame for frame in frames if frame.filename == str(path)]
    return (f"{path.name}, line {own[-1].lineno}", f"\n{own[-1].line}") if own else (path.name, "")


def _explained(error: BaseException, path: Path) -> str:
    if isinstance(error, CannotFit | BadSetting) and str(error):
        return str(error)
    if isinstance(error, SyntaxError) and error.lineno:
        return (
            f"{Path(error.filename or path).name}, line {error.lineno}: SyntaxError: "
            f"{error.msg}.\n{(error.text or '').strip()}"
        )
    place, line = _where(traceback.extract_tb(error.__traceback__), path)
    cause = str(error) if isinstance(error, Mistake) else f"{type(error).__name__}: {str(error).strip()}"
    return f"{place}: {cause.splitlines()[0][:400].rstrip('.: ')}.{line}"


def _limit_memory() -> None:
    """A list that grows for ever should end in MemoryError, not in a frozen computer."""
    if sys.platform == "linux":
        import resource

        half = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
        if resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (half, half))


def _watch(path: Path, seconds: float, done: threading.Event, answers: IO[bytes]) -> None:
    """Ends the process if a question takes too long, and tells which of the student's lines was running."""
    used, last = 0.0, time.monotonic()
    while not done.wait(0.2):
        stack = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
        is_importing = any(frame.filename.startswith("<frozen importlib") for frame in stack)
        now = time.monotonic()
        used += (now - last) / (IMPORT_ALLOWANCE if is_importing else 1)
        last = now
        if used > seconds:
            place, line = _where(stack, path)
            problem = f"{place}: still running after {seconds:g} s, so it was stopped. Is this loop endless?{line}"
            send(answers, pickle.dumps((False, problem)))
            os._exit(1)
        if is_importing:
            send(answers, IMPORTING)


def serve() -> None:
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the student prints goes to the terminal
    sys.stdout = sys.stderr
    _limit_memory()
    waiting: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        while message := receive(questions):
            waiting.put(message)
        os._exit(0)  # the window is gone

    threading.Thread(target=listen, daemon=True).start()
    send(answers, IMPORTING)  # the start is over
    plugin = None
    while True:
        path, source, seconds, question, arguments = pickle.loads(waiting.get())
        done = threading.Event()
        watchdog = threading.Thread(target=_watch, args=(path, seconds, done, answers))
        watchdog.start()
        try:
            plugin = plugin or Plugin(path, source)
            answer = io.BytesIO()
            _Pickler(answer, pickle.HIGHEST_PROTOCOL).dump((True, getattr(plugin, question)(*arguments)))
            reply = answer.getvalue()
        except BaseException as error:  # sys.exit() is a mistake too
            reply = pickle.dumps((False, _explained(error, path)))
        done.set()
        watchdog.join()
        send(answers, reply)
