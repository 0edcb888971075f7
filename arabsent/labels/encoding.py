"""Checking the labels and weights that a classifier is given."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from arabsent.errors import ArabsentError
from arabsent.inputs import is_missing
from arabsent.limits import MAX_CLASSES


def encode_labels(y: Iterable[Any]) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each label's place among them."""
    if y is None or isinstance(y, str):
        raise ArabsentError("Training requires y to be passed: one label for each text.")
    labels = column_or_1d(np.asarray(y if hasattr(y, "shape") else list(y), object), warn=True)
    distinct = set(labels.tolist())
    if any(map(is_missing, distinct)):
        row = next(row for row, label in enumerate(labels) if is_missing(label))
        raise ArabsentError(f"Text {row + 1:,} has no label. Drop such rows, or label them.")
    if len({isinstance(label, str) for label in distinct}) > 1:
        raise ArabsentError("The labels mix strings and numbers. Make them all one or the other.")
    classes = label_array(sorted(distinct))
    check_class_count(classes)
    check_classification_targets(classes[:20])
    places = {label: place for place, label in enumerate(classes.tolist())}
    return classes, np.array([places[label] for label in labels])


def label_array(labels: list[Any]) -> np.ndarray:
    """Strings stay objects, so that a million predictions share a few strings."""
    if any(isinstance(label, str) for label in labels):
        return np.array([str(label) for label in labels], dtype=object)
    return np.array(labels)


def check_class_count(classes: np.ndarray) -> None:
    """Refuse fewer than two classes, or more than the limit."""
    if classes.ndim != 1 or len(classes) < 2:
        raise ArabsentError(
            f"Training needs at least two classes, not one class or none: {classes.tolist()}."
        )
    if len(classes) > MAX_CLASSES:
        raise ArabsentError(
            f"There are {len(classes):,} different labels; the limit is {MAX_CLASSES}. "
            "Were the texts given as the labels?"
        )


def checked_weights(sample_weight: Any, rows: int) -> np.ndarray:
    """A weight for each row, which is one unless it is given."""
    weights = np.ones(rows) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    if weights.shape != (rows,):
        raise ArabsentError(f"There are {rows:,} rows, but {weights.size:,} weights.")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ArabsentError("sample_weight must be finite, not negative, and not all zero.")
    return weights
