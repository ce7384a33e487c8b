import os
import time
from pathlib import Path

import pytest

from stpr_gui.algorithms.core.progress import Cancelled, watched_by
from stpr_gui.files.disk import replacing, write_text


def test_a_cancelled_write_leaves_the_old_file():
    def cancel(activity, overall):
        raise Cancelled

    Path("a.txt").write_text("old")
    with pytest.raises(Cancelled), watched_by(cancel):
        write_text(Path("a.txt"), "new")
    assert Path("a.txt").read_text() == "old" and os.listdir() == ["a.txt"]  # noqa: PTH208


def test_a_kill_while_the_contents_are_worked_out_would_leave_no_draft():
    with replacing(Path("a.txt")) as file:
        file.write(b"new")
        assert not list(Path().iterdir())
    assert Path("a.txt").read_bytes() == b"new"


def test_the_next_write_removes_an_abandoned_draft_but_not_another_windows():
    abandoned, in_use, foreign = (Path(f"stpr-{name}.part") for name in ("1" * 12, "2" * 12, "setup.exe"))
    for draft in abandoned, in_use, foreign:
        draft.touch()
    for draft in abandoned, foreign:
        os.utime(draft, (time.time() - 3600,) * 2)
    write_text(Path("a.txt"), "new")
    assert in_use.exists() and foreign.exists() and not abandoned.exists()
