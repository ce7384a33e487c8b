"""A model-based test of the rule for the user's work, with two windows. STPR_WORK sets the number of runs.

The model keeps its own account of the points that the user made, and of each lesson's slides. Every point has a place
of its own, by which it is recognised. Files are read as plain JSON, without STPR.
"""

import itertools
import json
import os
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from stpr_gui.scene import edits
from stpr_gui.widgets import storage
from stpr_gui.widgets.commands.documents import Documents
from stpr_gui.widgets.dialogs.common import Dialog
from stpr_gui.widgets.window import Window

RUNS = int(os.environ.get("STPR_WORK", 8))
names = st.sampled_from(["a.stpr", "b.stpr"])


def places(scene):
    return set(map(tuple, scene.points.X.tolist()))


def scenes_in(path):
    """The places on each slide of a file, and then those of any play."""
    contents = json.loads(path.read_bytes())
    sets = [{(x, y) for x, y, _ in points} for points in contents["point_sets"]]
    plays = [scene["play"] for scene in contents["scenes"] if "play" in scene]
    return [
        [set() if s.get("points") is None else sets[s["points"]] for s in part] for part in (contents["scenes"], plays)
    ]


@dataclass
class Desk:
    """One window, and the account of its slides: the places on each, now and before each step that can be undone."""

    window: Window
    slides: list = field(default_factory=list)
    past: list = field(default_factory=list)

    @property
    def document(self):
        return self.window.session.document

    def on_screen(self):
        return set().union(*map(places, self.document.scenes), *self.slides)


class Work(RuleBasedStateMachine):
    def __init__(self, user):
        super().__init__()
        self.user, self.made, self.numbers = user, set(), itertools.count(1)
        self.folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
        user.monkeypatch.setenv("STPR_HOME", str(self.folder / "home"))
        self.first = user.window
        self.desks = [self.new_desk(), self.new_desk()]
        self.copies = set()
        self.switch_windows()

    desk = property(lambda self: self.desks[0])

    def new_desk(self):
        window = self.first.open_window()
        window.documents.load("blobs")
        return Desk(window)

    def teardown(self):
        with self.user.monkeypatch.context() as patch:
            patch.setattr(Documents, "may_close", lambda self: True)
            for desk in self.desks:
                desk.window.close()
        self.user.window = self.first
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def new_place(self):
        number = next(self.numbers)
        self.made.add(place := (number / 64, number % 5 / 4))
        return place

    def do(self, action, slides=None, discards=False):
        """`slides` are those that the step should leave, if it took place. `discards`: it is the user's own erasing."""
        desk, history = self.desk, self.desk.window.session.history
        steps, shown = len(history.done), desk.on_screen()
        action()
        if len(history.done) > steps:
            desk.past.append(desk.slides)
            desk.slides = desk.slides if slides is None else slides
        if discards:
            self.made -= shown - desk.on_screen()

    def command(self, id, **expectations):
        self.do(lambda: self.user.menu(id), **expectations)

    def slides_of(self, path):
        contents = json.loads(path.read_bytes())
        return scenes_in(path)[0] if contents["scenes"][0]["title"] == "A slide" else []

    @rule()
    def switch_windows(self):
        self.desks.reverse()
        self.user.window = self.desk.window

    @rule(label=st.integers(0, 1))
    def draw(self, label):
        self.do(lambda: self.desk.window.session.edit("Add", edits.add_points, np.array([self.new_place()]), label))

    @rule(id=st.sampled_from(["undo", "undo", "resample", "present", "next-slide", "previous-slide", "zoom-in"]))
    def press(self, id):
        desk = self.desk
        if id != "undo":
            self.command(id)
        elif desk.past:
            shown = desk.on_screen()
            self.user.menu("undo")
            desk.slides = desk.past.pop()
            self.made -= shown - desk.on_screen()

    @rule()
    def draw_and_resample(self):
        self.draw(0)
        self.command("resample")

    @rule()
    def add_slide(self):
        def fill(dialog):
            dialog.focusWidget().setText("A slide")
            dialog.accept()

        slides = list(self.desk.slides)
        slides.insert(self.desk.document.current + bool(slides), places(self.desk.document.scene))
        self.user.will_answer(Dialog, fill)
        self.command("add-slide", slides=slides)

    @precondition(lambda self: self.desk.slides)
    @rule(id=st.sampled_from(["update-slide", "reset-slide"]))
    def settle_the_play(self, id):
        slides, current = list(self.desk.slides), self.desk.document.current
        if id == "update-slide":
            slides[current] = places(self.desk.document.scene)
        self.command(id, slides=slides, discards=True)
        assert places(self.desk.document.scene) == slides[current]

    @rule(id=st.sampled_from(["new", "data-blobs", "data-ripley"]))
    def load(self, id):
        self.command(id, slides=[] if id == "new" else None)

    @rule()
    def paste(self):
        QApplication.clipboard().setText("".join("{},{},{}\n".format(*self.new_place(), name) for name in "pq"))
        self.command("paste")

    @rule(name=names)
    def open(self, name):
        if (path := self.folder / name).exists():
            self.user.will_name_file(path)
            self.command("open", slides=self.slides_of(path))

    @precondition(lambda self: self.copies)
    @rule(which=st.integers(0, 99))
    def look_at_a_copy_twice(self, which):
        path = sorted(self.copies, key=lambda path: path.stat().st_mtime_ns)[which % len(self.copies)]
        counts = []
        for _ in range(2):
            self.do(lambda: self.desk.window.documents.restore(path), slides=self.slides_of(path))
            counts.append(len(self.kept()))
        assert counts[0] == counts[1]

    @rule(name=names, anew=st.booleans(), answer=st.sampled_from(["Cancel", "Replace it", "Save as…"]))
    def save(self, name, anew, answer):
        self.user.will_name_file(self.folder / name)
        question = self.user.will_press(answer)
        is_saved = self.desk.window.documents.save(anew)
        question.stop()
        if is_saved and self.desk.slides:
            assert scenes_in(self.desk.document.origin.path)[0] == self.desk.slides

    @rule()
    def cancel_a_save(self):
        before = {path: path.read_bytes() for path in self.folder.glob("*.stpr")}
        self.user.will_name_file("")
        self.user.menu("save-as")
        assert before == {path: path.read_bytes() for path in self.folder.glob("*.stpr")}

    @rule(answer=st.sampled_from(["Cancel", "Discard", "Save"]), name=names)
    def quit(self, answer, name):
        def reply(box):
            answered.append(answer)
            further.append(self.user.will_press("Replace it"))
            next(button for button in box.buttons() if button.text().replace("&", "") == answer).click()

        answered, further, shown = [], [], self.desk.on_screen()
        self.user.will_name_file(self.folder / name)
        question = self.user.will_answer(QMessageBox, reply)
        is_closed = self.desk.window.close()
        for timer in question, *further:
            timer.stop()
        assert is_closed == (answered != ["Cancel"])
        if answered == ["Discard"]:
            self.made -= shown
        if is_closed:
            self.desks[0] = self.new_desk()
            self.user.window = self.desk.window

    @rule(restore=st.booleans())
    def crash(self, restore):
        """A second after the last edit. All that stays of the window is what was on the disk then."""
        window, slides, recovery = self.desk.window, self.desk.slides, self.desk.window.recovery
        recovery.findChild(QTimer).stop()
        for _ in range(2):
            recovery._save()
            self.user.qtbot.waitUntil(lambda: recovery.worker.latest is None)
        left = recovery.path.exists() and shutil.copy(recovery.path, self.folder / "left")
        with self.user.monkeypatch.context() as patch:
            patch.setattr(Documents, "may_close", lambda self: True)
            window.close()
        self.desks[0] = self.new_desk()
        self.user.window = window = self.desk.window
        if left:
            shutil.move(left, recovery.path)
            window.offer_recovery()
            self.do((window.banner.offer if restore else window.banner.dismiss).click, slides=slides)

    def kept(self):
        return set(storage.folder("set-aside").glob("*.stpr"))

    @invariant()
    def all_that_was_made_is_somewhere(self):
        QApplication.processEvents()
        assert self.copies <= self.kept()
        self.copies = self.kept()
        stored = [
            each for path in (*self.copies, *self.folder.glob("*.stpr")) for part in scenes_in(path) for each in part
        ]
        assert not self.made.difference(*stored, *(desk.on_screen() for desk in self.desks))

    @invariant()
    def slides_are_as_their_author_left_them(self):
        for desk in self.desks:
            if desk.slides:
                assert [places(slide) for slide in desk.document.slides] == desk.slides


def test_nothing_is_lost_whatever_the_user_does(user):
    run_state_machine_as_test(
        lambda: Work(user), settings=settings(max_examples=RUNS, stateful_step_count=50, phases=[Phase.generate])
    )
