"""Undo and redo: a list of documents."""

from dataclasses import replace
from typing import NamedTuple

from .document import Document

MAX_ENTRIES = 1_000
#: The oldest entries go once the history holds this many points of two features, or as much, in all.
MAX_POINTS_KEPT = 8_000_000


class Entry(NamedTuple):
    name: str
    before: Document
    after: Document


class History:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.done: list[Entry] = []
        self.undone: list[Entry] = []
        self.in_gesture = False
        self.is_amending = False  #: the present gesture has made its entry already

    def begin_gesture(self) -> None:
        """Until `end_gesture`, all edits make one entry."""
        self.in_gesture, self.is_amending = True, False

    def end_gesture(self) -> None:
        self.in_gesture = self.is_amending = False

    def record(self, name: str, document: Document) -> None:
        if document == self.document:
            return
        before = self.done.pop().before if self.is_amending else self.document
        self.done.append(Entry(name, before, document))
        self.document, self.undone = document, []
        if not self.is_amending:
            self._forget_the_oldest()
        self.is_amending = self.in_gesture

    def look(self, document: Document) -> None:
        """A change of view, step or slide: part of the document, but nothing to undo."""
        self.document = document

    def undo(self) -> None:
        if self.done:
            entry = self.done.pop()
            self.undone.append(entry)
            self._go(entry.after, entry.before)

    def redo(self) -> None:
        if self.undone:
            entry = self.undone.pop()
            self.done.append(entry)
            self._go(entry.before, entry.after)

    def _go(self, source: Document, target: Document) -> None:
        """The view stays where the user has put it, unless the edit itself moved it."""
        self.end_gesture()
        is_same_plane = source.scene.axis_names == target.scene.axis_names == self.document.scene.axis_names
        is_same_slide = source.current == target.current == self.document.current
        if is_same_plane and is_same_slide and source.scene.view == target.scene.view:
            target = target.with_scene(replace(target.scene, view=self.document.scene.view))
        self.document = target

    def _forget_the_oldest(self) -> None:
        seen, total = set(), 0
        for age, entry in enumerate(reversed(self.done)):
            for points in (entry.before.scene.points, entry.before.scene.test):
                total += 0 if id(points) in seen else points.X.size // 2
                seen.add(id(points))
            if total > MAX_POINTS_KEPT or age == MAX_ENTRIES:
                del self.done[: len(self.done) - age]
                return
