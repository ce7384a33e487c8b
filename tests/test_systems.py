"""What differs between computers: code pages, consoles, slow disks and application menus."""

import configparser
import os
import plistlib
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from stpr_gui.files import disk
from stpr_gui.plugins import host
from stpr_gui.widgets import launcher
from tests.test_plugins import PERCEPTRON, written

STPR = [sys.executable, "-m", "stpr_gui"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has the installer")


def test_redirected_output_is_utf8_whatever_the_code_page():
    Path("Dvořák.csv").write_text("0,0,a\n1,1,b\n")
    output = subprocess.check_output(
        [*STPR, "fit", "Dvořák.csv", "--csv"], env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "Dvořák.csv" in output.decode("utf-8")
    assert output.startswith(b"\xef\xbb\xbf") == (sys.platform == "win32")


def test_a_closed_pipe_ends_the_command_quietly():
    with subprocess.Popen([*STPR, "list", "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_without_a_console_a_learner_may_print():
    written(PERCEPTRON.replace("v = v + Z[i]", "v = v + Z[i]; print('σ')"))
    code = (
        "import os, sys; os.close(1); os.close(2); sys.stdout = sys.stderr = sys.__stderr__ = None\n"
        "from stpr_gui.cli import main; sys.exit(main(['fit', 'separable', '--plugin', 'mine.py']))"
    )
    assert subprocess.call([sys.executable, "-c", code]) == 0


def test_a_slow_import_is_not_an_endless_loop(stpr, monkeypatch):
    monkeypatch.setattr(host, "SECONDS_ALLOWED", 1)
    written("import time\ntime.sleep(4.5)", "on_a_slow_disk.py")
    assert stpr("fit", "separable", "--plugin", written(f"import on_a_slow_disk\n{PERCEPTRON}"))[0] == 0


def test_a_file_that_windows_holds_open_is_told_as_such(monkeypatch):
    def refuse(self, target):
        raise PermissionError(13, "Access is denied")

    Path("marks.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(disk.sys, "platform", "win32")
    with pytest.raises(disk.FileProblem, match="open in another program, such as Excel"):
        disk.write_text(Path("marks.csv"), "new")
    assert Path("marks.csv").read_text() == "old"


@posix_only
def test_the_linux_launcher_starts_stpr_and_goes_again(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(launcher.update("linux", remove=False))
    *command, file = shlex.split(entry["Desktop Entry"]["Exec"])
    assert file == "%f" and subprocess.check_output([*command, "--version"]).startswith(b"STPR")
    assert entry["Desktop Entry"]["MimeType"].strip(";") in Path("data/mime/packages/stpr.xml").read_text()
    launcher.update("linux", remove=True)
    assert not list(Path("data").rglob("stpr.*"))


@posix_only
def test_the_mac_launcher_starts_stpr_and_goes_again(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "é and space"))
    contents = launcher.update("darwin", remove=False) / "Contents"
    information = plistlib.loads((contents / "Info.plist").read_bytes())
    program = contents / "MacOS" / information["CFBundleExecutable"]
    assert subprocess.check_output([program, "--version"]).startswith(b"STPR")
    icon = Image.open(contents / f"Resources/{information['CFBundleIconFile']}.icns")
    assert icon.getpixel((208, 640)) == (0, 0x72, 0xB2, 255)  # the blue point
    assert not launcher.update("darwin", remove=True).exists()


def test_the_command_limits_the_threads_before_numpy_is_loaded():
    """NumPy reads the setting only once, as it is imported."""
    code = "import sys, stpr_gui.cli; print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "False"
