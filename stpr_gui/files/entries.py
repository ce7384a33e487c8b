"""Takes checked values out of a scene file's JSON."""

from collections import Counter
from difflib import get_close_matches
from typing import Any, TypeVar

import numpy as np

from ..algorithms.core.data import MAX_COORDINATE
from ..algorithms.core.numbers import Array
from ..scene import scene as limits
from ..scene.captions import clean_paragraphs

T = TypeVar("T")


class Invalid(ValueError):
    pass


def require(condition: Any, complaint: str) -> None:
    if not condition:
        raise Invalid(complaint)


def require_known(entry: Any, keys: str) -> None:
    """A misspelt key must not pass for a missing one, which has a default."""
    require(isinstance(entry, dict), f"the entry for “{keys.split()[0]}” is not an object")
    for key in entry:
        if key not in keys.split():
            advice = [f"; perhaps it should be “{near}”" for near in get_close_matches(key.lower(), keys.split(), 1)]
            raise Invalid(f"the key “{key[:40]}” is unknown{''.join(advice)}")


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        require(times == 1, f"the key “{key[:40]}” stands twice in one object")
    return dict(pairs)


def get(entry: Any, key: str, kind: type[T], default: T) -> T:
    require(isinstance(entry, dict), f"the entry around “{key}” is not an object")
    value = entry.get(key)
    require(value is None or type(value) is kind, f"“{key}” is of the wrong kind")
    return default if value is None else value


def index_in(entry: Any, key: str, size: int, default: int = 0) -> int:
    value = get(entry, key, int, default)
    require(0 <= value < size, f"“{key}” is out of range")
    return value


def numbers_of(value: Any, key: str, dimensions: int, limit: float = MAX_COORDINATE) -> Array:
    try:
        array = np.array(value)
    except ValueError:
        raise Invalid(f"the rows of “{key}” differ in length") from None
    require(
        array.dtype.kind in "if" and (array.ndim == dimensions or array.shape == (0,)),
        f"“{key}” does not hold the right numbers",
    )
    require((np.abs(array) < limit).all(), f"“{key}” holds a number that is not finite")
    return array.astype(float)


def number_of(value: Any, key: str, limit: float = MAX_COORDINATE) -> float:
    return float(numbers_of(value, key, 0, limit).sum())


def text_of(value: Any, key: str) -> str:
    longest = limits.MAX_CAPTION_LENGTH
    require(isinstance(value, str) and len(value) <= longest, f"“{key}” is not a text of up to {longest:,} characters")
    return clean_paragraphs(value)


def names_in(entry: Any, key: str, default: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(text_of(name, key) for name in get(entry, key, list, list(default)))


def pair_in(entry: Any, key: str, least: int, most: int) -> tuple[int, int] | None:
    pair = get(entry, key, list, [])
    is_sound = len(pair) in (0, 2) and all(type(part) is int and least <= part <= most for part in pair)
    require(is_sound, f"“{key}” is not two whole numbers from {least} to {most}")
    return (pair[0], pair[1]) if pair else None


def number_in(entry: Any, key: str, default: float, low: float, high: float) -> float:
    value = number_of(entry.get(key, default), key)
    require(low <= value <= high, f"“{key}” is out of range")
    return value
