"""Taking a model apart, so that what several models have in common is fitted only once."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from arabsent.classifiers.voting import Vote
from arabsent.jobs.benchmark.fits import Parts
from arabsent.jobs.benchmark.steps import Costs, Outcome
from arabsent.jobs.pool import Failure


class Assembly:
    """A model as the parts to fit: its one classifier, or each member of its vote."""

    def __init__(self, model: BaseEstimator) -> None:
        # Not a subclass: imbalanced-learn's may resample, so its steps cannot run on their own.
        is_pipeline = type(model) is Pipeline and len(model) > 1
        steps, last = (model[:-1], model[-1]) if is_pipeline else (None, model)
        members = [member for _, member in last.estimators] if type(last) is Vote else []
        if not members or last.weights is not None or "drop" in members:
            members = [last]
        self.parts = [Parts(steps, member) for member in members]
        self._counts_votes = members != [last] and last.voting == "hard"

    def outcome(self, outcomes: Sequence[Outcome | Failure]) -> Outcome | Failure:
        """What the whole model would have done on a fold, from what each of its parts did."""
        finished = []
        for outcome in outcomes:
            if isinstance(outcome, Failure):
                return outcome
            finished.append(outcome)
        answers, features, _ = finished[0]
        shares = [outcome.answers.shares for outcome in finished]
        if self._counts_votes:
            shares = [np.eye(len(answers.classes))[each.argmax(axis=1)] for each in shares]
        return Outcome(
            answers._replace(shares=np.mean(shares, axis=0)),
            features,
            Costs.total([outcome.classifier for outcome in finished]),
        )
