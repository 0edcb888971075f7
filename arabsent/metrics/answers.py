"""What a classifier said, in one form whether or not it gives probabilities."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np


class Answers(NamedTuple):
    """The share of each class (a column) in the answer for each row.

    They are probabilities if `graded`. Otherwise the predicted class has the whole share.
    """

    classes: list[str]
    shares: np.ndarray
    graded: bool

    @classmethod
    def of(cls, model: Any, rows: Any) -> "Answers":
        """Ask a fitted classifier."""
        graded = hasattr(model, "predict_proba")
        if graded:
            shares = model.predict_proba(rows)
        else:
            shares = np.reshape(model.predict(rows), (-1, 1)) == model.classes_
        return cls(class_names(model), np.asarray(shares, dtype=float), graded)

    @classmethod
    def joined(cls, parts: Sequence["Answers"]) -> "Answers":
        """The answers of several folds, one after another. A fold may lack a rare class."""
        classes = sorted({name for part in parts for name in part.classes})
        shares = [part.shares @ np.equal.outer(part.classes, classes) for part in parts]
        return cls(classes, np.vstack(shares), all(part.graded for part in parts))


def class_names(model: Any) -> list[str]:
    """A fitted classifier's classes, as a file would spell them."""
    return [str(name) for name in model.classes_]
