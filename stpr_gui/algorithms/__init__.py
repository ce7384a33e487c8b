"""Every method, free of the window. See docs/python.md."""

from .anderson.anderson import Anderson
from .catalogue import BUILT_IN, LEARNERS, make_learner
from .core import marks
from .core.data import CannotFit, CountTable, Data, Gaussian
from .core.functions import Function
from .core.learner import Learner, NoSolution, Step, step_limit
from .core.model import Model
from .core.parameters import BadSetting, Choice, Integer, Real, Seed
from .decisions.risk import WithCosts
from .decisions.tasks import Decision
from .ensembles.adaboost import AdaBoost
from .gaussians.bayes import GaussianClassifier
from .gaussians.em import EM
from .gaussians.kmeans import KMeans
from .gaussians.minimax import Minimax
from .kernels import (
    KERNELS,
    FourierKernel,
    Kernel,
    LinearKernel,
    PolynomialKernel,
    QuadraticKernel,
    RBFKernel,
    SigmoidKernel,
    SplineKernel,
)
from .linear.fisher import Fisher
from .linear.kozinec import Kozinec
from .linear.least_squares import PolynomialClassifier
from .linear.logistic import Logistic
from .linear.perceptron import Perceptron
from .linear.rule import LinearLearner, LinearRule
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
