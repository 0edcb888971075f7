"""How long a fine-tuning run lasts, how fast it learns and when it is validated."""

import math
import numbers
from dataclasses import dataclass

from sklearn.utils import check_scalar

WARMUP_SHARE = 0.1


@dataclass(frozen=True)
class Schedule:
    """The settings of one run over `rows` training rows."""

    rows: int
    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    validate_every: int
    patience: int
    seed: int

    def __post_init__(self) -> None:
        for name in ("epochs", "batch_size", "validate_every", "patience"):
            check_scalar(getattr(self, name), name, numbers.Integral, min_val=1)
        for name in ("learning_rate", "weight_decay"):
            check_scalar(getattr(self, name), name, numbers.Real, min_val=0)

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(self.rows / self.batch_size)

    @property
    def steps(self) -> int:
        return self.epochs * self.steps_per_epoch

    @property
    def warmup_steps(self) -> int:
        return math.ceil(WARMUP_SHARE * self.steps)

    def rate(self, step: int) -> float:
        """The learning rate of a step, counted from 1: a linear rise, then a linear fall."""
        falling = (self.steps + 1 - step) / (self.steps + 1 - self.warmup_steps)
        return self.learning_rate * min(step / self.warmup_steps, falling)

    def validates(self, step: int) -> bool:
        """Every `validate_every` steps, or every epoch if that is sooner, and at the end."""
        return step % min(self.validate_every, self.steps_per_epoch) == 0 or step == self.steps
