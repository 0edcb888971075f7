"""Whether a model's confidence can be taken at its word."""

import numpy as np
from numpy.typing import ArrayLike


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
