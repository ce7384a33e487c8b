"""The neural network as a learner. The algorithm is in `backpropagation.py`."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from ..core.data import CannotFit, Data
from ..core.learner import Learner, Step
from ..core.numbers import Array, count, number, round_number
from ..core.parameters import Choice, Integer, Real, Seed
from ..core.scaling import Scaling
from .backpropagation import adam, backpropagate, layers_of
from .network import Design, Network

#: The points go through the network so many at a time, which keeps its values in the processor's cache.
BLOCK = 4_096
#: So many numbers are kept for the curves of the errors, from at most so many epochs.
MAX_HISTORY, MAX_MOMENTS = 5_000_000, 40
#: The errors change fastest at first, so each of these epochs is kept too.
FIRST_MOMENTS = 10
#: The multiplications of a whole run, which then takes about a minute.
MAX_WORK = 5e11
#: A run ends at once if its loss has grown so many times.
BLOW_UP = 1e6
#: Among more features than this, some may be pixels.
MAX_MEASUREMENTS = 16


class NeuralNetwork(Learner):
    """Minimise −Σ log P(yᵢ | xᵢ)/n + λ‖W‖²/2 by backpropagation (Rumelhart, Hinton and Williams, 1986)."""

    id, title, family = "neural-network", "Neural network", "Networks and trees"
    short_title = "Network"
    gives_probabilities = True
    has_diagram = True
    summary = "Layers of simple units, each a smoothed line. Every epoch moves all their weights down the gradient."
    formula = r"\min\ -\frac{1}{n} \sum_i \log P(y_i \mid x_i) + \frac{\lambda}{2} \|W\|^2"
    algorithm = staticmethod(adam)
    default_max_steps = 100_000

    hidden = Integer(
        "Units",
        None,
        "In each hidden layer. Automatic: 8, or up to 32 for many features.",
        limits=(1, 256),
        slider=(1, 32),
        auto=lambda network, data: min(max(data.X.shape[1], 8), 32),
    )
    decay = Real(
        "Decay λ",
        None,
        "Keeps the weights small, and the boundary smooth. Automatic: more for more features, which overfit sooner.",
        limits=(0, 1e3),
        slider=(1e-5, 1),
        log=True,
        auto=lambda network, data: round_number(np.clip(5e-5 * data.X.shape[1], 1e-4, 0.01)),
    )
    layers = Integer("Layers", 1, "The number of hidden layers.", limits=(1, 3))
    activation = Choice(
        "Activation",
        {"tanh": "tanh", "relu": "ReLU", "logistic": "Logistic"},
        "What each unit does to its sum.",
        phrases={"relu": "ReLU"},
    )
    epochs = Integer(
        "Epochs", 200, "Each is one step for all the points.", limits=(1, 100_000), slider=(10, 3000), log=True
    )
    rate = Real(
        "Rate η",
        None,
        "About how far a weight moves in one epoch. Automatic: less for wider and deeper networks.",
        limits=(1e-9, 1e9),
        slider=(0.03, 1000),
        log=True,
        relative=True,
        auto=lambda network, data: 0.05 if max(network.hidden * network.layers, data.X.shape[1]) <= 16 else 0.02,
        advanced=True,
    )
    seed = Seed("Random start", "Another number gives other starting weights.")

    curves = ("loss",)

    def quick_ranges(self, data: Data) -> dict[str, tuple[float, float]]:
        return {"epochs": (1, max(round_number(1e8 / len(data.X)), 200))}

    def run(self, data: Data) -> Iterator[Step]:
        sizes = (data.X.shape[1], *[self.hidden] * self.layers, len(data.classes))
        design = Design(sizes, self.activation, _input_scaling(data))
        start = self._start(sizes)
        most = int(MAX_WORK / len(start) / len(data.X))
        if self.epochs > most:
            raise CannotFit(f"On these data, a network of {len(start):,} weights takes at most {count(most, 'epoch')}.")
        moments = np.clip(MAX_HISTORY // len(start), 1, MAX_MOMENTS)
        stride = math.ceil(self.epochs / moments)
        history: tuple[tuple[int, Array], ...] = ()
        run = adam(start, self._objective(data, design, len(start)), self.rate)
        for epoch, (weights, loss) in enumerate(run):
            if epoch == 0:
                first_loss = loss
            if epoch % stride == 0 or epoch < FIRST_MOMENTS or epoch == self.epochs:
                history = (*history, (epoch, weights))
            model = Network(data, design, weights, loss, self.decay, history)
            is_last = epoch == self.epochs or loss > BLOW_UP * first_loss
            if is_last:
                _conclude(model, epoch, first_loss)
            sentence = f"After epoch {epoch:,}" if epoch else "With random weights"
            yield Step(model, f"{sentence}, the loss is {number(loss, 4)}.", (loss,))
            if is_last:
                return

    def _start(self, sizes: tuple[int, ...]) -> Array:
        """Each unit's sum starts with a variance near 1. Single precision is ample, and twice as quick."""
        size = sum(units * (inputs + 1) for inputs, units in pairwise(sizes))
        weights = np.random.default_rng(self.seed).standard_normal(size, np.float32)
        for W, b in layers_of(weights, sizes):
            W /= W.shape[1] ** 0.5
            b /= 2
        return weights

    def _objective(self, data: Data, design: Design, size: int) -> Callable[[Array], tuple[float, Array]]:
        X = design.scaling(data.X).astype(np.float32)
        T = np.eye(len(data.classes), dtype=np.float32)[data.y]
        blocks = [(X[i : i + BLOCK].T.copy(), T[i : i + BLOCK].T.copy()) for i in range(0, len(X), BLOCK)]
        present, slope, decay = np.zeros((3, size), dtype=np.float32)
        layers, slopes = layers_of(present, design.sizes), layers_of(slope, design.sizes)
        for W, _ in layers_of(decay, design.sizes):
            W[:] = self.decay

        def objective(weights: Array) -> tuple[float, Array]:
            present[:] = weights
            gradient = decay * weights
            loss = float(gradient @ weights) / 2
            for inputs, targets in blocks:
                share = inputs.shape[1] / len(X)
                loss += share * backpropagate(layers, inputs, targets, design.activation, slopes)
                gradient += share * slope
            return loss, gradient

        return objective


def _conclude(model: Network, epochs: int, first_loss: float) -> None:
    model.status = "limit"
    model.message = f"Stopped after the {count(epochs, 'epoch')} asked for."
    if model.loss > first_loss:
        rise = f"from {number(first_loss)} to {number(model.loss)}"
        model.ends_as_planned = False
        model.message = f"The run diverged: the loss rose {rise}. Lower the rate."


def _input_scaling(data: Data) -> Scaling:
    """Standardises; but a feature that hardly varies, such as a pixel at the edge, is not blown up."""
    scaling = Scaling.robust(data.X)
    if data.X.shape[1] <= MAX_MEASUREMENTS:
        return scaling
    return Scaling(scaling.centre, np.maximum(scaling.spread, scaling.middling_spread))
