"""Reading within limits, and writing without ever leaving half a file."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

MOST_BYTES = 150_000_000


class FileProblem(ValueError):
    """A file cannot be read or written. The message is a sentence that names the cause."""


def require_size(size: int, name: str, unpacked: bool = False) -> None:
    if size > MOST_BYTES:
        raise FileProblem(f"{name} is larger than the limit of {MOST_BYTES // 10**6} MB{' when unpacked' * unpacked}.")


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise FileProblem(f"{path.name or path} is a folder, not a file.")
        require_size(path.stat().st_size, path.name)
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise FileProblem(f"Cannot open {path}: {(error.strerror or str(error)).lower()}.") from None
    require_size(len(data), path.name)
    return data


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file beside `path`, and put it in its place only once it is whole and on the disk."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".stpr-{uuid.uuid4().hex[:12]}.part")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise FileProblem(f"Cannot write {path}: it is {'read-only' if target.is_file() else 'not a file'}.")
        file = draft.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror or str(error)
        raise FileProblem(f"Cannot write {path}: {cause.lower()}.") from None


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as file:
        file.write(text.encode(encoding))
