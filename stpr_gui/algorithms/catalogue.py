"""Every learner, in the order of the window's list."""

from typing import Any

from .anderson.anderson import Anderson
from .core.learner import Learner
from .core.parameters import BadSetting
from .decisions.tasks import Decision
from .ensembles.adaboost import AdaBoost
from .gaussians.bayes import GaussianClassifier
from .gaussians.em import EM
from .gaussians.kmeans import KMeans
from .gaussians.minimax import Minimax
from .linear.fisher import Fisher
from .linear.kozinec import Kozinec
from .linear.least_squares import PolynomialClassifier
from .linear.logistic import Logistic
from .linear.perceptron import Perceptron
from .local.histogram import Histogram
from .local.knn import KNN
from .local.parzen import Parzen
from .machines.kernel_fisher import KernelFisher
from .machines.kernel_perceptron import KernelPerceptron
from .mappings.kernel_pca import KernelPCA
from .mappings.pca import PCA
from .networks.neural_network import NeuralNetwork
from .svm.svm import SVM
from .tables.independent import IndependentEM
from .trees.decision_tree import DecisionTree
from .trees.random_forest import RandomForest

BUILT_IN: dict[str, type[Learner]] = {
    learner.id: learner
    for family in (
        (SVM, KernelPerceptron, KernelFisher),
        (Perceptron, Kozinec, Fisher, Logistic),
        (Anderson,),
        (PolynomialClassifier, AdaBoost),
        (NeuralNetwork, DecisionTree, RandomForest),
        (GaussianClassifier, Decision, Minimax, EM),
        (KNN, Parzen, Histogram),
        (KMeans, IndependentEM, PCA, KernelPCA),
    )
    for learner in family
}
#: Plug-ins join these, and take the id of a built-in learner if their file has its name.
LEARNERS = dict(BUILT_IN)


def make_learner(id: str, /, **settings: Any) -> Learner:
    """A learner, by the same id and keys as on the command line."""
    if id not in LEARNERS:
        raise BadSetting(f"There is no learner “{id}”; the learners are: {', '.join(LEARNERS)}.")
    return LEARNERS[id](**settings)
