"""Where the shipped files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
#: They are inside the package when it is installed from a wheel, and beside it in a checkout.
_SHIPPED = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent
RESOURCES, DOCS = _SHIPPED / "resources", _SHIPPED / "docs"
