"""On Linux, Qt needs libraries that pip cannot supply; without one it aborts and blames the wrong one.

Run as a program, this installs what is missing if that needs no password, and else prints the command.
"""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys

#: Each library's package in Debian and Ubuntu. Fedora and openSUSE find a package by its library's name.
PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_PACKAGES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
ARCH_PACKAGES = "libglvnd dbus fontconfig glib2 libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_libraries() -> list[str]:
    if sys.platform != "linux":
        return []
    platform = os.environ.get("QT_QPA_PLATFORM") or ("xcb" if os.environ.get("DISPLAY") else "")
    return [library for library in PACKAGES | (X11_PACKAGES if "xcb" in platform else {}) if not _loads(library)]


def install_commands(libraries: list[str]) -> list[list[str]]:
    if shutil.which("apt-get"):
        return [
            ["apt-get", "update"],
            ["apt-get", "install", "-y", *((PACKAGES | X11_PACKAGES)[name] for name in libraries)],
        ]
    for manager in ("dnf", "zypper"):
        if shutil.which(manager):
            return [[manager, "install", "-y", *(f"{name}()(64bit)" for name in libraries)]]
    return [["pacman", "-S", "--needed", "--noconfirm", *ARCH_PACKAGES.split()]] if shutil.which("pacman") else []


def advice(libraries: list[str]) -> str:
    command = " && ".join(f"sudo {shlex.join(command)}" for command in install_commands(libraries))
    return f"The window needs {', '.join(libraries)}. " + (
        f"To install, run: {command}" if command else "Please install them."
    )


def obstacle() -> str:
    """Why the window cannot open; empty if it can."""
    libraries = missing_libraries()
    if libraries:
        return advice(libraries)
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        return "There is no display to open the window on; `stpr fit` and `stpr plot` need none."
    return ""


def install() -> int:
    libraries = missing_libraries()
    if not libraries:
        return 0
    is_root = sys.platform == "linux" and os.geteuid() == 0
    if is_root or (shutil.which("sudo") and subprocess.call(["sudo", "-n", "true"], stderr=subprocess.DEVNULL) == 0):
        print("Installing the system libraries that Qt needs.", file=sys.stderr)
        for command in install_commands(libraries):
            subprocess.call(command if is_root else ["sudo", "-n", *command], stdout=sys.stderr)
    libraries = missing_libraries()
    if libraries:
        print(advice(libraries), file=sys.stderr)
    return int(bool(libraries))


if __name__ == "__main__":
    sys.exit(install())
