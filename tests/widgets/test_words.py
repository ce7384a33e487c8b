"""What the window says is legible, and true of the picture on show."""

import threading
import time
from itertools import pairwise
from pathlib import Path

import pytest

from stpr_gui.algorithms import SVM
from stpr_gui.algorithms.core.progress import checkpoint
from stpr_gui.plugins.host import Host
from stpr_gui.widgets.plot.painting import text_width


def test_all_results_pale_with_the_plot(user, monkeypatch):
    def endless(self, data):
        while True:
            checkpoint()
            time.sleep(0.002)

    stage = user.window.stage
    user.press("C", "Ctrl+T")
    user.wait(lambda: stage.study.finding is not None and stage.study.worker.latest is None)
    assert not stage.study.view.item.extras
    monkeypatch.setattr(SVM, "run", endless)
    user.set("sigma", 0.3)
    user.qtbot.waitUntil(lambda: user.window.live.outdated)
    assert stage.study.view.item.extras and stage.study.view.heading.opacity() < 1
    assert stage.comparison.table.item(1, 1).text() == "…"


@pytest.mark.parametrize(
    ("typed", "shown"), [("1000000", "1e6"), ("1e7", "1e7"), ("0.0000123", "1.23e−5"), ("123456.789", "123456.789")]
)
def test_a_value_is_legible_whole(user, typed, shown):
    user.set("C", typed)
    user.wait()
    field = user.field("C").field
    assert field.text() == shown and field.fontMetrics().horizontalAdvance(shown) <= field.width() - 18


def test_tick_labels_keep_apart_in_the_smallest_plots(user):
    user.menu("paper")
    user.press("V", "V", "Ctrl+T")
    user.wait()
    for canvas in user.window.plots.canvases:
        size = 0.9 * canvas.theme.text_size
        for axis, length in zip(canvas.axes, canvas.plot_size, strict=True):
            for (a, first), (b, second) in pairwise(axis._tickLevels[0]):
                room = text_width(first + second, size) / 2 if axis.orientation == "bottom" else size
                assert abs(b - a) * length >= room


def test_a_drag_never_calls_a_plug_in_on_the_windows_thread(user, monkeypatch):
    def ask(host, *question):
        threads.add(threading.current_thread())
        return original(host, *question)

    Path("mine.py").write_text("def kernel(U, V):\n    return 1 / (1 + ((U[:, None] - V) ** 2).sum(axis=2))")
    user.window.lab.load(Path("mine.py").absolute())
    user.wait()
    user.set("C", 3)
    user.wait()
    threads, original = set(), Host.ask
    monkeypatch.setattr(Host, "ask", ask)
    user.drag((-1, 0.9), (-0.9, 0.8), (-0.8, 0.9), meanwhile=lambda: (time.sleep(0.2), user.wait()))
    assert threads and threading.main_thread() not in threads
