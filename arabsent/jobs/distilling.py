"""Teaching the fast default classifier what a transformer knows."""

import os
import warnings
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from arabsent.asking import Answers, LoadedModel
from arabsent.errors import ArabsentError, ArabsentWarning
from arabsent.inputs import Texts, as_texts
from arabsent.labels.encoding import label_array
from arabsent.model.classifier import ArabicClassifier
from arabsent.pipelines.persistence import save
from arabsent.running.progress import progress_bar
from arabsent.splitting import hold_out
from arabsent.tables import check_output, find_column, read_table
from arabsent.tables.reading_options import AUTOMATIC, Reading
from arabsent.text.duplicates import duplicate_groups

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
        Fitted, with `predict_proba` over raw texts; or what `load` takes.
    texts : sequence of str
        Texts like those to be scored later. Blank and repeated ones are left out.
    student : ArabicClassifier, optional
        The settings to fit with, if not the default ones.
    seed : int, default=0
        Chooses the tenth of the texts on which agreement is measured.
    verbose : bool, default=False
        Whether to show a progress bar.
    """
    teacher = LoadedModel(teacher)
    if not teacher.gives_probabilities:
        raise ArabsentError("The teacher must be a classifier that gives probabilities.")
    if teacher.several_labels:
        raise ArabsentError("The teacher must give one label a text, not several.")
    rows = sorted(dict.fromkeys(as_texts(texts)), key=len)  # Like lengths batch best.
    answers = _ask_in_batches(teacher, rows, verbose)
    rows, answers = list(compress(rows, answers.judged)), answers.take(answers.judged)
    held = hold_out(duplicate_groups(rows), np.zeros(len(rows)), _HELD_OUT_SHARE, seed)
    if not held.any():
        raise ArabsentError(f"{len(rows)} different texts are too few. Distilling wants thousands.")
    if unused := sorted(set(answers.classes) - set(answers.labels)):
        wording = f"The teacher gave no text the label {unused[0]!r}: add texts that have it."
        warnings.warn(ArabsentWarning(wording), stacklevel=2)

    def fitted(taught: np.ndarray) -> ArabicClassifier:
        lessons = list(compress(rows, taught)), answers.shares[taught], label_array(answers.classes)
        return clone(student or ArabicClassifier(random_state=seed)).fit_proba(*lessons)

    agreement = np.mean(fitted(~held).predict(list(compress(rows, held))) == answers.labels[held])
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
    result = distill(teacher, texts, seed=seed, verbose=True)
    save(result.student, output)
    return result


def _ask_in_batches(teacher: LoadedModel, texts: list[str], verbose: bool) -> Answers:
    batches = []
    with progress_bar("Labelling", "texts", len(texts), shown=verbose) as bar:
        for start in range(0, len(texts), _TEXTS_AT_A_TIME):
            batches.append(teacher.ask(texts[start : start + _TEXTS_AT_A_TIME]))
            bar.update(len(batches[-1].chosen))
    return Answers.joined(batches) if batches else teacher.ask([])
