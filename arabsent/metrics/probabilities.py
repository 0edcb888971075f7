"""How well probabilities put a class above the rest (ROC), and how true they are (calibration)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_CURVE_POINTS = 120
_Z_95 = 1.96


class Area(NamedTuple):
    """An AUC, and each row's share in its sampling error (DeLong's placement values)."""

    value: float
    influence: np.ndarray


def area_under_roc(belongs: np.ndarray, scores: np.ndarray) -> Area:
    """The chance that a row of the class outscores a row outside it. A tie counts as half."""
    inside, outside = scores[belongs], scores[~belongs]
    beats, is_beaten = _share_below(inside, outside), 1 - _share_below(outside, inside)
    area = float(beats.mean())
    influence = np.empty(len(scores))
    influence[belongs] = (beats - area) / len(inside)
    influence[~belongs] = (is_beaten - area) / len(outside)
    return Area(area, influence)


def mean_area(areas: Sequence[Area]) -> tuple[float, tuple[float, float]]:
    """The mean of the classes' areas, and its 95% interval."""
    mean = float(np.mean([area.value for area in areas]))
    margin = _Z_95 * float(np.linalg.norm(sum(area.influence for area in areas))) / len(areas)
    return mean, (max(mean - margin, 0.0), min(mean + margin, 1.0))


def roc_curve(belongs: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Enough (false positive rate, true positive rate) points to draw the curve."""
    thresholds = np.unique(scores)[::-1]
    rates = [
        1 - np.searchsorted(np.sort(side), thresholds) / len(side)
        for side in (scores[~belongs], scores[belongs])
    ]
    points = np.vstack([[0, 0], np.column_stack(rates)])
    # Even steps along the curve keep its corner sharp however small the class is.
    kept = np.searchsorted(points.sum(axis=1), np.linspace(0, 2, _CURVE_POINTS))
    return points[np.unique(kept)]


def expected_calibration_error(confidence: ArrayLike, correct: ArrayLike, bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over bins of confidence of equal width.

    Parameters
    ----------
    confidence : array-like of shape (n_rows,)
        The probability that the model gave to each of its answers.
    correct : array-like of shape (n_rows,)
        Whether each answer was right.
    bins : int, default=10
    """
    stated = np.asarray(confidence, dtype=float)
    bin_of_row = np.minimum((stated * bins).astype(int), bins - 1)
    gaps = np.bincount(bin_of_row, weights=stated - np.asarray(correct, dtype=float))
    return float(np.abs(gaps).sum() / len(stated))


def _share_below(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    ordered = np.sort(others)
    below = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    return below / (2 * len(others))
