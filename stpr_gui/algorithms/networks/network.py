"""A trained network: its scores, its units, and its diagram."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.data import Data
from ..core.functions import Function, Linear, Stacked, single_if_two
from ..core.marks import Chart, Diagram, Edge, Gallery, Level, Lift, Mark, Node, Path, Role, Scatter, Shading
from ..core.model import ProbabilisticModel
from ..core.numbers import Array, feature_name, number, subscript
from ..core.progress import chunks
from ..core.scaling import Scaling
from .backpropagation import ACTIVATIONS, Activation, Layer, forward, layers_of

#: A diagram has room for so many inputs, and so many units of a layer.
MAX_INPUTS, MAX_UNITS = 8, 32


class Design(NamedTuple):
    sizes: tuple[int, ...]  #: of the input, each hidden layer, and the output
    unit: str  #: a key of ACTIVATIONS
    scaling: Scaling  #: of the input

    @property
    def activation(self) -> Activation:
        return ACTIVATIONS[self.unit]


@dataclass(frozen=True, eq=False)
class Units(Function):
    """One layer's values: the input's at depth 0, and at the last depth the scores, or the log odds of two classes."""

    design: Design
    layers: list[Layer]
    depth: int

    def __call__(self, X: Array) -> Array:
        values = np.empty((self.design.sizes[self.depth], len(X)))
        for rows in chunks(len(X), max(self.design.sizes)):
            values[:, rows] = forward(self.layers, self.design.scaling(X[rows]).T, self.design.activation)[self.depth]
        return (single_if_two(values) if self.depth == len(self.layers) else values).T


class Network(ProbabilisticModel):
    ends_as_planned = True
    surrogate = "logistic"

    def __init__(
        self, data: Data, design: Design, weights: Array, loss: float, decay: float, past: tuple[tuple[int, Array], ...]
    ) -> None:
        """`past` holds some earlier epochs, each with its weights."""
        super().__init__(data)
        self.design, self.weights, self.loss, self.decay, self.past = design, weights, loss, decay, past

    @cached_property
    def layers(self) -> list[Layer]:
        return layers_of(self.weights.astype(float), self.design.sizes)

    @cached_property
    def units_by_layer(self) -> list[Units]:
        return [Units(self.design, self.layers, depth) for depth in range(len(self.design.sizes))]

    @property
    def function(self) -> Function:  # type: ignore[override]
        return self.units_by_layer[-1]

    @property
    def values(self) -> dict[str, Any]:
        """Each layer's weights and biases. The first takes the points in the data's units."""
        (W, b), *others = self.layers
        scaling = self.units.then(self.design.scaling) if self.units else self.design.scaling
        layers = [(W / scaling.spread, b - W @ (scaling.centre / scaling.spread)[:, None]), *others]
        named = {f"W{depth}": W for depth, (W, _) in enumerate(layers, 1)}
        return named | {f"b{depth}": b[:, 0] for depth, (_, b) in enumerate(layers, 1)} | {"loss": self.loss}

    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Loss", number(self.loss, 4)
        yield "Weights", f"{len(self.weights):,}, in {'–'.join(map(str, self.design.sizes))}"

    def substituted(self) -> str:
        squares = sum(float(np.square(W).sum()) for W, _ in self.layers)
        fit = self.loss - self.decay * squares / 2
        return f"{number(fit, 4)} + {number(self.decay)}/2 · {number(squares, 4)} = {number(self.loss, 4)}"

    def history(self, X: Array) -> tuple[Array, Array]:
        epochs, weights = map(np.array, zip(*self.past, strict=True))
        columns, winners = self.design.scaling(X).T.astype(np.float32), np.empty((len(epochs), len(X)), dtype=np.int8)
        for some in chunks(len(epochs), len(X) * max(self.design.sizes[1:]), least=1):
            scores = forward(layers_of(weights[some], self.design.sizes), columns, self.design.activation)[-1]
            winners[some] = scores[:, 1] > scores[:, 0] if scores.shape[1] == 2 else scores.argmax(axis=1)
        return epochs, winners

    def marks(self) -> Iterator[Mark]:
        if len(self.classes) == 2:
            yield Level(self.function, (-np.log(3), np.log(3)), role=Role.GUIDE, name="P = 25 %, 75 %")

    def galleries(self) -> Iterator[Gallery]:
        yield Gallery("The first layer's weights", self.layers[0][0], are_directions=True)

    def _output_plane(self) -> Array:
        """For two classes: the log odds' weights on the last hidden layer, and their bias."""
        W, b = self.layers[-1]
        return np.append(W[1] - W[0], b[1] - b[0])

    def lift(self) -> Lift | None:
        """A last hidden layer of two or three units is a feature space that can be shown whole."""
        last, size = self.units_by_layer[-2], self.design.sizes[-2]
        if len(self.classes) != 2 or size not in (2, 3):
            return None
        if size == 3:
            return Lift(last, ("unit h₁", "unit h₂", "unit h₃"), self._output_plane())
        return Lift(Stacked((last, self.function)), ("unit h₁", "unit h₂", "log odds"), np.array([0, 0, 1.0, 0]))

    def diagram(self) -> Diagram:
        inputs, *hidden, _ = self.design.sizes
        title = f"The {inputs:,} inputs are left out" if inputs > MAX_INPUTS else ""
        if hidden[0] > MAX_UNITS:
            title = f"{MAX_UNITS} of each layer's {hidden[0]} units"
        nodes = [node for depth, size in enumerate(self._shown) for node in self._nodes(depth, size)]
        return Diagram(nodes, list(self._edges()), title, self._warp() if inputs == hidden[-1] == 2 else None)

    def nodes_at(self, point: Array) -> dict[int, str]:
        values = [units(point[None])[0, :size] for units, size in zip(self.units_by_layer, self._shown, strict=True)]
        return dict(enumerate(number(value, 2) for value in np.concatenate(values).round(2)))

    @cached_property
    def _shown(self) -> list[int]:
        """How many nodes each layer has in the diagram."""
        inputs, *hidden, classes = self.design.sizes
        outputs = 1 if classes == 2 else classes
        return [inputs if inputs <= MAX_INPUTS else 0, *(min(size, MAX_UNITS) for size in hidden), outputs]

    def _nodes(self, depth: int, size: int) -> Iterator[Node]:
        units = self.units_by_layer[depth]
        extents = np.abs(units(self.X[:: len(self.X) // 200 + 1])).max(axis=0) + 1e-9
        row = depth if self._shown[0] else depth - 1
        for j in range(size):
            text, note, middle = "", "", 0.0
            if depth == 0:
                text = feature_name(j)
            elif depth == len(self.layers):
                text = str(self.classes[j - size])
            else:
                note = f"Unit h{subscript(j + 1)} of hidden layer {depth}"
                middle = float(self.design.activation.g(np.zeros(1))[0]) + 1e-9  # where its sum is zero
            marks = Shading(units, extents[j], j, between_classes=True), Level(units, (middle,), j, role=Role.FOCUS)
            yield Node((j + 0.5) / size, row, text, units, j, marks=marks, note=note)

    def _edges(self) -> Iterator[Edge]:
        *hidden, output = (W for W, _ in self.layers)
        firsts = np.cumsum([0, *self._shown]).tolist()
        for depth, W in enumerate([*hidden, single_if_two(output)]):
            for (j, i), weight in np.ndenumerate(W[: self._shown[depth + 1], : self._shown[depth]]):
                yield Edge(firsts[depth] + i, firsts[depth + 1] + j, float(weight))

    def _warp(self) -> Chart:
        """The input's grid and points, as the last hidden layer sees them. There the boundary is straight."""
        warp, low, high = self.units_by_layer[-2], self.X.min(axis=0), self.X.max(axis=0)
        rows = np.stack(np.meshgrid(np.linspace(0, 1, 40), np.linspace(0, 1, 11)), axis=-1)
        lines = low + (high - low) * np.vstack([rows, rows[..., ::-1]])
        gap = np.full((1, 2), np.nan)
        grid = np.vstack([part for line in lines for part in (warp(line), gap)])
        marks: list[Mark] = [Path(grid, role=Role.FAINT), Scatter(warp(self.X))]
        if len(self.classes) == 2:
            *w, b = self._output_plane()
            marks.append(Level(Linear.single(np.array(w), b)))
        return Chart("The warped grid: h₂ against h₁", tuple(marks))
