"""Every learner, in the order of the window's list."""

from typing import Any

from .anderson.anderson import Anderson
from .core.learner import Learner
from .core.parameters import BadSetting
from .gaussians.bayes import GaussianClassifier
from .gaussians.em import EM
from .gaussians.minimax import Minimax
from .linear.fisher import Fisher
from .linear.kozinec import Kozinec
from .linear.least_squares import PolynomialClassifier
from .linear.perceptron import Perceptron
from .mappings.kernel_pca import KernelPCA
from .svm.svm import SVM
from .tables.independent import IndependentEM

LEARNERS: dict[str, type[Learner]] = {
    learner.id: learner
    for learner in (
        SVM,
        Perceptron,
        Kozinec,
        Fisher,
        Anderson,
        PolynomialClassifier,
        GaussianClassifier,
        Minimax,
        EM,
        IndependentEM,
        KernelPCA,
    )
}


def make_learner(id: str, /, **settings: Any) -> Learner:
    """A learner, by the same id and keys as on the command line."""
    if id not in LEARNERS:
        raise BadSetting(f"There is no learner “{id}”; the learners are: {', '.join(LEARNERS)}.")
    return LEARNERS[id](**settings)
