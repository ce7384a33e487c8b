"""Reading within limits, and writing without ever leaving half a file."""

import io
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..algorithms.core.progress import checkpoint

MAX_BYTES = 150_000_000
#: A draft lives only while its bytes go to the disk. One that has lain still for so long is abandoned.
DRAFT_SECONDS = 60

Stamp = tuple[int, int, int]


class FileProblem(ValueError):
    """A file cannot be read or written. The message is a sentence that names the cause."""

    def __init__(self, cause: str, advice: str = "") -> None:
        """`advice` names an option of the command line, and so is left out in the window."""
        super().__init__(f"{cause.removesuffix('.')}; {advice}." if advice else cause)
        self.cause = cause


def require_size(size: int, name: str, unpacked: bool = False) -> None:
    if size > MAX_BYTES:
        raise FileProblem(
            f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB{' when unpacked' if unpacked else ''}."
        )


def _cause(error: OSError, path: Path) -> str:
    if isinstance(error, FileNotFoundError):
        return "there is no such file"
    if sys.platform == "win32" and isinstance(error, PermissionError) and os.path.isfile(path):  # noqa: PTH113
        return "permission denied. If it is open in another program, such as Excel or a PDF viewer, close it there"
    return (error.strerror or str(error)).lower()


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise FileProblem(f"{path.name or path} is a folder, not a file.")
        require_size(path.stat().st_size, path.name)
        with path.open("rb") as file:
            data = file.read(-1 if path.is_file() else MAX_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise FileProblem(f"Cannot open {path}: {_cause(error, path)}.") from None
    require_size(len(data), path.name)
    return data


def stamp_of(path: Path) -> Stamp | None:
    """Changes whenever the file does. None if there is no such file."""
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None


def remove_abandoned_drafts(folder: Path) -> None:
    """Those of a process that was killed while it wrote."""
    with suppress(OSError):
        for draft in folder.glob(f"stpr-{'[0-9a-f]' * 12}.part"):
            if time.time() - draft.stat().st_mtime > DRAFT_SECONDS:
                draft.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file in memory, which takes the place of `path` only once it is whole and on the disk."""
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise FileProblem(f"Cannot write {path}: it is {'read-only' if target.is_file() else 'not a file'}.")
        target.parent.stat()  # before any long work
        contents = io.BytesIO()
        yield contents
        remove_abandoned_drafts(target.parent)
        _replace(target, contents.getvalue())
    except OSError as error:
        cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else _cause(error, target)
        raise FileProblem(f"Cannot write {path}: {cause}.") from None


def _replace(target: Path, contents: bytes) -> None:
    # No leading dot: Samba and Wine would mark the draft as hidden, and the file would stay so.
    draft = target.with_name(f"stpr-{uuid.uuid4().hex[:12]}.part")
    file = draft.open("xb")
    try:
        with file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        checkpoint()  # the last moment to cancel
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as file:
        file.write(text.encode(encoding))
