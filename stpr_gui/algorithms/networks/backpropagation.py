"""A multilayer perceptron's loss and its gradient, by backpropagation (Rumelhart, Hinton and Williams, 1986).

Each hidden layer computes h ← g(Wh + b). The last gives scores, whose softmax is P(k | x).

    minimise  −(1/n) Σᵢ log P(yᵢ | xᵢ) + λ‖W‖²/2

Points are columns, so that every layer is one matrix product.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.numbers import Array, softmax

Layer = tuple[Array, Array]  #: W and b


class Activation(NamedTuple):
    g: Callable[[Array], Array]
    slope: Callable[[Array], Array]  #: g′, from the value of g


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda h: 1 - h * h),
    "relu": Activation(lambda a: np.maximum(a, 0), lambda h: h > 0),
    "logistic": Activation(lambda a: 0.5 + 0.5 * np.tanh(0.5 * a), lambda h: h * (1 - h)),
}


def forward(layers: Sequence[Layer], X: Array, activation: Activation) -> list[Array]:
    """The input, each hidden layer's values, and the scores."""
    values = [X]
    for W, b in layers[:-1]:
        values.append(activation.g(W @ values[-1] + b))
    W, b = layers[-1]
    return [*values, W @ values[-1] + b]


def backpropagate(
    layers: Sequence[Layer], X: Array, T: Array, activation: Activation, slopes: Sequence[Layer]
) -> float:
    """The mean of −log P(y | x), for the classes' indicators T. Its gradient is written into `slopes`."""
    *values, scores = forward(layers, X, activation)
    P, log_totals = softmax(scores)
    delta = (P - T) / X.shape[1]
    for depth in reversed(range(len(layers))):
        dW, db = slopes[depth]
        np.matmul(delta, values[depth].T, out=dW)
        np.sum(delta, axis=1, keepdims=True, out=db)
        if depth:
            delta = (layers[depth][0].T @ delta) * activation.slope(values[depth])
    return float(np.vdot(T, log_totals - scores)) / X.shape[1]


def adam(
    weights: Array, objective: Callable[[Array], tuple[float, Array]], rate: float
) -> Iterator[tuple[Array, float]]:
    """Gradient descent in which each weight's step is scaled by its own recent gradients (Kingma and Ba, 2015)."""
    mean = square = np.zeros_like(weights)
    for epoch in range(1, 10**9):
        loss, gradient = objective(weights)
        yield weights, loss
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.99 * square + 0.01 * gradient**2
        size = rate * (1 - 0.99**epoch) ** 0.5 / (1 - 0.9**epoch)
        weights = weights - size * mean / (np.sqrt(square) + 1e-8)  # ← the step


def layers_of(weights: Array, sizes: Sequence[int]) -> list[Layer]:
    """Views of one long vector, or of each of several."""
    layers, start, each = [], 0, weights.shape[:-1]
    for inputs, units in pairwise(sizes):
        middle, end = start + units * inputs, start + units * (inputs + 1)
        layers.append((weights[..., start:middle].reshape(*each, units, inputs), weights[..., middle:end, None]))
        start = end
    return layers
