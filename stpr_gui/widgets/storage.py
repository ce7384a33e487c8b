"""What STPR keeps between runs: its folder, the preferences and the recent files."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

MAX_RECENT = 8


def folder(name: str = "") -> Path:
    home = os.environ.get("STPR_HOME") or Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "stpr"
    )
    path = Path(home, name)
    with suppress(OSError):  # writing there will then fail, with a message
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def preferences() -> QSettings:
    return QSettings(str(folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    return [Path(name) for name in str(preferences().value("recent", "")).split("\n") if name]


def remember_file(path: Path) -> None:
    names = dict.fromkeys(map(str, [path.absolute(), *recent_files()]))
    preferences().setValue("recent", "\n".join(list(names)[:MAX_RECENT]))
