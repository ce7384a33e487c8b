"""What a method charges a point for its margin m = y f(x), in place of the 0–1 loss that it is judged by."""

from collections.abc import Callable

import numpy as np

from .numbers import Array

LOSSES: dict[str, Callable[[Array], Array]] = {
    "hinge": lambda m: np.maximum(1 - m, 0),
    "logistic": lambda m: np.maximum(-m, 0) + np.log1p(np.exp(-np.abs(m))),
    "exponential": lambda m: np.exp(np.minimum(-m / 2, 50)),  # AdaBoost's votes are twice those of many books
    "squared": lambda m: (1 - m) ** 2,
    "Perceptron": lambda m: np.maximum(-m, 0),
}
