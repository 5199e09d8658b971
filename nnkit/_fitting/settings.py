"""The settings of a training run, checked. NetworkClassifier describes them."""

from dataclasses import dataclass
from typing import Any

from .._support import checks
from ..optimizers import OPTIMIZERS, SGD


@dataclass
class Settings:
    optimizer: Any  # a name is replaced by its class
    learning_rate: float
    batch_size: int | None
    epochs: int
    l1: float
    l2: float
    group_lasso: float
    tol: float | None
    patience: int
    validation_fraction: float
    measure_every: int
    initial_scale: float

    def __post_init__(self) -> None:
        if not isinstance(self.optimizer, type):
            if hasattr(self.optimizer, "step"):
                raise ValueError("optimizer needs the class itself: Mine, not Mine(W, eta).")
            checks.one_of("optimizer", self.optimizer, OPTIMIZERS)
            self.optimizer = OPTIMIZERS[self.optimizer]
        if (
            hasattr(self.optimizer, "update")
            and getattr(self.optimizer, "step", SGD.step) is SGD.step
        ):
            raise ValueError("An optimizer's method must be called step, not update.")
        checks.number("learning_rate", self.learning_rate)
        if self.batch_size is not None:
            checks.whole("batch_size (None means the full batch)", self.batch_size)
        for name in ("epochs", "patience", "measure_every"):
            checks.whole(name, getattr(self, name))
        for name in ("l1", "l2", "group_lasso", "initial_scale"):
            checks.number(name, getattr(self, name), zero=True)
        if self.tol is not None:
            checks.number("tol", self.tol, zero=True)
        checks.number("validation_fraction", self.validation_fraction, zero=True, below=1)
        if self.tol is not None or self.validation_fraction:
            self.measure_every = 1  # or the best epoch could be missed, and patience would stretch
