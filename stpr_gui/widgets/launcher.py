"""Puts STPR among the user's applications, with its icon and its file type. On Windows, the installer does that."""

import io
import os
import platform
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from .. import __version__
from ..files.disk import FileProblem, replacing
from ..locations import RESOURCES

if TYPE_CHECKING:
    from PIL.Image import Image

ICON = RESOURCES / "icons/stpr.svg"
MEDIA_TYPE = "application/x-stpr"
#: -P keeps the current folder's files from being imported.
COMMAND = [sys.executable, "-P", "-m", "stpr_gui", "--desktop"]


def icon_image(side: int) -> "Image":
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    return Image.frombytes("RGBA", (side, side), bytes(image.constBits()))


def _desktop_quoted(argument: str) -> str:
    """For an Exec key, which is unescaped twice: as a string, and as a command."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'


def linux_files(data: Path) -> dict[Path, bytes]:
    entry = f"""[Desktop Entry]
Type=Application
Name=STPR
Comment=Statistical pattern recognition, live
Exec={" ".join(map(_desktop_quoted, COMMAND))} %f
Icon=stpr
Categories=Education;Math;
MimeType={MEDIA_TYPE};
StartupWMClass=STPR
"""
    media_type = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MEDIA_TYPE}">
    <comment>STPR scene</comment>
    <icon name="stpr"/>
    <glob pattern="*.stpr"/>
  </mime-type>
</mime-info>
"""
    return {
        data / "applications/stpr.desktop": entry.encode(),
        data / "mime/packages/stpr.xml": media_type.encode(),
        data / "icons/hicolor/scalable/apps/stpr.svg": ICON.read_bytes(),
    }


def mac_files(bundle: Path) -> dict[Path, bytes]:
    scenes = {
        "CFBundleTypeName": "STPR scene",
        "CFBundleTypeExtensions": ["stpr"],
        "CFBundleTypeIconFile": "stpr",
        "CFBundleTypeRole": "Editor",
    }
    information = {
        "CFBundleName": "STPR",
        "CFBundleIdentifier": "local.stpr",
        "CFBundleExecutable": "STPR",
        "CFBundleIconFile": "stpr",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": __version__,
        "CFBundleDocumentTypes": [scenes],
        "LSArchitecturePriority": [platform.machine()],  # a script names no processor, and might start under Rosetta
        "NSHighResolutionCapable": True,
    }
    icons = io.BytesIO()
    icon_image(1024).save(icons, "ICNS")
    return {
        bundle / "Contents/Info.plist": plistlib.dumps(information),
        bundle / "Contents/MacOS/STPR": f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n'.encode(),
        bundle / "Contents/Resources/stpr.icns": icons.getvalue(),
    }


def update(system: str, remove: bool) -> Path:
    """Add or remove the launcher on a `system` as `sys.platform` names it. Gives its place."""
    if system == "win32":
        raise FileProblem("On Windows, STPR's installer makes the Start menu entry.")
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    bundle = Path.home() / "Applications/STPR.app"
    files = mac_files(bundle) if system == "darwin" else linux_files(data)
    for path, contents in files.items():
        if remove:
            path.unlink(missing_ok=True)
        else:
            _write(path, contents)
    if system == "darwin":
        if remove:
            shutil.rmtree(bundle, ignore_errors=True)
        return bundle
    for tool, folder in ("update-mime-database", "mime"), ("update-desktop-database", "applications"):
        if shutil.which(tool):
            subprocess.run([tool, data / folder], capture_output=True)
    return next(iter(files))


def _write(path: Path, contents: bytes) -> None:
    with suppress(OSError):  # writing will then fail, with a message
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(contents)
    if contents.startswith(b"#!"):
        path.chmod(0o755)
