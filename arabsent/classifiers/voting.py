"""Hard and soft voting."""

from typing import Any

import numpy as np
from sklearn.ensemble import VotingClassifier
from sklearn.utils.validation import check_is_fitted

from arabsent.classifiers.stored.votes import StoredVote


class Vote(VotingClassifier):
    """A `VotingClassifier` whose hard vote has probabilities too: each class's share of the votes.

    A tie goes to the class that sorts first.
    """

    def predict_proba(self, X: Any) -> np.ndarray:
        """The mean of the members' probabilities, or of their votes."""
        check_is_fitted(self)
        return StoredVote.of(self).predict_proba(X)
