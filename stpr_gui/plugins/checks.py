"""Checks what a plug-in hands over, so that a mistake gets a sentence and breaks nothing later. Runs in the child."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from ..algorithms import Data, Function, LinearRule, Model, NoSolution, Step, marks
from ..algorithms.core.model import Status
from ..algorithms.core.numbers import Array, count
from ..algorithms.core.parameters import Number, Options, Parameter

#: The shapes of each mark's numbers. A letter is any size, the same throughout the mark; n is the number of points.
SHAPES: dict[type, dict[str, tuple[int | str, ...]]] = {
    marks.Level: {"values": ("m",)},
    marks.Boundary: {},
    marks.Shading: {"extent": ()},
    marks.Ellipse: {"centre": (2,), "covariance": (2, 2), "radius": ()},
    marks.Path: {"points": ("m", 2)},
    marks.Box: {"low": (2,), "high": (2,)},
    marks.Segments: {"starts": ("m", 2), "ends": ("m", 2)},
    marks.Arrow: {"start": (2,), "end": (2,)},
    marks.Rings: {"points": ("m", 2), "labels": ("m",)},
    marks.Dots: {"points": ("m", 2)},
    marks.Label: {"at": (2,), "covariance": (2, 2)},
    marks.Tint: {"shares": ("k", "n")},
    marks.Sizes: {"weights": ("n",)},
    marks.Bars: {"heights": ("m",)},
    marks.Cells: {"values": ("r", "c"), "shares": ("k", "r", "c"), "xs": ("c + 1",), "ys": ("r + 1",)},
    marks.Scatter: {"points": ("n", 2)},
}
LARGEST = 1e150
MAX_NODES = 500


class Mistake(Exception):
    """The plug-in does not keep to the interface."""


def require(condition: Any, complaint: str) -> None:
    if not condition:
        raise Mistake(complaint)


def each(items: Any, check: Callable[[Any], Any], what: str) -> Iterator[Any]:
    """The checked items. A mistake is raised at the `yield` that made it, so that it is told with that line."""
    require(isinstance(items, Iterable) and not isinstance(items, Step | str), f"{what} must use yield, not return")
    for item in items:
        try:
            checked = check(item)
        except Mistake as mistake:
            if isinstance(items, Generator):
                items.throw(mistake)
            raise
        yield checked


def numbers(value: Any, shape: tuple[int | str, ...], what: str, sizes: dict[str, int] | None = None) -> Array:
    """`value` as finite numbers of that shape. `sizes` holds the letters that are known, and learns the others."""
    sizes = {} if sizes is None else sizes
    try:
        require(value is not None and not np.iscomplexobj(value), f"{what} must be real numbers")
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise Mistake(f"{what} must be numbers") from None
    if array.shape == (0,) and shape[1:] == (2,):  # an empty list of points
        array = array.reshape(0, 2)
    if array.ndim == len(shape):
        for letter, size in zip(shape, array.shape, strict=True):
            if isinstance(letter, str):
                sizes.setdefault(letter, size)
                sizes.setdefault(f"{letter} + 1", size + 1)
    wanted = tuple(sizes.get(size, size) if isinstance(size, str) else size for size in shape)
    require(array.shape == wanted, f"{what} must have shape {wanted}, not {array.shape}".replace("'", ""))
    require((np.abs(array) < LARGEST).all(), f"{what} must not be NaN or infinite")
    return array


def scores(function: Any, X: Array) -> Array:
    require(isinstance(function, Function), f"a Function is needed here, not {type(function).__name__}")
    result = numbers(function(X), (len(X), "k"), "the Function's result, a row for each point,")
    require(result.shape[1], "a Function must give at least one score")
    return result


def outputs(function: Any, X: Array) -> int:
    """How many scores it gives, tried on three of the points."""
    return scores(function, np.resize(X, (3, X.shape[1]))).shape[1]


def steady_scores(function: Function, X: Array) -> Array:
    result = scores(function, X)
    require(result.shape[1] == outputs(function, X), "a Function must give as many scores for any number of points")
    return result


def _is_index(value: Any, size: float) -> bool:
    return isinstance(value, int | np.integer) and 0 <= int(value) < size


def _check_rule(rule: LinearRule) -> None:
    width, classes = rule.data.X.shape[1] + 1, len(rule.classes)
    shape = (width,) if classes == 2 and rule.v.shape != (2, width) else (classes, width)
    require(
        rule.v.shape == shape,
        f"for {classes} classes, LinearRule needs v = (w, b) of shape {shape}, not {rule.v.shape}",
    )
    numbers(rule.v, shape, "the weights")
    if rule.before is not None:
        is_flat = rule.before.shape == (rule.v.size,)
        numbers(rule.before.reshape(shape) if is_flat else rule.before, shape, "before, the earlier v,")
    rule.focus = np.atleast_1d(rule.focus).tolist()
    require(all(_is_index(i, len(rule.X)) for i in rule.focus), "focus must list the indices of training points")


def _is_same(a: Any, b: Array) -> bool:
    return a is b or np.array_equal(a, b)


def step(item: Any, data: Data, curves: int) -> Step | NoSolution:
    if isinstance(item, NoSolution):
        return NoSolution(str(item.reason))
    require(
        isinstance(item, Step) and isinstance(item.model, Model),
        "a learner must yield Step(model, ...), where model is a Model such as LinearRule",
    )
    model, classes = item.model, len(data.classes)
    require(hasattr(model, "classes"), "a Model's __init__ must call super().__init__(data)")
    require(
        all(_is_same(getattr(model, name), getattr(data, name)) for name in ("X", "y", "classes")),
        "a Model must be made from the data that the learner was given",
    )
    require(model.status in get_args(Status), f"a Model's status must be one of {', '.join(get_args(Status))}")
    model.message = str(model.message)
    if isinstance(model, LinearRule):
        _check_rule(model)
    else:
        require(hasattr(model, "function"), "a Model must set self.function to a Function")
        given = outputs(model.function, data.X)
        require(
            not model.is_classifier or given == classes or (given, classes) == (1, 2),
            f"the Function gives {count(given, 'score')} for {classes} classes; it needs one for each class",
        )
    try:
        own = tuple(float(number) for number in np.atleast_1d(item.numbers))
    except (TypeError, ValueError):
        raise Mistake("a Step's numbers must be a tuple of plain numbers") from None
    require(len(own) >= curves, f"each Step needs a number for each of the learner's {curves} curves")
    return Step(model, str(item.sentence), own, str(item.phase))


def mark(item: Any, model: Model) -> marks.Mark:
    kind = type(item).__name__
    require(type(item) in SHAPES, f"a mark must be one of those in stpr_gui.algorithms.marks, not {kind}")
    require(isinstance(item.role, marks.Role), "a mark's role must be a marks.Role")
    require(
        item.of_class is None or _is_index(item.of_class, len(model.classes)),
        f"of_class must be a class's index, from 0 to {len(model.classes) - 1}",
    )
    require(item.of_component is None or _is_index(item.of_component, math.inf), "of_component must be an index")
    sizes = {"n": len(model.X)}
    fields: dict[str, Any] = {key: str(vars(item)[key]) for key in ("name", "text") if key in vars(item)}
    for key, shape in SHAPES[type(item)].items():
        value = getattr(item, key)
        if value is None and getattr(type(item), key, 0) is None:  # it is optional
            continue
        has_gaps = isinstance(item, marks.Bars | marks.Path) and getattr(value, "dtype", None) == np.float64
        if isinstance(item, marks.Box) and np.asarray(value).dtype.kind == "f":  # it may be endless
            value = np.clip(value, -1e100, 1e100)
        array = numbers(np.where(np.isnan(value), 0, value) if has_gaps else value, shape, f"{key} of {kind}", sizes)
        _check_range(item, key, array)
        fields[key] = value if has_gaps else array[()]
    if hasattr(item, "function"):
        size = outputs(item.function, model.X)
        require(_is_index(getattr(item, "output", 0), size), f"output of {kind} must be from 0 to {size - 1}")
    return replace(item, **fields)


def _check_range(item: marks.Mark, key: str, array: Array) -> None:
    what = f"{key} of {type(item).__name__}"
    if key == "covariance":
        require((np.diag(array) > 0).all(), f"{what} needs positive variances")
    elif key == "shares":
        require((array >= 0).all() and (array.sum(axis=0) > 0).all(), f"{what} must not be negative, nor all zero")
    elif key in ("weights", "radius", "extent"):
        require((array >= 0).all(), f"{what} must not be negative")
    elif isinstance(item, marks.Cells) and key == "values":
        require(array.size and (np.abs(array - 0.5) <= 0.5).all(), f"{what} must be from 0 to 1")


def chart(item: Any, model: Model) -> marks.Chart:
    require(isinstance(item, marks.Chart), f"charts must yield marks.Chart, not {type(item).__name__}")
    require(all(isinstance(part, Iterable) for part in (item.marks, item.columns, item.rows)), "a Chart takes tuples")
    own = tuple(mark(part, model) for part in item.marks)
    return marks.Chart(str(item.title), own, tuple(map(str, item.columns)), tuple(map(str, item.rows)))


def diagram(item: Any, model: Model) -> marks.Diagram | None:
    if item is None:
        return None
    require(isinstance(item, marks.Diagram), f"diagram must return a marks.Diagram, not {type(item).__name__}")
    nodes, edges = list(each(item.nodes, lambda own: node(own, model), "nodes")), []
    require(len(nodes) <= MAX_NODES, f"a Diagram has at most {MAX_NODES} nodes")
    for edge in each(item.edges, lambda own: own, "edges"):
        is_sound = (
            isinstance(edge, tuple) and len(edge) in (2, 3) and all(_is_index(end, len(nodes)) for end in edge[:2])
        )
        require(is_sound, "an Edge joins two nodes, by their indices")
        start, end, weight = marks.Edge(*edge)
        edges.append(
            marks.Edge(int(start), int(end), None if weight is None else float(numbers(weight, (), "a weight")))
        )
    return marks.Diagram(nodes, edges, str(item.title), item.chart and chart(item.chart, model))


def node(item: Any, model: Model) -> marks.Node:
    require(isinstance(item, marks.Node) and isinstance(item.role, marks.Role), "a Diagram's nodes must be marks.Node")
    across = float(numbers(item.across, (), "across of Node"))
    require(
        0 <= across <= 1 and _is_index(item.layer, MAX_NODES), "a Node needs across from 0 to 1, and a layer from 0 up"
    )
    counts = None if item.counts is None else numbers(item.counts, (len(model.classes),), "counts of Node")
    require(counts is None or (counts.min() >= 0 and counts.any()), "counts of Node must not be negative, nor all zero")
    require(
        item.function is None or _is_index(item.output, outputs(item.function, model.X)), "output of Node is too high"
    )
    own = tuple(each(item.marks, lambda own: mark(own, model), "marks")) if model.X.shape[1] == 2 else ()
    return replace(item, across=across, text=str(item.text), note=str(item.note), counts=counts, marks=own)


def lit_nodes(result: Any, whole: marks.Diagram) -> dict[int, str]:
    is_sound = isinstance(result, dict) and all(_is_index(key, len(whole.nodes)) for key in result)
    require(is_sound, "nodes_at must return a dict from the indices of nodes to text")
    return {int(key): str(value) for key, value in result.items()}


def fact(item: Any) -> tuple[str, str]:
    require(isinstance(item, tuple | list) and len(item) == 2, "each fact must be a pair: its name and its value")
    return str(item[0]), str(item[1])


def _is_plain(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_plain(item) for key, item in value.items())
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biufU"
    return (
        all(map(_is_plain, value)) if isinstance(value, list | tuple) else isinstance(value, str | int | float | None)
    )


def values(result: Any) -> dict[str, Any]:
    require(isinstance(result, dict), "values must be a @property that returns a dict")
    for key, value in result.items():
        require(_is_plain({key: value}), f"values must map names to numbers, text or arrays, unlike {key!r}")
    return result


def declaration(parameter: Parameter[Any]) -> None:
    """Whether a form can be made of it."""
    texts = [parameter.label, parameter.help]
    if isinstance(parameter, Options):
        texts += [*parameter.titles, *parameter.titles.values()]
    require(
        all(isinstance(text, str) for text in texts) and parameter.label.strip(),
        f"the label, help and options of {parameter.key} must be text",
    )
    if isinstance(parameter, Number):
        low, high = parameter.slider
        require(
            -math.inf < low <= high < math.inf and (low > 0 or not parameter.log),
            f"{parameter.key} needs slider=(low, high), both finite, and positive if it has log=True",
        )
