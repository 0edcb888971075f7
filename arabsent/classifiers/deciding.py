"""What any classifier reads, and how its probabilities become labels without asking it twice."""

from typing import Any

import numpy as np


def last_step(model: Any) -> Any:
    """The estimator that has the last word: inside Pipelines, and as a search chose it."""
    while hasattr(model, "steps") or hasattr(model, "best_estimator_"):
        model = model.steps[-1][1] if hasattr(model, "steps") else model.best_estimator_
    return model


def without_thresholds(model: Any) -> Any:
    """The classifier under any thresholds, which change its labels but not its probabilities."""
    while getattr(model, "is_firm", False):
        model = getattr(model, "estimator_", None)
    return model


def choose(model: Any, rows: Any, probabilities: np.ndarray) -> np.ndarray:
    """The place among its classes of each label that `model.predict(rows)` would give."""
    last = last_step(model)
    if hasattr(last, "choose"):
        return last.choose(probabilities)
    if hasattr(last, "response_method"):  # scikit-learn's own classifiers with a threshold.
        return np.searchsorted(model.classes_, model.predict(rows))
    return probabilities.argmax(axis=1)


def category_columns(model: Any) -> tuple[str, ...]:
    """The categorical columns that a model reads beside the text. Most read none."""
    first = model.steps[0][1] if hasattr(model, "steps") else model
    if hasattr(first, "estimator") and not hasattr(first, "columns"):  # As under a threshold.
        return category_columns(first.estimator)
    return tuple(first.columns) if getattr(first, "reads_categories", False) else ()
