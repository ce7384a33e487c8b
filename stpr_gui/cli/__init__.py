"""The command line: `stpr` opens the window; `fit`, `plot`, `list` and `paper` need no display."""

import os
import sys
from collections.abc import Sequence

from .arguments import parse


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices are small, so BLAS's threads would only get in the way of the window's. It reads this on import.
    for name in "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "MKL_NUM_THREADS":
        os.environ.setdefault(name, "1")
    os.environ["QT_API"], os.environ["PYQTGRAPH_QT_LIB"] = "pyside6", "PySide6"
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    options = parse(sys.argv[1:] if arguments is None else arguments)

    from . import commands, marking, printing, scenes

    command = marking.fit if options.command == "fit" else getattr(commands, options.command)
    try:
        status = int(command(options) or 0)
        sys.stdout.flush()
    except scenes.BAD_INPUT as problem:
        printing.note(printing.one_line(problem))
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:  # files report their own errors, so this one is the output's
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        if isinstance(error, BrokenPipeError):  # such as `stpr list | head`
            return 0
        printing.note(f"Cannot write the output: {str(error.strerror).lower()}.")
        return 2
    return status
