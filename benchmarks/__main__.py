import argparse
import os
import platform
import subprocess
import sys
import tempfile

from stpr_gui.processes import library_settings

SECTIONS = (
    "picture",
    "drag",
    "svm",
    "peers",
    "variants",
    "files",
    "start",
    "large",
    "beyond",
    "views",
    "features",
    "interfaces",
    "threads",
    "sweep",
    "ends",
    "accuracy",
)
IN_THE_WINDOW = "picture", "drag", "variants", "large", "beyond", "views", "interfaces", "sweep", "ends"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Prints Markdown tables.")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--sizes", type=int, nargs="+", default=[250, 2_000, 20_000])
    parser.add_argument("--seed", type=int, default=0, help="another number gives other data")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"unknown section {min(unknown)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode, as the peers do
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if len(options.sections) != 1:  # a process each, so that none is measured with another's memory
        print(
            f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}",
            flush=True,
        )
        for section in options.sections or SECTIONS:
            sizes = map(str, options.sizes)
            subprocess.run(
                [sys.executable, "-m", "benchmarks", section, "--seed", str(options.seed), "--sizes", *sizes],
                check=True,
            )
        return
    with tempfile.TemporaryDirectory() as home:
        os.environ["STPR_HOME"] = home
        if options.sections[0] in IN_THE_WINDOW:  # as the stpr command does
            os.environ.update(library_settings(os.environ))
        from . import accuracy, beyond, commands, everything, features, fits, interfaces, limits, window

        (section,) = options.sections
        module = next(
            module
            for module in (window, beyond, features, interfaces, limits, fits, commands, everything, accuracy)
            if hasattr(module, section)
        )
        getattr(module, section)(options.sizes, options.seed)


main()
