import argparse
import os
import platform
import subprocess
import sys
import tempfile

SECTIONS = ("picture", "drag", "svm", "peers", "variants", "files", "start", "large", "beyond", "views", "accuracy")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Prints Markdown tables.")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--sizes", type=int, nargs="+", default=[250, 2_000, 20_000])
    parser.add_argument("--seed", type=int, default=0, help="another number gives other data")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"unknown section {min(unknown)}")
    for name in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":  # for us and the peers alike
        os.environ[name] = "1"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode, as the peers do
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if len(options.sections) != 1:  # a process each, so that none is measured with another's memory
        print(
            f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}, one BLAS thread",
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
        from . import accuracy, beyond, commands, everything, fits, window

        (section,) = options.sections
        module = next(
            module for module in (window, beyond, fits, commands, everything, accuracy) if hasattr(module, section)
        )
        getattr(module, section)(options.sizes, options.seed)


main()
