"""From any classifier's probabilities to its labels, without asking it twice."""

from typing import Any

import numpy as np


def last_step(model: Any) -> Any:
    """The estimator that has the last word: inside Pipelines, and as a search chose it."""
    while hasattr(model, "steps") or hasattr(model, "best_estimator_"):
        model = model.steps[-1][1] if hasattr(model, "steps") else model.best_estimator_
    return model


def choose(model: Any, rows: Any, probabilities: np.ndarray) -> np.ndarray:
    """The place among its classes of each label that `model.predict(rows)` would give."""
    last = last_step(model)
    if hasattr(last, "choose"):
        return last.choose(probabilities)
    if hasattr(last, "response_method"):  # scikit-learn's own classifiers with a threshold.
        return np.searchsorted(model.classes_, model.predict(rows))
    return probabilities.argmax(axis=1)
