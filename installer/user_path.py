"""Adds STPR's commands to the user's PATH, or removes them. NSIS would cut a long PATH short, so this is Python."""

import sys
from pathlib import Path

if sys.platform == "win32":
    import winreg

    commands = str(Path(__file__).with_name("commands"))
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            value, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            value, kind = "", winreg.REG_EXPAND_SZ
        folders = [folder for folder in value.split(";") if folder and folder.lower() != commands.lower()]
        if sys.argv[1] == "add":
            folders.append(commands)
        winreg.SetValueEx(key, "Path", 0, kind, ";".join(folders))
