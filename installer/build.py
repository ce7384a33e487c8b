"""Builds the Windows installer, on Debian or Ubuntu. See docs/installing.md.

It bundles a real Python and not a frozen program, so that plug-ins and pip work in it.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path

from stpr_gui import __version__
from stpr_gui.widgets.launcher import icon_image

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PYTHON = "3.12"
MAX_BYTES = 100_000_000
#: Texts that the wheels name but do not carry.
COMMON_LICENCES = {"LGPL-3": "Qt and PySide6", "GPL-3": "the data sets, and LGPL-3", "Apache-2.0": "the icon font"}

UNUSED = """
    conda-meta include libs Tools Scripts bin share **/*.pdb **/__pycache__
    Library/include Library/lib Library/share Library/cmake Library/bin/*.exe Library/bin/t[ck]*.dll
    Lib/test Lib/idlelib Lib/tkinter Lib/turtledemo Lib/ensurepip DLLs/_tkinter.pyd DLLs/_test*.pyd DLLs/_wmi.pyd
"""
UNUSED_IN_PACKAGES = """
    bin numpy/**/tests scipy/**/tests matplotlib/tests mpl_toolkits/**/tests pyqtgraph/examples **/*.pyi
    qtawesome/fonts/[!m]* qtawesome/fonts/materialdesignicons5*
    PySide6/*.exe PySide6/*.lib PySide6/opengl32sw.dll PySide6/qml PySide6/translations PySide6/metatypes
    PySide6/include PySide6/typesystems PySide6/glue PySide6/lib PySide6/resources PySide6/scripts
    PySide6/*Qml* PySide6/*qml* PySide6/*Quick* PySide6/*Designer* PySide6/*Labs* PySide6/*Help* PySide6/*Sql*
    PySide6/plugins/designer PySide6/plugins/qml* PySide6/plugins/sqldrivers PySide6/plugins/tls
"""


def run(*command: object) -> None:
    subprocess.run([str(part) for part in command], check=True)


def fetch_python(runtime: Path) -> None:
    channel = "--override-channels", "-c", "conda-forge"
    run("micromamba", "create", "-yq", "--platform", "win-64", *channel, "-p", runtime, f"python={PYTHON}", "pip")
    # On Linux, micromamba puts pure packages where a Linux Python would look.
    shutil.copytree(runtime / f"lib/python{PYTHON}/site-packages", runtime / "Lib/site-packages", dirs_exist_ok=True)
    shutil.rmtree(runtime / "lib")
    # This file makes Python ignore the packages and variables of any other Python on the computer.
    (runtime / f"python{PYTHON.replace('.', '')}._pth").write_text("Lib\nDLLs\nimport site\n")


def install_stpr(packages: Path, scratch: Path) -> None:
    uv = sys.executable, "-m", "uv"
    run(*uv, "build", "-q", "--wheel", "--out-dir", scratch, ROOT)
    platform = "--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON, "--only-binary", ":all:"
    run(*uv, "pip", "install", "-q", *platform, "--link-mode", "copy", "--target", packages, *scratch.glob("*.whl"))
    for record in packages.glob("*.dist-info/direct_url.json"):  # it names a folder of the building machine
        record.unlink()


def gather_licences(runtime: Path) -> None:
    folder, index = runtime / "licences", []
    folder.mkdir()
    for record in sorted(runtime.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        index.append(f"{package['name']} {package['version']}: {package['license']}")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / package["name"], dirs_exist_ok=True)
    for wheel in distributions(path=[str(runtime / "Lib/site-packages")]):
        licence = wheel.metadata.get_all("License-Expression") or wheel.metadata.get_all("License") or ["see its text"]
        if wheel.name != "stpr-gui":
            index.append(f"{wheel.name} {wheel.version}: {licence[0].splitlines()[0]}")
        for file in wheel.files or ():
            source = Path(str(file.locate()))
            is_licence = any(word in str(file).upper() for word in ("LICENSE", "LICENCE", "COPYING"))
            if is_licence and source.is_file() and not source.suffix.startswith(".py"):
                (folder / wheel.name).mkdir(exist_ok=True)
                shutil.copyfile(source, folder / wheel.name / "-".join(file.parts[1:][-3:] or file.parts))
    for name, owner in COMMON_LICENCES.items():
        shutil.copyfile(f"/usr/share/common-licenses/{name}", folder / f"{name}.txt")
        index.append(f"{name}.txt is for {owner}")
    (folder / "README.txt").write_text("\n".join(sorted(set(index), key=str.lower)), "utf-8", newline="\r\n")


def remove(folder: Path, patterns: str) -> None:
    for pattern in patterns.split():
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def add_launchers(runtime: Path) -> None:
    icon_image(256).save(runtime / "stpr.ico")
    shutil.copy(HERE / "user_path.py", runtime)
    commands = runtime / "commands"
    commands.mkdir()
    (commands / "stpr.cmd").write_text('@"%~dp0..\\python.exe" -m stpr_gui %*\n', newline="\r\n")
    (commands / "stpr-python.cmd").write_text('@"%~dp0..\\python.exe" %*\n', newline="\r\n")


def main() -> None:
    for tool in "micromamba", "makensis":
        if not shutil.which(tool):
            sys.exit(f"The installer's build needs {tool}; see docs/installing.md.")
    output = ROOT / f"dist/STPR-{__version__}-setup.exe"
    output.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        runtime = Path(scratch, "runtime")
        fetch_python(runtime)
        install_stpr(runtime / "Lib/site-packages", Path(scratch))
        gather_licences(runtime)
        remove(runtime, UNUSED)
        remove(runtime / "Lib/site-packages", UNUSED_IN_PACKAGES)
        add_launchers(runtime)
        run(
            "makensis",
            "-V2",
            f"-DVERSION={__version__}",
            f"-DSOURCE={runtime}",
            f"-DOUTPUT={output}",
            HERE / "stpr.nsi",
        )
    print(f"{output}: {output.stat().st_size / 1e6:.0f} MB")
    if output.stat().st_size > MAX_BYTES:
        sys.exit("That is too large; add to UNUSED_IN_PACKAGES.")


if __name__ == "__main__":
    main()
