import gc

import pytest
from PySide6.QtWidgets import QApplication

from stpr_gui.widgets.commands.documents import Documents
from stpr_gui.widgets.window import Window
from tests.widgets.user import User


@pytest.fixture
def user(qtbot, monkeypatch):
    """Someone at a newly opened window. As in the program, garbage is collected only on this thread."""
    QApplication.setStyle("Fusion")
    gc.disable()
    person = User(qtbot, monkeypatch)
    yield person
    monkeypatch.setattr(Documents, "may_close", lambda self: True)
    for window in list(Window.open_windows):
        window.close()
    QApplication.processEvents()
    gc.enable()
    assert not person.crashes
