"""Teaching the fast default classifier what a transformer knows."""

import logging
import os
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from arabsent.errors import ArabsentError
from arabsent.inputs import Texts, as_texts
from arabsent.model.classifier import ArabicClassifier
from arabsent.neural.splits import held_out
from arabsent.pipelines.persistence import load, save
from arabsent.running.progress import progress_bar
from arabsent.tables import check_output, find_column, read_table
from arabsent.tables.reading_options import AUTOMATIC, Reading
from arabsent.text.normalizing import has_text

log = logging.getLogger(__name__)

_HELD_OUT_SHARE = 0.1
_TEXTS_AT_A_TIME = 512


class Distilled(NamedTuple):
    """The fast model, and how often one trained without `checked` texts agreed on them."""

    student: ArabicClassifier
    texts: int
    checked: int
    agreement: float

    def __str__(self) -> str:
        return (
            f"Learned from {self.texts:,} texts. Agreement with the teacher on {self.checked:,} "
            f"held-out texts: {self.agreement:.1%}."
        )


def distill(
    teacher: Any,
    texts: Texts,
    student: ArabicClassifier | None = None,
    *,
    seed: int = 0,
    verbose: bool = False,
) -> Distilled:
    """Fit an `ArabicClassifier` to a teacher's probabilities for unlabelled texts.

    Parameters
    ----------
    teacher : classifier
        Fitted, with `predict_proba` over raw texts.
    texts : sequence of str
        Texts like those to be scored later. Blank and repeated ones are left out.
    student : ArabicClassifier, optional
        The settings to fit with, if not the default ones.
    seed : int, default=0
        Chooses the tenth of the texts on which agreement is measured.
    verbose : bool, default=False
        Whether to show a progress bar.
    """
    if not hasattr(teacher, "predict_proba"):
        raise ArabsentError("The teacher must be a classifier that gives probabilities.")
    distinct = list(dict.fromkeys(as_texts(texts)))
    rows = list(compress(distinct, has_text(distinct)))
    held = held_out([rows], np.zeros(len(rows)), _HELD_OUT_SHARE, seed)
    if not held.any():
        raise ArabsentError(f"{len(rows)} different texts are too few. Distilling wants thousands.")

    probabilities = _probabilities(teacher, rows, verbose)
    answers = teacher.classes_[probabilities.argmax(axis=1)]
    if unused := sorted(set(teacher.classes_.tolist()) - set(answers.tolist())):
        log.warning(f"The teacher gave no text the label {unused[0]!r}: add texts that have it.")

    def fitted(taught: np.ndarray) -> ArabicClassifier:
        lessons = list(compress(rows, taught)), probabilities[taught], teacher.classes_
        return clone(student or ArabicClassifier(random_state=seed)).fit_proba(*lessons)

    agreement = np.mean(fitted(~held).predict(list(compress(rows, held))) == answers[held])
    return Distilled(fitted(np.ones_like(held)), len(rows), int(held.sum()), float(agreement))


def distill_file(
    path: str | os.PathLike[str],
    teacher: str | os.PathLike[str],
    output: str | os.PathLike[str],
    reading: Reading = AUTOMATIC,
    *,
    seed: int = 0,
) -> Distilled:
    """Distil the model that `arabsent.load(teacher)` gives on a file's texts, and save it."""
    check_output(output, path, teacher)
    table = read_table(path, reading)
    texts = table.texts(find_column(table, "text", reading))
    result = distill(load(teacher), texts, seed=seed, verbose=True)
    save(result.student, output)
    return result


def _probabilities(teacher: Any, texts: list[str], verbose: bool) -> np.ndarray:
    order = np.argsort([len(text) for text in texts], kind="stable")  # Like lengths batch best.
    probabilities = np.empty((len(texts), len(teacher.classes_)))
    with progress_bar("Labelling", "texts", len(texts), shown=verbose) as bar:
        for start in range(0, len(texts), _TEXTS_AT_A_TIME):
            rows = order[start : start + _TEXTS_AT_A_TIME]
            probabilities[rows] = teacher.predict_proba([texts[row] for row in rows])
            bar.update(len(rows))
    return probabilities
