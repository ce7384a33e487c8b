"""A student's own learner or kernel, from a Python file.

The file runs in a process of its own (`child.py`), so that an endless loop or a crash there harms nothing.
Here it is represented by stand-ins (`proxies.py`) that ask that process (`host.py`).
"""

from .loading import load_plugin, rest_plugin, template

__all__ = ["load_plugin", "rest_plugin", "template"]
