"""Drives the real window by mouse and keyboard."""

import time

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from stpr_gui.algorithms import BUILT_IN
from stpr_gui.files.opening import open_built_in
from stpr_gui.widgets.window import Window

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class User:
    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self.monkeypatch, self.crashes = qtbot, monkeypatch, []
        self.window = Window(open_built_in("ripley").document)
        self.window.live.crashed.connect(self.crashes.append)
        self.window.resize(1024, 740)
        self.window.show()
        self.focus()
        self.wait()

    scene = property(lambda self: self.window.session.scene)
    canvas = property(lambda self: self.window.plots.canvases[0])
    banner = property(lambda self: self.window.banner.text.text() if self.window.banner.isVisible() else "")

    def focus(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        self.canvas.setFocus()

    def wait(self, condition=lambda: True, seconds=60):
        """Until the picture is up to date; gives the active fit."""
        deadline = time.monotonic() + seconds
        while True:
            QApplication.processEvents()
            if self.window.live.is_current and condition():
                return self.window.live.fit
            assert time.monotonic() < deadline, (
                f"the window did not settle: {self.scene.title}, {self.scene.shown}, {self.scene.study}"
            )
            time.sleep(0.001)

    def press(self, *keys):
        for key in keys:
            if not self.window.isActiveWindow():
                self.focus()
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                QApplication.focusWidget() or self.window, combination.key(), combination.keyboardModifiers()
            )

    def menu(self, id):
        self.window.menus.actions[id].trigger()

    def spot(self, xy):
        return (
            self.canvas.item.pos() + QPointF(*self.canvas.current_viewport.to_pixels(np.array(xy, dtype=float)))
        ).toPoint()

    def click(self, xy, button=LEFT):
        QTest.mouseClick(self.canvas.viewport(), button, pos=self.spot(xy))

    def drag(self, *places, button=LEFT, widget=None, meanwhile=lambda: None):
        """Through places in the plot, or through pixels of `widget`."""
        spots = [QPoint(*place) if widget else self.spot(place) for place in places]
        widget = widget or self.canvas.viewport()
        QTest.mousePress(widget, button, pos=spots[0])
        for spot in spots[1:]:
            QTest.mouseMove(widget, spot)
            meanwhile()
        QTest.mouseRelease(widget, button, pos=spots[-1])

    def pick(self, box, index):
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)

    def choose_learner(self, id):
        picker = self.window.sidebar.learner.picker
        self.pick(picker, picker.kinds.index(BUILT_IN[id]))

    def field(self, key):
        return self.window.sidebar.learner.form.fields[key]

    def set(self, key, value):
        field = self.field(key)
        if hasattr(field, "findData"):
            self.pick(field, field.findData(value))
            return
        field.field.selectAll()
        QTest.keyClicks(field.field, str(value))
        QTest.keyClick(field.field, Qt.Key.Key_Return)
        self.canvas.setFocus()

    def will_name_file(self, name):
        for dialog in "getOpenFileName", "getSaveFileName":
            self.monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(name), ""))

    def will_take_suggested_name(self):
        self.monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda _, title, name, filters: (name, ""))

    def will_press(self, title):
        """That button of the next question."""
        return self.will_answer(
            QMessageBox, lambda box: next(b for b in box.buttons() if b.text().replace("&", "") == title).click()
        )

    def will_answer(self, kind, answer):
        """Call `answer(dialog)` when the next dialog of that kind is up. The timer runs until then."""
        timer = QTimer(self.window, interval=5)

        def look():
            if isinstance(dialog := QApplication.activeModalWidget(), kind):
                timer.stop()
                try:
                    answer(dialog)
                finally:
                    if dialog.isVisible():
                        dialog.reject()

        timer.timeout.connect(look)
        timer.start()
        return timer
