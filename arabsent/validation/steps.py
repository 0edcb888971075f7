"""What a worker does: compute a fold's features, or fit and test a classifier on them."""

import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, clone

from arabsent.asking import Answers
from arabsent.classifiers.deciding import last_step
from arabsent.errors import ArabsentError, Notice, Remark, first_line
from arabsent.model.classifier import ArabicClassifier
from arabsent.model.folding import on_trial
from arabsent.text.normalizing import normalize


class Costs(NamedTuple):
    """How long a step took to fit and to score, and what it warned of."""

    fit_seconds: float = 0.0
    scoring_seconds: float = 0.0
    warnings: tuple[str, ...] = ()

    @classmethod
    def total(cls, steps: Sequence["Costs"]) -> "Costs":
        """The costs of several steps together."""
        return cls(
            sum(step.fit_seconds for step in steps),
            sum(step.scoring_seconds for step in steps),
            tuple(warning for step in steps for warning in step.warnings),
        )


class Features(NamedTuple):
    """What a classifier reads, for the training rows and for the test rows."""

    training: Any
    testing: Any
    costs: Costs = Costs()


class Outcome(NamedTuple):
    """A pipeline's answers on one fold, and what each half of it cost."""

    answers: Answers
    features: Costs
    classifier: Costs

    @classmethod
    def from_state(cls, state: list[Any]) -> "Outcome":
        """Restore one that was saved, as nested lists."""
        return cls(Answers(*state[0]), Costs(*state[1]), Costs(*state[2]))


def compute_features(
    steps: BaseEstimator, training: Any, labels: np.ndarray, testing: Any
) -> Features:
    """Fit the steps before the classifier on the training rows alone, and apply them to both."""
    with _collected_warnings() as warned:
        steps, started = clone(steps), _start_clock()
        training = steps.fit_transform(training, labels)
        fit_seconds = time.perf_counter() - started
        steps.transform(testing[:1])  # A first call loads compiled code, which is not its speed.
        started = time.perf_counter()
        testing = steps.transform(testing)
        scoring_seconds = time.perf_counter() - started
    if sparse.issparse(training) and training.format == "csr":
        training.sum_duplicates()  # Most classifiers sort each row, and would do so in every fit.
    return Features(training, testing, Costs(fit_seconds, scoring_seconds, tuple(warned)))


def fit_and_test(
    classifier: BaseEstimator, training: Any, labels: np.ndarray, testing: Any
) -> Outcome:
    """Fit a classifier on the training rows, and ask it about the test rows."""
    with _collected_warnings() as warned:
        classifier, started = clone(classifier), _start_clock()
        with on_trial():
            classifier.fit(training, labels)
        fit_seconds = time.perf_counter() - started
        # On trial, the default classifier makes its table for the texts at hand. A
        # saved one has it ready, so that is no part of its speed either.
        makes_table = isinstance(last_step(classifier), ArabicClassifier)
        Answers.of(classifier, testing if makes_table else testing[:1])
        started = time.perf_counter()
        answers = Answers.of(classifier, testing)
        scoring_seconds = time.perf_counter() - started
    if not np.isfinite(answers.shares).all():
        raise ArabsentError("Its probabilities are not all numbers.")
    return Outcome(answers, Costs(), Costs(fit_seconds, scoring_seconds, tuple(warned)))


def _start_clock() -> float:
    normalize([""])  # Starts Numba in a new worker, so that no pipeline is charged for it.
    return time.perf_counter()


@contextmanager
def _collected_warnings() -> Iterator[list[str]]:
    """Keep warnings for the results, since a worker's standard error may be on another machine."""
    messages: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield messages
    for warning in (each.message for each in caught if issubclass(each.category, UserWarning)):
        messages.append(Remark(warning) if isinstance(warning, Notice) else first_line(warning))
