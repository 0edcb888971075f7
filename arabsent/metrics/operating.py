"""What each threshold on a probability would catch, and what it would cost."""

from typing import NamedTuple, Self

import numpy as np

_Z_95 = 1.96


class OperatingPoint(NamedTuple):
    """The counts at one threshold.

    Attributes
    ----------
    threshold : float
    right, flagged : int
        The rows that were flagged rightly, and all that were flagged.
    wanted, rows : int
        The rows that should be flagged, and all rows.
    """

    threshold: float
    right: int
    flagged: int
    wanted: int
    rows: int

    @classmethod
    def of(cls, wanted: np.ndarray, flagged: np.ndarray, threshold: float = np.nan) -> Self:
        """Count two masks."""
        right = int((wanted & flagged).sum())
        return cls(threshold, right, int(flagged.sum()), int(wanted.sum()), len(wanted))

    @property
    def precision(self) -> float:
        """The share of the flagged rows that deserve it."""
        return self.right / max(self.flagged, 1)

    @property
    def recall(self) -> float:
        """The share of the wanted rows that are flagged."""
        return self.right / max(self.wanted, 1)

    def interval(self, measure: str) -> tuple[float, float]:
        """The 95% interval of `"precision"` or `"recall"`."""
        low, high = wilson(self.right, self.flagged if measure == "precision" else self.wanted)
        return float(low), float(high)


def wilson(right: np.ndarray | int, total: np.ndarray | int, z: float = _Z_95) -> np.ndarray:
    """The ends of Wilson's interval for a share."""
    middle = (right + z**2 / 2) / (total + z**2 + 1e-12)
    spread = z * np.sqrt(right * (total - right) / np.maximum(total, 1) + z**2 / 4)
    spread = spread / (total + z**2 + 1e-12)
    return np.array([middle - spread, middle + spread])


def find_threshold(
    wanted: np.ndarray, scores: np.ndarray, measure: str, target: float, margin: float
) -> OperatingPoint | None:
    """The threshold that reaches a precision or a recall at the least cost to the other, if any.

    The best of many thresholds looks better on these rows than it will on new ones, so it has to
    clear the target by `margin` standard errors.
    """
    order = np.argsort(-scores, kind="stable")
    ordered = scores[order]
    flagged = np.flatnonzero(np.diff(ordered, append=-1)) + 1  # Equal scores go together.
    right = np.cumsum(wanted[order])[flagged - 1]
    total = flagged if measure == "precision" else right[-1]
    reaching = np.flatnonzero(wilson(right, total, margin)[0] >= target - 1e-9)
    if not len(reaching):
        return None
    if measure == "precision":  # The most that can be caught, with no needless flag.
        best = reaching[right[reaching].argmax()]
    else:
        best = reaching[(right / flagged)[reaching].argmax()]
    threshold = float(np.append(ordered, 0)[flagged[best] - 1 : flagged[best] + 1].mean())
    return OperatingPoint.of(wanted, scores >= threshold, threshold)
