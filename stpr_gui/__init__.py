"""STPR: statistical pattern recognition, live."""

__version__ = "0.1.0"
