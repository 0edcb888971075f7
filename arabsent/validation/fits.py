"""One pipeline on one fold, and the keys that say when two such jobs are the same."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline

from arabsent import __version__
from arabsent.classifiers.categorical import WithCategories
from arabsent.classifiers.deciding import category_columns, last_step
from arabsent.classifiers.voting import Vote
from arabsent.corpus.dataset import Dataset
from arabsent.inputs import with_categories
from arabsent.model.classifier import ArabicClassifier
from arabsent.neural import is_neural
from arabsent.running.resuming import file_stamp, fingerprint
from arabsent.validation.steps import Costs, Outcome

ONE_LABEL_ONLY = "Only the default classifier, untuned, takes several labels a text."


def takes_several_labels(model: BaseEstimator) -> bool:
    """Whether a model can be fitted on a list of labels for each text."""
    last = last_step(model)
    if isinstance(last, WithCategories):
        return takes_several_labels(last.estimator)
    return isinstance(last, ArabicClassifier)


@dataclass(frozen=True)
class Fold:
    """The rows to train on and the rows to test."""

    training: Dataset
    testing: Dataset

    @cached_property
    def key(self) -> str:
        """Changes with any text, category or training label."""
        cells = [[rows.texts, *rows.categories] for rows in (self.training, self.testing)]
        # As one string, because joblib walks a list of strings slowly.
        return fingerprint(ascii([cells, self.training.labels.tolist()]))

    @cached_property
    def characters(self) -> int:
        """Its size, which its features grow with."""
        return sum(map(len, self.training.texts)) + sum(map(len, self.testing.texts))

    def inputs(self, reads_categories: bool) -> tuple[Any, np.ndarray, Any]:
        """What a pipeline takes: the training rows, their labels, and the test rows."""
        training, testing = (
            with_categories(rows.texts, rows.categories if reads_categories else [])
            for rows in (self.training, self.testing)
        )
        return training, self.training.targets, testing


class Learner:
    """A classifier, and the steps before it, which other classifiers may share."""

    def __init__(self, steps: Pipeline | None, classifier: BaseEstimator) -> None:
        self.steps, self.classifier = steps, classifier
        self.reads_categories = bool(category_columns(classifier if steps is None else steps))
        values = [classifier, *classifier.get_params().values()]
        values += [] if steps is None else steps.get_params().values()
        self.is_neural = is_neural(classifier) or (steps is not None and is_neural(steps))
        self.steps_key = fingerprint(steps)
        # A parameter may name a file, such as one of word vectors.
        paths = [Path(value) for value in values if isinstance(value, str | os.PathLike)]
        stamps = [file_stamp(path) for path in filter(os.path.isfile, paths)]
        self.key = fingerprint(self.steps_key, classifier, stamps, __version__, sklearn.__version__)


@dataclass(frozen=True)
class Fit:
    """A model to fit and test on a fold."""

    learner: Learner
    fold: Fold

    @property
    def key(self) -> str:
        """Equal for fits that give the same answers, in any run."""
        return f"{self.fold.key}-{self.learner.key}"

    @property
    def features_key(self) -> str:
        """Equal for fits whose classifiers read the same features."""
        return f"{self.fold.key}-{self.learner.steps_key}-{self.learner.reads_categories}"

    def inputs(self) -> tuple[Any, np.ndarray, Any]:
        return self.fold.inputs(self.learner.reads_categories)


class Assembly:
    """A model as the learners to fit: its one classifier, or each member of its vote."""

    def __init__(self, model: BaseEstimator) -> None:
        # Not a subclass: imbalanced-learn's may resample, so its steps cannot run on their own.
        is_pipeline = type(model) is Pipeline and len(model) > 1
        steps, last = (model[:-1], model[-1]) if is_pipeline else (None, model)
        members = [member for _, member in last.estimators] if type(last) is Vote else []
        if not members or last.weights is not None or "drop" in members:
            members = [last]
        self._learners = [Learner(steps, member) for member in members]
        self._voting = None if members == [last] else last.voting

    def fits(self, fold: Fold) -> list[Fit]:
        """What has to be fitted on a fold."""
        # A tiny class is all under test, so one guess is left.
        if len(fold.training.classes) < 2 and not fold.training.several:
            return [Fit(Learner(None, DummyClassifier()), fold)]
        return [Fit(learner, fold) for learner in self._learners]

    def outcome(self, outcomes: Sequence[Outcome]) -> Outcome:
        """What the whole model would have done on a fold, from the outcome of each of its fits."""
        answers, features, _ = outcomes[0]
        if self._voting:
            votes = [outcome.answers for outcome in outcomes]
            if self._voting == "hard":
                votes = [vote._replace(probabilities=None) for vote in votes]
            shares = np.mean([vote.shares for vote in votes], axis=0)
            answers = answers._replace(chosen=shares.argmax(axis=1), probabilities=shares)
        return Outcome(answers, features, Costs.total([each.classifier for each in outcomes]))
