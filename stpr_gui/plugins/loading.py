"""Adds a file's learner or kernel to the catalogue."""

import os
from pathlib import Path

from ..algorithms import KERNELS, LEARNERS, CannotFit
from ..algorithms.core.parameters import Configurable
from ..locations import RESOURCES
from .host import Host
from .proxies import RemoteKernel, RemoteLearner

_HOSTS: dict[str, Host] = {}


def load_plugin(path: str | os.PathLike[str]) -> type[Configurable]:
    """Run the file, in a process of its own. Its id is the file's stem. Loading it again replaces it."""
    path = Path(path).absolute()
    try:
        host = Host(path, path.read_bytes())
    except OSError as error:
        raise CannotFit(f"Cannot open {path}: {(error.strerror or '').lower()}.") from None
    rest_plugin(path)
    _HOSTS[path.stem] = host
    attributes = host.ask("describe") | {"id": path.stem, "file": path.name, "host": host}
    if not attributes.pop("is_kernel"):
        LEARNERS[path.stem] = type(path.stem, (RemoteLearner,), attributes)
        return LEARNERS[path.stem]
    if path.stem in KERNELS and not KERNELS[path.stem].file:
        raise CannotFit(f"There is a built-in kernel named {path.stem}; rename {path.name}.")
    KERNELS[path.stem] = type(path.stem, (RemoteKernel,), attributes)
    return KERNELS[path.stem]


def rest_plugin(path: Path) -> None:
    """End its process, until it is needed again."""
    host = _HOSTS.get(path.stem)
    if host:
        host.rest()


def template() -> str:
    """A working learner to start from."""
    return (RESOURCES / "learner_template.py").read_text(encoding="utf-8")
