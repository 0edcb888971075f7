"""A model's answers beside the true labels, row by row."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from arabsent.asking import Answers
from arabsent.corpus.dataset import Dataset
from arabsent.errors import ArabsentError
from arabsent.labels.matching import LabelMatch
from arabsent.labels.several import parts_of
from arabsent.metrics.label_sets import score_sets
from arabsent.metrics.scores import Scores, score


@dataclass(frozen=True)
class Predictions:
    """What one run of a test made of the rows that it scored.

    Attributes
    ----------
    rows : Dataset
    given : Answers
        In the model's own classes, which `match` lines up with the rows' labels.
    folds : array of int
        The fold that tested each row, from 0.
    seed : int
    """

    rows: Dataset
    given: Answers
    match: LabelMatch
    folds: np.ndarray
    seed: int = 0

    @property
    def answers(self) -> Answers:
        """The answers under the names that they are scored by."""
        return _as_scored(self.given, self.match)

    def take(self, rows: np.ndarray) -> Self:
        """Those for the rows that these numbers, or this mask, pick."""
        picked = self.rows.take(rows), self.given.take(rows), self.folds[rows]
        return replace(self, rows=picked[0], given=picked[1], folds=picked[2])

    def scores(self) -> Scores:
        """Their figures."""
        return score_answers(self.rows.labels, self.given, self.match, self.seed)

    def marks(self, names: list[str]) -> tuple[sparse.csr_array, sparse.csr_array]:
        """(row, name): which of these names each row has, and which it was given."""
        answers = self.answers
        if answers.several:
            chosen = sparse.csr_array(answers.chosen)
        else:
            chosen = sparse.eye_array(len(answers.classes), dtype=bool, format="csr")[
                answers.chosen
            ]
        moves = sparse.csr_array(np.equal.outer(answers.classes, names))
        return _true_marks(self.rows.labels, self.match, names, answers.several), chosen @ moves

    @property
    def names(self) -> list[str]:
        """Every name that a label or an answer is scored by."""
        return sorted({*self.match.labels.values(), *self.answers.classes})


def score_answers(labels: np.ndarray, answers: Answers, match: LabelMatch, seed: int = 0) -> Scores:
    """Score a model's answers against the true labels, each under the name that `match` gives."""
    answers = _as_scored(answers, match)
    if answers.several:
        names = sorted({*match.labels.values(), *answers.classes})
        true = _true_marks(labels, match, names, several=True).toarray()
        if not true.any():
            raise ArabsentError("No scored row has any of the labels, so there is no score.")
        moves = np.equal.outer(answers.classes, names)
        return score_sets(true, answers.chosen @ moves, answers.shares @ moves, names, seed)
    names = [match.labels[label] for label in labels.tolist()]
    ratings = None
    if answers.ratings is not None and set(names) <= set(answers.classes):
        ratings = dict(zip(answers.classes, answers.ratings.tolist(), strict=True))
    return score(
        names, answers.labels, answers.probabilities, answers.classes, ratings=ratings, seed=seed
    )


def _as_scored(answers: Answers, match: LabelMatch) -> Answers:
    return answers.regrouped((match if match.sets_aside else match.with_spare_classes()).classes)


def _true_marks(
    labels: np.ndarray, match: LabelMatch, names: list[str], several: bool
) -> sparse.csr_array:
    cells, codes = np.unique(labels, return_inverse=True)
    has = [
        np.isin(names, [match.labels[label] for label in (parts_of(cell) if several else [cell])])
        for cell in cells.tolist()
    ]
    return sparse.csr_array(np.array(has))[codes]
