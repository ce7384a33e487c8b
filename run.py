#!/usr/bin/env python3
"""Set STPR up in `.venv` and start it. Needs only Python.

python run.py [ARGUMENTS]        the same as `stpr [ARGUMENTS]`
python run.py test [ARGUMENTS]   the same as `pytest [ARGUMENTS]`
python run.py installer          build the Windows installer
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def install(extra: str) -> None:
    """Install the project, unless that was done for this folder and this pyproject.toml."""
    receipt = VENV / f"installed{extra}"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and receipt.exists() and receipt.read_bytes() == wanted:
        return
    print("Installing STPR's libraries into .venv; this happens once.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", VENV], stdout=sys.stderr):
        sys.exit("Python could not make .venv. On Debian or Ubuntu, run: sudo apt-get install python3-venv")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", f".{extra}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The libraries could not be installed; pip's reason is above.")
    receipt.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"STPR needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    command = arguments[0] if arguments else ""
    install({"test": "[dev]", "installer": "[installer]"}.get(command, ""))
    needs_qt = command not in ("fit", "plot", "list", "paper", "-h", "--help", "--version")
    if needs_qt and subprocess.call([PYTHON, "-m", "stpr_gui.widgets.system_libraries"]):
        return 1
    if command == "installer":
        return subprocess.call([PYTHON, ROOT / "installer/build.py"])
    if command == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "stpr_gui", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
