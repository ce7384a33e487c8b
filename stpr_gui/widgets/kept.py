"""Kept copies of work that something replaced. Each stays until the user discards it."""

import hashlib
import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ..algorithms.core.numbers import count
from ..files.scene_writer import document_text, save_document
from ..scene.document import Document
from .storage import folder


def kept_folder() -> Path:
    return folder("set-aside")


def newest_first(directory: Path) -> list[Path]:
    """Names begin with the time. Another window may add or remove a file at any moment."""
    return sorted(directory.glob("[0-9]*.stpr"), reverse=True)


def kept_copies() -> list[Path]:
    return newest_first(kept_folder())


def timed_name(rest: str) -> str:
    return f"{datetime.now():%Y-%m-%d %H.%M.%S} {rest}.stpr"


def title_of(copy: Path) -> str:
    """Such as “Ripley, 251 points (2027-01-04 12:30)”, from its name."""
    day, _, rest = copy.stem.partition(" ")
    time, *words = rest.split(" ")
    return f"{' '.join(words[:-1]) or 'Unsaved work'}  ({day} {time[:5].replace('.', ':')})"


def _summary(document: Document) -> str:
    first = (document.slides or document.scenes)[0]
    title = document.origin.path.stem if document.origin.path else document.title or first.title or "Untitled"
    if document.is_lesson:
        size = count(len(document.slides), "slide")
    elif first.gaussians and not len(first.points):
        size = count(len(first.gaussians), "Gaussian")
    else:
        size = "a table" if first.shows_table else count(len(first.points), "point")
    safe_title = " ".join(re.findall(r"[\w'-]+", title))[:40]
    return f"{safe_title}, {size}"


def _fingerprint(document: Document) -> str:
    """The same for the same work, however it is being looked at."""
    digest = hashlib.sha256()
    for text in document_text(replace(document, scenes=tuple(s.contents() for s in document.scenes), current=0)):
        digest.update(text)
    return digest.hexdigest()[:16]


def keep(document: Document) -> Path:
    """Its copy, which is written unless there is one already."""
    fingerprint = _fingerprint(document)
    for copy in kept_copies():
        if copy.stem.endswith(fingerprint):
            return copy
    copy = kept_folder() / timed_name(f"{_summary(document)} {fingerprint}")
    save_document(document, copy)
    return copy
