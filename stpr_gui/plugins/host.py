"""Starts the process in which one plug-in runs, and asks it questions."""

from __future__ import annotations

import io
import os
import pickle
import queue
import struct
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from ..algorithms import CannotFit
from ..algorithms.core.progress import checkpoint
from ..processes import serving

#: How long the plug-in may take over any one thing: loading, a step, a prediction.
SECONDS_ALLOWED = 20.0
#: How long an answer that nobody wants any more is waited for, before the process is restarted.
SECONDS_TO_FINISH = 0.5
#: Starting and importing may take so many times as long, since that depends on the disk and not on the student.
IMPORT_ALLOWANCE = 15
#: The child's message while it imports. It is no reply.
IMPORTING = b"importing"


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(struct.pack("<Q", len(message)))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """Empty once the other side is gone."""
    header = pipe.read(8)
    size = struct.unpack("<Q", header)[0] if len(header) == 8 else 0
    message = pipe.read(size)
    return message if len(message) == size else b""


class _Process:
    def __init__(self) -> None:
        self.popen = subprocess.Popen(
            serving("stpr_gui.plugins.child"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if sys.__stderr__ else subprocess.DEVNULL,  # there may be no console
            env=os.environ | {"MPLBACKEND": "Agg", "PYTHONIOENCODING": "utf-8"},
        )
        self.has_started = False
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.owes_a_reply = False
        threading.Thread(target=_listen, args=(self.popen, self.replies), daemon=True).start()
        self.stop = weakref.finalize(self, self.popen.kill)

    @property
    def is_ready(self) -> bool:
        """One that has just been stopped may not have ended yet."""
        return not self.owes_a_reply and self.stop.alive and self.popen.poll() is None


def _listen(popen: subprocess.Popen[bytes], replies: queue.SimpleQueue[bytes]) -> None:
    assert popen.stdout
    with suppress(OSError), popen:
        while message := receive(popen.stdout):
            replies.put(message)
        popen.kill()
    replies.put(b"")


class Host:
    """Questions carry all that they need, so a process that has died is simply started again."""

    def __init__(self, path: Path, source: bytes) -> None:
        self.path, self.source = path, source
        self._process: _Process | None = None
        self._turn = threading.Lock()

    def ask(self, question: str, *arguments: Any) -> Any:
        while not self._turn.acquire(timeout=0.02):
            checkpoint()
        try:
            reply = self._exchange(pickle.dumps((self.path, self.source, SECONDS_ALLOWED, question, arguments)))
        finally:
            self._turn.release()
        unpickler = _Unpickler(io.BytesIO(reply))
        unpickler.host = self
        succeeded, answer = unpickler.load()
        if not succeeded:
            raise CannotFit(answer)
        return answer

    def rest(self) -> None:
        """End the process. Another question would start it again."""
        process = self._process
        if process:
            process.stop()

    def _ready_process(self) -> _Process:
        process = self._process
        if process and process.owes_a_reply:
            with suppress(queue.Empty):
                process.owes_a_reply = process.replies.get(timeout=SECONDS_TO_FINISH) in (b"", IMPORTING)
        if process is None or not process.is_ready:
            if process:
                process.stop()
            process = self._process = _Process()
        return process

    def _exchange(self, request: bytes) -> bytes:
        process = self._ready_process()
        assert process.popen.stdin
        process.owes_a_reply = True
        with suppress(OSError, ValueError):  # if it has died, the reply below says so
            send(process.popen.stdin, request)
        # The child's own watchdog comes first, unless compiled code holds it up.
        deadline = time.monotonic() + SECONDS_ALLOWED * (1 if process.has_started else IMPORT_ALLOWANCE) + 3
        while time.monotonic() < deadline:
            checkpoint(f"running {self.path.name}")
            with suppress(queue.Empty):
                reply = process.replies.get(timeout=0.02)
                process.has_started = True
                if not reply:
                    raise CannotFit(f"{self.path.name} crashed Python, or ended it (status {process.popen.wait()}).")
                if reply != IMPORTING:
                    process.owes_a_reply = False
                    return reply
                deadline = time.monotonic() + SECONDS_ALLOWED + 3
        process.stop()
        raise CannotFit(f"{self.path.name} was stopped after {SECONDS_ALLOWED:g} s without an answer.")


class _Unpickler(pickle.Unpickler):
    host: Host

    def persistent_load(self, pid: Any) -> Host:
        return self.host
