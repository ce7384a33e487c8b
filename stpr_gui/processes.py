"""What STPR's processes share: how another is started, and how its libraries are set up."""

import sys
from collections.abc import Mapping
from pathlib import Path


def serving(module: str) -> list[str]:
    """The command that runs a module's `serve`. It finds this same stpr_gui, and nothing in the current folder."""
    start = f"import sys; sys.path.append(sys.argv[1]); from {module} import serve; serve()"
    return [sys.executable, "-P", "-c", start, str(Path(__file__).parents[1])]


def library_settings(environment: Mapping[str, str]) -> dict[str, str]:
    """Variables to add to `environment`. The libraries read them on import."""
    # The matrices are small, so BLAS's threads would only get in the way of the window's.
    threads = "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "MKL_NUM_THREADS"
    return {name: environment.get(name, "1") for name in threads} | {"QT_API": "pyside6", "PYQTGRAPH_QT_LIB": "PySide6"}
