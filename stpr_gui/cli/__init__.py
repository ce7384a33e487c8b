"""The command line: `stpr` opens the window; its other commands need no display."""

import errno
import os
import sys
from collections.abc import Sequence

from ..processes import library_settings


def _prepare_streams() -> None:
    """Windows would write to a file or a pipe in its local code page; and without a console it has no streams."""
    for name in "stdout", "stderr":
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
        stream = getattr(sys, name)
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ.update(library_settings(os.environ))
    _prepare_streams()

    from .arguments import parse  # only now, since it loads NumPy, which reads those settings

    options = parse(sys.argv[1:] if arguments is None else arguments)

    from ..files.problems import BAD_INPUT
    from . import commands, fitting, marking, printing

    command = {"fit": fitting.fit, "mark": marking.mark}.get(options.command) or getattr(commands, options.command)
    try:
        status = int(command(options) or 0)
        sys.stdout.flush()
    except BAD_INPUT as problem:
        printing.note(printing.one_line(problem))
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:  # files report their own errors, so this one is the output's
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        if error.errno in (errno.EPIPE, errno.EINVAL):  # such as `stpr list | head`; Windows reports the latter
            return 0
        printing.note(f"Cannot write the output: {str(error.strerror).lower()}.")
        return 2
    return status
