"""Where the shipped files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
#: Inside the package when installed from a wheel; beside it in a checkout.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
