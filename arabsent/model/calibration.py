"""Making scores into probabilities that mean what they say."""

import numpy as np
from scipy.optimize import minimize

from arabsent.model.solver import softmax

# How firmly a few held-out texts are kept from moving the slope and the shifts.
_SLOPE_PRIOR = 4.0
_SHIFT_PRIOR = 2.0


def calibrate(
    scores: np.ndarray, targets: np.ndarray, weights: np.ndarray, expected_shift: np.ndarray
) -> tuple[float, np.ndarray]:
    """Find the slope and the shift for each class that make held-out scores log-probabilities.

    `scores` and `targets` are (class, text). `expected_shift` undoes the classes' training weights.
    """

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        log_slope, shift = parameters[0], parameters[1:]
        sloped = np.exp(log_slope) * scores
        probabilities = softmax(sloped + (expected_shift + shift)[:, None])
        errors = (probabilities - targets) * weights
        value = -(targets * np.log(probabilities + 1e-300) * weights).sum()
        penalty = _SLOPE_PRIOR * log_slope**2 + _SHIFT_PRIOR * shift @ shift
        gradient = np.r_[
            (errors * sloped).sum() + _SLOPE_PRIOR * log_slope,
            errors.sum(axis=1) + _SHIFT_PRIOR * shift,
        ]
        return value + penalty / 2, gradient

    scores = scores.astype(np.float64)
    bounds = [(-2.0, 2.0)] + [(-np.inf, np.inf)] * len(scores)
    best = minimize(loss, np.zeros(1 + len(scores)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return float(np.exp(best[0])), expected_shift + best[1:]
