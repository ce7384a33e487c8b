"""Other keyboards, fingers and pens; and what the desktop does to the window."""

import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QInputDevice, QKeyEvent, QKeySequence, QPointingDevice, QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider, QApplication, QComboBox, QToolButton

from stpr_gui.widgets import application, keyboard
from stpr_gui.widgets.application import open_from_desktop
from stpr_gui.widgets.window import Window
from tests.samples import ROOT
from tests.widgets.user import LEFT

PLAIN, SHIFT, CONTROL = (getattr(Qt.KeyboardModifier, f"{name}Modifier") for name in ("No", "Shift", "Control"))
#: Each place on a US keyboard: its scan code on a PC, and its key code on a Mac.
PLACES = {"1": (2, 18), "2": (3, 19), "6": (7, 22), "0": (11, 29), "-": (12, 27), "E": (18, 14), "Y": (21, 16)}
PLACES |= {"Z": (44, 6), "N": (49, 45), ".": (52, 47), ";": (39, 41)}


def key_events(character, place, modifiers=PLAIN):
    scan_code, mac_code = PLACES[place]
    native = scan_code + (0 if sys.platform == "win32" else 8), mac_code, 0
    kinds = QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress
    return [QKeyEvent(kind, ord(character.upper()), modifiers, *native, character) for kind in kinds]


def strike(user, *key):
    """The commands that the key runs by its place. If none, it is left to Qt's own shortcuts."""
    run = []
    for id, action in user.window.menus.actions.items():
        action.triggered.connect(lambda _=False, id=id: run.append(id))
    override, press = key_events(*key)
    override.ignore()
    QApplication.sendEvent(QApplication.focusWidget(), override)
    if override.isAccepted():  # a press that is sent, and not struck, would be offered to the shortcuts again
        user.window.layouts.eventFilter(QApplication.focusWidget(), press)
    return run


@pytest.mark.parametrize(
    ("key", "commands"),
    [
        (("+", "1"), ["class-0"]),  # Czech
        (("ě", "2"), ["class-1"]),
        (("ě", "2", CONTROL), ["class-11"]),
        (("-", "6"), ["class-5"]),  # French
        ((")", "-"), ["zoom-out"]),
        (("m", ";"), []),
        (("z", "Y", CONTROL), []),  # German: still Undo
        (("=", "0", SHIFT), []),
        (("у", "E"), ["erase"]),  # Russian
        (("я", "Z", CONTROL), ["undo"]),
        (("Т", "N", SHIFT), ["previous-slide"]),
    ],
)
def test_a_key_goes_by_its_place_unless_it_has_a_meaning(user, key, commands):
    user.menu("lesson-soft-margin")
    user.press("N")
    user.click((0, 0))
    assert strike(user, *key) == commands


def test_a_field_takes_its_letters_in_any_layout(user):
    user.field("C").field.setFocus()
    for event in key_events("у", "E"):
        QApplication.sendEvent(user.field("C").field, event)
    assert user.window.session.tool == "point" and user.field("C").field.text().count("у") == 1


def test_a_mac_keeps_its_own_keys(user, monkeypatch):
    monkeypatch.setattr(keyboard, "IS_MAC", True)
    actions = user.window.open_window().menus.actions
    keys = [keys.toString() for action in actions.values() for keys in action.shortcuts()]
    assert not {"Ctrl+M", "Ctrl+Q", "Ctrl+H"} & set(keys) and len(keys) == len(set(keys))
    assert actions["present"].shortcut() == QKeySequence("Ctrl+Alt+P")
    assert [keyboard.us_key(key_events("x", place)[0]) for place in "126-EZN."] == list("126-EZN.")


@pytest.fixture
def touch(user):
    """touch({finger: place}) puts down, moves and lifts fingers, so that just those are on the plot."""
    screen, down = QTest.createTouchDevice(), {}

    def change(fingers):
        widget = user.canvas.viewport()
        sequence = QTest.touchEvent(widget, screen, False)
        for finger in down.keys() - fingers.keys():
            sequence.release(finger, down.pop(finger), widget)
        for finger, place in fingers.items():
            (sequence.move if finger in down else sequence.press)(finger, place, widget)
            down[finger] = place
        sequence.commit()
        user.wait()

    return change


def test_a_shaky_tap_adds_one_point_where_it_landed(user, touch):
    spot = user.spot((-1, -0.3))
    for fingers in {0: spot}, {0: spot + QPoint(5, 4)}, {}:
        touch(fingers)
    assert len(user.scene.points) == 251
    np.testing.assert_allclose(user.scene.points.X[-1], (-1, -0.3), atol=0.01)


def test_a_finger_drags_a_point_that_it_only_nearly_hits(user, touch):
    user.click((-1, -0.4))
    beside = QPoint(11, 0)
    for fingers in {0: user.spot((-1, -0.4)) + beside}, {0: user.spot((0.5, -0.4)) + beside}, {}:
        touch(fingers)
    assert len(user.scene.points) == 251
    np.testing.assert_allclose(user.scene.points.X[-1], (0.5, -0.4), atol=0.02)


@pytest.mark.parametrize("tool", ["P", "S", "E", "G"])
@pytest.mark.parametrize("head_start", [0, 30])
def test_two_fingers_pan_and_zoom_and_leave_the_data(user, touch, tool, head_start):
    user.press(tool)
    before, first, second = user.scene, user.spot((-0.5, 0.3)), user.spot((0.1, 0.3))
    touch({0: first - QPoint(head_start, 0)})
    touch({0: first})
    touch({0: first, 1: second})
    first, second = first + QPoint(-40, 50), second + QPoint(90, 50)
    for fingers in {0: first, 1: second}, {0: first}, {0: first + QPoint(0, 40)}, {}:
        touch(fingers)
    assert (user.scene.points, user.scene.gaussians) == (before.points, ())
    assert (user.spot((-0.5, 0.3)) - first).manhattanLength() <= 3 >= (user.spot((0.1, 0.3)) - second).manhattanLength()


def test_a_pen_draws_and_its_other_end_erases(user):
    def dab(end):
        capabilities = QInputDevice.Capability.Position
        pen = QPointingDevice("pen", 7, QInputDevice.DeviceType.Stylus, end, capabilities, 1, 2)
        place = QPointF(user.spot((-1, -0.3)))
        for kind, held in (QEvent.Type.TabletPress, LEFT), (QEvent.Type.TabletRelease, Qt.MouseButton.NoButton):
            event = QTabletEvent(kind, pen, place, place, 1, 0, 0, 0, 0, 0, PLAIN, LEFT, held)
            QApplication.sendEvent(user.canvas.viewport(), event)
        return len(user.scene.points)

    assert [dab(QPointingDevice.PointerType.Pen), dab(QPointingDevice.PointerType.Eraser)] == [251, 250]


def test_a_presentation_can_be_given_with_a_finger(user):
    user.menu("lesson-soft-margin")
    user.menu("present")
    user.wait()
    controls = [c for kind in (QToolButton, QComboBox, QAbstractSlider) for c in user.window.findChildren(kind)]
    shown = [control for control in controls if control.isVisible() and control.accessibleName()]
    user.wait(lambda: all(min(control.width(), control.height()) >= 40 for control in shown), seconds=5)
    QTest.mouseClick(next(c for c in shown if c.accessibleName() == "Next step or slide"), LEFT)
    assert user.window.session.document.current == 1
    entries = [
        action.text().replace("&", "").partition(":")[0] for action in user.window.stage.presenter.more.menu().actions()
    ]
    assert {"Undo", "Data", "View", "Lessons"} <= set(entries)


def test_leaving_full_screen_by_the_window_manager_ends_the_presentation(user):
    user.menu("present")
    user.window.showNormal()
    user.wait(lambda: not user.window.session.presenting, seconds=5)
    assert user.window.top_bar.isVisible()


def test_a_file_from_the_finder_leaves_work_in_its_window(user):
    open_from_desktop(ROOT / "resources/data/iris.csv")
    assert len(user.scene.points) == 150 and len(Window.open_windows) == 1
    user.press("P")
    user.click((6, 3))
    open_from_desktop(Path(ROOT / "resources/lessons/soft-margin.stpr"))
    assert len(user.scene.points) == 151 and Window.open_windows[1].session.document.is_lesson


def test_a_damaged_file_that_is_double_clicked_is_told_of_in_the_window(user, stpr, monkeypatch):
    Path("damaged.stpr").write_text('{"format": "stpr", "version": 99, "scenes": []}')
    monkeypatch.setattr(application, "run", lambda make_window, afterwards: afterwards(user.window))
    status, _, complaint = stpr("damaged.stpr")
    assert status == 2 and not user.banner
    assert stpr("--desktop", "damaged.stpr")[0] == 0 and user.banner and user.banner in complaint
