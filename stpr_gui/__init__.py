"""STPR: statistical pattern recognition, live. See docs/python.md."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"
__all__ = ["plot", "show"]


def __getattr__(name: str) -> Any:
    """`plot` and `show` load on first use, so that importing the algorithms stays light."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".notebook", __name__), name)
