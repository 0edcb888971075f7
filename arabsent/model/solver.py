"""Logistic regression on very many sparse features and a few dense ones, for many folds at once.

The sparse features enter only through their kernel, so the unknowns are one number for each text
and class. All folds take their steps together, as extra columns of the same arrays.
Arrays are laid out as (class, fold, text).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

# Roughly the loss's curvature in the directions that the sparse features leave unexplained.
_CURVATURE = 0.02
_MOST_GUESSES, _CLOSE_ENOUGH = 20, 0.1
_OUT_OF_REACH = np.float32(30)
_TINY = np.float32(1e-20)


class Solution(NamedTuple):
    """A fitted model for each fold."""

    scores: np.ndarray  # Of every text, including those that the fold gave no weight.
    duals: np.ndarray  # The sparse weights are the texts' features times these.
    dense_weights: np.ndarray  # (class, fold, feature)


def softmax(scores: np.ndarray) -> np.ndarray:
    """Along the first axis."""
    exponentials = np.exp(scores - scores.max(axis=0))
    return exponentials / exponentials.sum(axis=0)


class Link(NamedTuple):
    """How scores become probabilities. With `several` labels a text, each is judged on its own."""

    several: bool = False

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """The classes run along the first axis."""
        return expit(scores) if self.several else softmax(scores)

    def losses(self, probabilities: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Each text's log loss."""
        logs = targets * np.log(probabilities + _TINY)
        if self.several:
            logs += (1 - targets) * np.log(1 - probabilities + _TINY)
        return -logs.sum(axis=0)


ONE_LABEL = Link()


def solve(
    kernel: Callable[[np.ndarray], np.ndarray],
    dense: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    iterations: int,
    partial: bool = False,
    absent: np.ndarray | None = None,
    link: Link = ONE_LABEL,
    start: np.ndarray | None = None,
) -> Solution:
    """Minimise the weighted log loss plus half the squared weights, by conjugate gradients.

    `targets` is (class, text): probabilities or, if `partial`, ones for the classes that the
    text may have. `weights` is (fold, text), and `dense` is (text, feature). `absent`
    marks, like `targets`, the classes that a text's labeller could not choose. `start` holds
    scores, shaped like `targets`, to which the model's are added.
    """
    targets = targets[:, None, :]
    scores = np.zeros((len(targets), *weights.shape), dtype=np.float32)
    if absent is not None:
        scores -= _OUT_OF_REACH * absent[:, None, :]
    if start is not None:
        scores += start[:, None, :]
    duals = np.zeros_like(scores)
    dense_weights = np.zeros((*scores.shape[:2], dense.shape[1]), dtype=np.float32)
    curvature = np.eye(dense.shape[1]) + _CURVATURE * (dense.T * weights.mean(axis=0)) @ dense
    preconditioner = np.linalg.inv(curvature).astype(np.float32)

    step = kernel_step = dense_step = np.zeros(1, dtype=np.float32)
    last_kernel_slope = last_dense_descent = np.zeros(1, dtype=np.float32)
    last_size = np.full(1, np.inf, dtype=np.float32)
    for _ in range(iterations):
        probabilities = link.probabilities(scores)
        due = targets * (probabilities + _TINY) if partial else targets
        due = due / due.sum(axis=0) if partial else due
        errors = (probabilities - due) * weights
        slope, dense_slope = duals + errors, dense_weights + _times(errors, dense)
        kernel_slope, dense_descent = kernel(slope), dense_slope @ preconditioner

        size = _dot(slope, kernel_slope) + _dot(dense_slope, dense_descent)
        overlap = _dot(slope, last_kernel_slope) + _dot(dense_slope, last_dense_descent)
        momentum = np.maximum(0, (size - overlap) / last_size)  # Polak and Ribière's rule.
        step, kernel_step = momentum * step - slope, momentum * kernel_step - kernel_slope
        dense_step = momentum * dense_step - dense_descent
        last_kernel_slope, last_dense_descent = kernel_slope, dense_descent
        last_size = np.maximum(size, _TINY)

        change = kernel_step + _times(dense_step, dense.T)
        penalty_slope = _dot(duals, kernel_step) + _dot(dense_weights, dense_step)
        penalty_curve = _dot(step, kernel_step) + _dot(dense_step, dense_step)
        length = _line_search(scores, change, due, weights, penalty_slope, penalty_curve, link)
        scores += length * change
        duals += length * step
        dense_weights += length * dense_step
    return Solution(scores, duals, dense_weights)


def _line_search(
    scores: np.ndarray,
    change: np.ndarray,
    due: np.ndarray,
    weights: np.ndarray,
    penalty_slope: np.ndarray,
    penalty_curve: np.ndarray,
    link: Link,
) -> np.ndarray:
    """How far each fold should go: Newton's method, kept inside what is known of the minimum."""
    length = low = np.zeros_like(penalty_slope)
    high = np.full_like(length, np.inf)
    due_change = (due * change).sum(axis=0)
    # With many classes the loss is nearly flat at first, so a first guess can be far too long.
    for _ in range(_MOST_GUESSES):
        weighted = link.probabilities(scores + length * change) * change
        mean = weighted.sum(axis=0)
        squared_mean = (weighted * weighted).sum(axis=0) if link.several else mean * mean
        variance = np.maximum((weighted * change).sum(axis=0) - squared_mean, 0)
        slope = _dot((mean - due_change)[None], weights) + penalty_slope + length * penalty_curve
        curve = _dot(variance[None], weights) + np.maximum(penalty_curve, _TINY)
        low, high = np.where(slope < 0, length, low), np.where(slope < 0, high, length)
        guess = length - slope / curve
        # A guess near the far end of the range would only lead back here.
        is_sound = (low <= guess) & (guess <= high) & (abs(guess - length) <= 0.75 * (high - low))
        last, length = length, np.where(is_sound, guess, (low + high) / 2)
        if (abs(length - last) <= _CLOSE_ENOUGH * abs(length)).all():
            break
    return length


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """An inner product for each fold, shaped to multiply the folds' arrays."""
    return np.einsum("kfn,kfn->f", first, np.broadcast_to(second, first.shape))[None, :, None]


def _times(stack: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return (stack.reshape(-1, stack.shape[2]) @ matrix).reshape(*stack.shape[:2], -1)
