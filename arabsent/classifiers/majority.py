"""The baseline that reads no text."""

from typing import Any, Self

from sklearn.dummy import DummyClassifier

from arabsent.labels.encoding import check_labelled


class Majority(DummyClassifier):
    """Always the commonest label. Unlike `DummyClassifier`, it refuses a missing one."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Count the labels."""
        check_labelled(y)
        return super().fit(X, y, sample_weight)
