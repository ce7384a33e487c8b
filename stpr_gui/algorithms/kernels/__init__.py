"""Kernels, for the SVM and kernel PCA alike."""

from ..core.parameters import Part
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


def kernel_choice(help: str = "The dot product, which decides what shapes the boundary can take.") -> Part[Kernel]:
    """The declaration of `kernel`."""
    return Part("Kernel", KERNELS, "rbf", help)
