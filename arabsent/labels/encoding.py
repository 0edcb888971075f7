"""Checking the labels and weights that a classifier is given."""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Any

import numpy as np

from arabsent.errors import ArabsentError, Setting, listed
from arabsent.inputs import is_missing
from arabsent.labels.spellings import label_key
from arabsent.limits import MAX_CLASSES

_COLLECTIONS = (list, tuple, Set, np.ndarray)


def encode_labels(y: Iterable[Any]) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each label's place among them."""
    # Here, because restoring a model needs this module and not scikit-learn.
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import column_or_1d

    if y is None or isinstance(y, str):
        raise ArabsentError("Training requires y to be passed: one label for each text.")
    labels = column_or_1d(np.asarray(y if hasattr(y, "shape") else list(y), object), warn=True)
    distinct = set(labels.tolist())
    if any(map(is_missing, distinct)):
        check_labelled(labels)
    if len({isinstance(label, str) for label in distinct}) > 1:
        raise ArabsentError("The labels mix strings and numbers. Make them all one or the other.")
    classes = label_array(sorted(distinct))
    check_class_count(classes)
    check_classification_targets(classes[:20])
    places = {label: place for place, label in enumerate(classes.tolist())}
    return classes, np.array([places[label] for label in labels])


def check_labelled(y: Any) -> None:
    """Refuse labels of which one is missing.

    The steps that make features ask too, because the scikit-learn classifier after them would learn
    a class "nan" from a list of strings with a gap.
    """
    for row, label in enumerate(y if hasattr(y, "__len__") else (), 1):
        if not isinstance(label, (str, *_COLLECTIONS)) and is_missing(label):
            wording = "Text {row:,} has no label. Drop such rows, or label them."
            raise ArabsentError(wording, "missing_label", row=row)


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


def encode_targets(y: Any) -> tuple[np.ndarray, np.ndarray, bool]:
    """The sorted classes, whether each text has each, and whether a text may have several."""
    y = list(y) if isinstance(y, Iterator) else y
    if isinstance(y, Iterable) and _is_several(y):
        return *_encode_sets(y), True
    classes, codes = encode_labels(y)
    return classes, codes[:, None] == np.arange(len(classes)), False


def _is_several(y: Any) -> bool:
    """Whether each text has a collection of labels. An array of one column is not that."""
    if len(getattr(y, "shape", ())) > 1:
        return y.shape[1] > 1
    return any(isinstance(labels, _COLLECTIONS) for labels in _rows(y))


def _encode_sets(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and (text, class): whether each text has each."""
    sets = _rows(y)
    for row, labels in enumerate(sets):
        if not isinstance(labels, _COLLECTIONS):
            raise ArabsentError(
                f"Text {row + 1:,} has {labels!r:.40} where others have a list of labels. "
                "Give each text a list, and an empty one if it has no label."
            )
    flat = [label for labels in sets for label in labels]
    if any(isinstance(label, _COLLECTIONS) or is_missing(label) for label in flat):
        raise ArabsentError("A text's list of labels holds a missing value, or another list.")
    if flat and set(flat) <= {0, 1} and len(set(map(len, sets))) == 1 and len(sets[0]) > 1:
        raise ArabsentError(
            "The labels are a matrix of zeros and ones. Give each text a list of its labels "
            "instead, as MultiLabelBinarizer's inverse_transform does."
        )
    classes, codes = encode_labels(flat)
    has = np.zeros((len(sets), len(classes)), dtype=bool)
    has[np.repeat(np.arange(len(sets)), list(map(len, sets))), codes] = True
    return classes, has


def _rows(y: Any) -> list[Any]:
    return np.asarray(y).tolist() if hasattr(y, "shape") else list(y)


def ratings_of(classes: Iterable[Any], order: Sequence[Any] | None = None) -> np.ndarray | None:
    """Each class's place in `order`, from 1. With no order, the number that each spells, if any."""
    names = [str(name) for name in classes]
    if order is not None:
        places = {label_key(str(name)): place for place, name in enumerate(order, 1)}
        if lacking := [name for name in names if label_key(name) not in places]:
            wording = "{setting} gives no place to {labels}. It has {choices}."
            raise ArabsentError(
                wording, "unknown_label", order, setting=Setting("ordered"), labels=listed(lacking)
            )
        return np.array([places[label_key(name)] for name in names], dtype=float)
    try:
        numbers = np.array([float(name) for name in names])
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None


def checked_ratings(classes: Iterable[Any], ordered: bool | Sequence[Any]) -> np.ndarray:
    """The rating of each class, where the user has said that they are ordered."""
    if not isinstance(ordered, bool | list | tuple):
        wording = (
            "{setting} is True, False, or a list of the labels from the lowest to the highest."
        )
        raise ArabsentError(wording, "unknown_choice", setting=Setting("ordered"))
    classes = list(classes)
    ratings = ratings_of(classes, None if isinstance(ordered, bool) else ordered)
    if ratings is None:
        raise ArabsentError(
            "The labels {choices} are not numbers, so their order is unknown. List them from the "
            "lowest to the highest in {setting}.",
            "order_unknown",
            classes,
            setting=Setting("ordered"),
        )
    return ratings
