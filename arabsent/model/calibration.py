"""Making scores into probabilities that mean what they say, and probabilities into labels."""

import numpy as np
from scipy.optimize import minimize

from arabsent.model.solver import Link

# How firmly a few held-out texts are kept from moving the slope, each opinion and the shifts.
_SLOPE_PRIOR = 4.0
_OPINION_PRIOR = 15.0
_SHIFT_PRIOR = 2.0
_POWERS = np.arange(0, 1.3, 0.1)
_SHARPNESS = 4  # A smooth stand-in for taking the largest.
_PRIOR_TEXTS = 2


def calibrate(
    scores: np.ndarray,
    expected: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    expected_shift: np.ndarray,
    link: Link,
) -> tuple[np.ndarray, np.ndarray]:
    """Find each opinion's strength and each class's shift that best predict held-out texts.

    `scores` is (opinion, class, text), and `targets` (class, text). The strengths stay near a
    multiple of `expected`. `expected_shift` undoes the classes' training weights.
    """
    count, flat = len(scores), scores.reshape(len(scores), -1)
    priors = np.r_[_SLOPE_PRIOR, [_OPINION_PRIOR] * count, [_SHIFT_PRIOR] * len(targets)]
    # In these units the loss curves about alike in every direction, so the search is short.
    curvature = np.r_[
        weights.sum() / 4,
        (scores.var(axis=1) if len(weights) else np.zeros((count, 0))) @ weights / 4,
        targets @ weights / 2,
    ]
    units = (curvature + priors) ** -0.5

    def unpack(parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        strengths = np.exp(parameters[0]) * (expected + parameters[1 : 1 + count])
        return strengths, expected_shift + parameters[1 + count :]

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        parameters = steps * units
        strengths, shift = unpack(parameters)
        blended = (strengths.astype(np.float32) @ flat).reshape(targets.shape) + shift[:, None]
        probabilities = link.probabilities(blended)
        errors = (probabilities - targets) * weights
        slopes = flat @ errors.astype(np.float32).ravel()
        gradient = np.r_[slopes @ strengths, slopes * np.exp(parameters[0]), errors.sum(axis=1)]
        value = link.losses(probabilities, targets) @ weights + priors @ parameters**2 / 2
        return value, (gradient + priors * parameters) * units

    bounds = [(-2 / units[0], 2 / units[0])] + [(-np.inf, np.inf)] * (len(units) - 1)
    options = {"ftol": 1e-6, "maxiter": 60}
    best = minimize(loss, 0 * units, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return unpack(best.x * units)


def balanced_favour(probabilities: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """What to multiply each class's probability by, so that the labels suit macro-F1.

    It lies between two guesses from held-out probabilities (class, text): the power of the class
    sizes with the best expected score, and the favour that gives each class as often as it occurs.
    Expected scores are far steadier than real ones on a few texts.
    """
    powers = sorted(_POWERS, key=lambda power: abs(power - 0.5))  # A tie goes to the square root.
    best = max((sizes**-power for power in powers), key=lambda f: _expected_f1(probabilities, f))
    due = sizes / sizes.sum() * probabilities.shape[1] + _PRIOR_TEXTS
    sharpened, change = (probabilities * best[:, None]) ** _SHARPNESS, np.ones(len(sizes))
    for _ in range(30):
        lift = change**_SHARPNESS
        given = lift * (sharpened @ (1 / (lift @ sharpened)))
        change *= (due / (given + _PRIOR_TEXTS * change)) ** (0.7 / _SHARPNESS)
    return best * np.sqrt(change)


def balanced_odds(probabilities: np.ndarray) -> np.ndarray:
    """For labels that are judged one by one: the favour of each that suits its expected F1.

    The best threshold is half of the best F1 (Lipton et al., 2014).
    """
    ordered = -np.sort(-probabilities, axis=1)
    answered = np.arange(1, ordered.shape[1] + 1)
    f1 = 2 * ordered.cumsum(axis=1) / (answered + ordered.sum(axis=1, keepdims=True))
    # With few texts to go by, the threshold stays near one half.
    trust = len(answered) / (len(answered) + 20)
    return 2 / (trust * f1.max(axis=1, initial=0.1) + 1 - trust) - 1


def _expected_f1(probabilities: np.ndarray, favour: np.ndarray) -> float:
    chosen = (probabilities * favour[:, None]).argmax(axis=0)
    right = np.bincount(chosen, probabilities[chosen, np.arange(len(chosen))], len(favour))
    given = np.bincount(chosen, minlength=len(favour))
    return float((right / (given + probabilities.sum(axis=1) + 1e-9)).sum())
