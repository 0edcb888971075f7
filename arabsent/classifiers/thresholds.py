"""A classifier that gives some classes only above a probability that the user chose."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if

from arabsent.classifiers.wrappers import Wrapper
from arabsent.errors import ArabsentError, Setting, listed
from arabsent.inputs import as_texts


class Thresholded(Wrapper):
    """Flag a text just when the probabilities of some classes add up to a threshold or more.

    A flagged text gets one of those classes, and any other text one of the rest. The probabilities
    stay as they are. With several labels a text, each named label is judged on its own.
    `arabsent.choose_threshold` finds the threshold for a wanted precision or recall.

    Parameters
    ----------
    estimator : classifier
        It must have `predict_proba`.
    classes : sequence
        The classes that are flagged.
    threshold : float, default=0.5
    """

    is_firm = True  # No regrouping of its classes may undo the user's choice.

    def __init__(self, estimator: Any, classes: Sequence[Any], threshold: float = 0.5) -> None:
        self.estimator = estimator
        self.classes = classes
        self.threshold = threshold

    def fit(self, X: Any, y: Any, **params: Any) -> Self:
        """Fit a copy of the estimator."""
        return self.adopt(clone(self.estimator).fit(X, y, **params))

    def adopt(self, fitted: Any) -> Self:
        """Become fitted, around a classifier that is fitted already."""
        known = np.asarray(fitted.classes_).tolist()
        if unknown := [name for name in self.classes if name not in known]:
            raise ArabsentError(
                "{setting} names {unknown}, but the classes are {choices}.",
                "unknown_label",
                known,
                setting=Setting("classes"),
                unknown=listed(unknown),
            )
        if not (hasattr(fitted, "predict_proba") and 0 <= self.threshold <= 1):
            raise ArabsentError(
                "A threshold lies from 0 to 1, and needs a model with probabilities."
            )
        self.estimator_, self.flagged_ = fitted, np.array([name in self.classes for name in known])
        if not self.flagged_.any() or (self.flagged_.all() and not self._is_several()):
            raise ArabsentError("A threshold needs some of the classes, and not all of them.")
        return self

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        """The place in `classes_` of the label for each row of probabilities."""
        choose = getattr(self._fitted(), "choose", lambda shares: shares.argmax(axis=1))
        if self._is_several():
            return np.where(self.flagged_, probabilities >= self.threshold, choose(probabilities))
        is_flagged = probabilities[:, self.flagged_].sum(axis=1) >= self.threshold
        # On its side of the threshold, a text gets what the estimator would choose there.
        return choose(np.where(is_flagged[:, None] == self.flagged_, probabilities + 1e-12, 0))

    def predict(self, X: Any) -> Any:
        """The label of each row, or the list of its labels."""
        chosen = self.choose(self.predict_proba(X))
        if self._is_several():
            return [self.classes_[has].tolist() for has in chosen]
        return self.classes_[chosen]

    @available_if(lambda self: hasattr(self.estimator, "explain"))
    def explain(self, X: Any, top: int | None = 5, towards: Any = None) -> Any:
        """For each text, the words that pushed hardest towards the label that it gets here."""
        texts = as_texts(X)
        labels = self.predict(texts) if towards is None else towards
        return self._fitted().explain(texts, top, towards=labels)

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        estimator = self._fitted()
        classes = np.asarray(self.classes_)[self.flagged_].tolist()
        return {"estimator": estimator, "classes": classes, "threshold": float(self.threshold)}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        return cls(**state).adopt(state["estimator"])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags

    def _is_several(self) -> bool:
        return getattr(self, "several_labels_", False)
