"""A student's own learner: loading its file, and following that file as it is saved."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from ...algorithms import CannotFit
from ...algorithms.core.parameters import Configurable
from ...files.disk import Stamp, stamp_of, write_text
from ...plugins import load_plugin, template
from ...scene import learner_edits, slides
from ...scene.scene import Scene
from ...scene.unavailable import saved_form
from ..dialogs.common import in_background
from ..live import Live
from ..panels.banner import Banner
from ..worker import Job, Worker
from .base import Commands, command


class Lab(Commands):
    def __init__(self, window: QWidget, live: Live, banner: Banner) -> None:
        super().__init__(window, live, banner)
        self.stamps: dict[Path, Stamp | None] = {}
        self.loaded: dict[str, type[Configurable] | str] = {}  #: by file name: its code, or its mistake
        # Editors save in many ways that file-system notifications miss, so the files are polled.
        self.worker, self._poll = Worker(window), QTimer(window, interval=300)
        self._poll.timeout.connect(self._look_for_changes)
        self.worker.finished.connect(lambda job, result: self._use(*result))
        self.session.changed.connect(self._bring_up_to_date)

    def watch(self, path: Path, kind: type[Configurable] | None = None) -> None:
        self.loaded.pop(path.name, None)
        if kind:
            self.loaded[path.name] = kind
        self.stamps = {other: stamp for other, stamp in self.stamps.items() if other.name != path.name}
        self.stamps[path.absolute()] = stamp_of(path)
        self._poll.start()

    @command
    def load(self, path: Path | None = None) -> None:
        path = path or self.path_to_open("Load learner from file (this runs its code)", "Python (*.py)")
        self.watch(path)
        self._use(*in_background(self.window, f"Running {path.name}…", partial(self._attempt, path)))

    @command
    def new_from_template(self) -> None:
        path = self.path_to_write("New learner", {".py": "Python"}, "my_learner")
        write_text(path, template())
        if self.load(path):
            self.banner.tell(f"Open {path} in your editor. Each time you save it, the plot follows.", lasting=True)

    @staticmethod
    def _attempt(path: Path) -> tuple[Path, type[Configurable] | str]:
        try:
            return path, load_plugin(path)
        except CannotFit as mistake:
            return path, str(mistake)

    def _look_for_changes(self) -> None:
        for path, known in self.stamps.items():
            stamp = stamp_of(path)
            if self.worker.latest is None and stamp not in (known, None):
                self.stamps[path] = stamp
                self.worker.submit(Job(partial(self._attempt, path)))

    def _use(self, path: Path, result: type[Configurable] | str) -> None:
        in_use = any(learner_edits.needs(entry.learner, path.name) for entry in self.session.scene.shown)
        first_success = not isinstance(self.loaded.get(path.name), type) and not in_use
        self.loaded[path.name] = result
        self.banner.withdraw()
        self._bring_up_to_date()
        if isinstance(result, str) and not in_use:
            self.banner.tell(result, alarming=True, lasting=True)
        elif first_success and not isinstance(result, str):
            self.session.edit("Load learner", learner_edits.adopt, result)

    def _bring_up_to_date(self) -> None:
        """Also after an undo or a turn of the slide: old code must never be shown as if it were the file's."""
        if not self.loaded:
            return
        document = self.session.document
        if document.is_lesson:
            document = slides.change_both(document, self._up_to_date_if_harmless)
        self.session.look_at(document.with_scene(self._up_to_date(document.scene)))

    def _up_to_date_if_harmless(self, slide: Scene) -> Scene:
        """A slide keeps a setting that the new code refuses."""
        new = self._up_to_date(slide)
        before, after = ([saved_form(entry.learner)[1] for entry in scene.shown] for scene in (slide, new))
        keeps_all = all(old.items() <= now.items() for old, now in zip(before, after, strict=True))
        return new if keeps_all else slide

    def _up_to_date(self, scene: Scene) -> Scene:
        for name, result in self.loaded.items():
            scene = (
                learner_edits.with_mistake(scene, name, result)
                if isinstance(result, str)
                else learner_edits.with_plugin(scene, result)
            )
        return scene
