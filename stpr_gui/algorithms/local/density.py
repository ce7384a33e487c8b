"""What the local estimates share: with one class they are densities, and with more, classifiers."""

from ..core.data import Data
from ..core.model import ProbabilisticModel


class LocalDensity(ProbabilisticModel):
    def __init__(self, data: Data) -> None:
        super().__init__(data)
        self.is_classifier = len(data.classes) > 1
