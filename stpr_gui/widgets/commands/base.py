"""What the groups of commands share."""

from collections.abc import Callable
from functools import wraps
from itertools import chain, count
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from PySide6.QtWidgets import QFileDialog, QWidget

from ...algorithms.core.progress import Cancelled
from ...files.disk import stamp_of
from ...files.problems import BAD_INPUT
from ..dialogs.common import ask
from ..live import Live
from ..panels.banner import Banner
from ..storage import preferences

P = ParamSpec("P")
C = TypeVar("C", bound="Commands")


class Commands:
    def __init__(self, window: QWidget, live: Live, banner: Banner) -> None:
        self.window, self.live, self.session, self.banner = window, live, live.session, banner

    def _folder(self) -> Path:
        return Path(str(preferences().value("folder", Path.cwd())))

    def path_to_open(self, title: str, filters: str) -> Path:
        name, _ = QFileDialog.getOpenFileName(self.window, title, str(self._folder()), filters)
        if not name:
            raise Cancelled
        preferences().setValue("folder", str(Path(name).parent))
        return Path(name)

    def folder_to_open(self, title: str) -> Path:
        name = QFileDialog.getExistingDirectory(self.window, title, str(self._folder()))
        if not name:
            raise Cancelled
        return Path(name)

    def path_to_write(self, title: str, formats: dict[str, str], contents: str = "") -> Path:
        """`formats` gives each suffix its title. A name typed without one of them gets the chosen one.

        The suggested name is the document's, followed by the `contents`.
        """
        filters = {f"{kind} (*{suffix})": suffix for suffix, kind in formats.items()}
        name = f"{self.session.document.title or self.session.scene.title} {contents}"
        stem = "".join(letter if letter.isalnum() or letter in " -_" else "" for letter in name).strip() or "untitled"
        suggested = _free_path(self._folder(), stem, next(iter(formats)))
        typed, chosen = QFileDialog.getSaveFileName(self.window, title, str(suggested), ";;".join(filters))
        if not typed:
            raise Cancelled
        path = Path(typed)
        if path.suffix.lower() not in formats:
            path = path.with_name(path.name + filters.get(chosen, next(iter(formats))))
            # The file dialog asked about the name as it was typed, not about this one.
            if path.exists() and ask(self.window, f"{path.name} exists. Replace it?", "Replace") is None:
                raise Cancelled
        preferences().setValue("folder", str(path.parent))
        return path


def _free_path(folder: Path, stem: str, suffix: str) -> Path:
    """A suggested name is never that of a file, which may be the user's data."""
    stems = chain([stem], (f"{stem} {number}" for number in count(2)))
    paths = (folder / f"{each}{suffix}" for each in stems)
    return next(path for path in paths if stamp_of(path) is None)


def command(method: Callable[Concatenate[C, P], object]) -> Callable[Concatenate[C, P], bool]:
    """A refusal becomes a sentence on the banner. The result tells whether the command went through."""

    @wraps(method)
    def guarded(self: C, /, *arguments: P.args, **keywords: P.kwargs) -> bool:
        try:
            method(self, *arguments, **keywords)
        except BAD_INPUT as problem:
            self.banner.tell(str(problem), alarming=True, lasting=True)
        except Cancelled:
            pass
        else:
            return True
        return False

    return guarded
