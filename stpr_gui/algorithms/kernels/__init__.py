"""Kernels, for the SVM and kernel PCA alike."""

from .bounded import FourierKernel, SplineKernel
from .kernel import Kernel
from .polynomial import LinearKernel, PolynomialKernel, QuadraticKernel
from .rbf import RBFKernel
from .sigmoid import SigmoidKernel

KERNELS: dict[str, type[Kernel]] = {
    kernel.id: kernel
    for kernel in (
        LinearKernel,
        QuadraticKernel,
        PolynomialKernel,
        RBFKernel,
        SigmoidKernel,
        SplineKernel,
        FourierKernel,
    )
}
