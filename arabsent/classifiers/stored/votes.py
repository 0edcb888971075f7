"""A vote as its fitted members."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils.metaestimators import available_if

from arabsent.archive.checks import checked_array
from arabsent.classifiers.stored.base import StoredClassifier, require


@dataclass(eq=False, repr=False)
class StoredVote(StoredClassifier):
    """Members that predict class numbers, and the weight of each."""

    members: list[Any]
    weights: np.ndarray
    soft: bool
    has_probabilities: bool

    @classmethod
    def of(cls, model: Any) -> Self:
        """Read a fitted VotingClassifier."""
        weights = np.ones(len(model.estimators)) if model.weights is None else model.weights
        kept = [member != "drop" for _, member in model.estimators]
        return cls(
            model.classes_.tolist(),
            list(model.estimators_),
            np.asarray(weights, dtype=np.float64)[kept],
            model.voting == "soft",
            hasattr(model, "predict_proba"),
        )

    @available_if(lambda self: self.has_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        """The mean of the members' probabilities, or of their votes."""
        return self._scores(X)

    def _scores(self, X: Any) -> np.ndarray:
        ballots = np.eye(len(self.classes))
        votes = [m.predict_proba(X) if self.soft else ballots[m.predict(X)] for m in self.members]
        return np.average(votes, axis=0, weights=self.weights)

    def _check(self, n_classes: int) -> None:
        weights = checked_array(self.weights, np.float64, (len(self.members),))
        require(weights.sum() > 0, "a vote has no members")
        for member in self.members:
            numbered = np.array_equal(member.classes_, np.arange(n_classes))
            require(numbered and member.classes_.dtype.kind == "i", "a member has other classes")
            require(
                hasattr(member, "predict_proba") or not self.soft, "a member cannot vote softly"
            )
