"""Everything that we report about a classifier's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arabsent.errors import ArabsentError
from arabsent.metrics.confusion import class_figures, intervals, overall_figures
from arabsent.metrics.probabilities import (
    area_under_roc,
    expected_calibration_error,
    mean_area,
    roc_curve,
)

OVERALL = (
    "accuracy",
    "macro_precision",
    "macro_recall",
    "macro_f1",
    "weighted_precision",
    "weighted_recall",
    "weighted_f1",
    "auc",
    "calibration_error",
)
# Those that only several labels a text, or only ratings, have.
SPECIAL = ("micro_f1", "weighted_kappa", "mean_absolute_error")
PER_CLASS = ("precision", "recall", "f1", "auc")


@dataclass(frozen=True)
class ClassScores:
    """One class against the rest. `support` counts its rows, and `roc` holds (x, y) points."""

    precision: float
    recall: float
    f1: float
    auc: float | None
    support: int
    roc: np.ndarray | None = field(repr=False)


@dataclass(frozen=True)
class Scores:
    """The figures of one test, each from 0 to 1.

    Attributes
    ----------
    labels : list of str
        The order of the rows (true labels) and columns (answers) of `confusion`. That is empty
        with several labels a text, and `accuracy` is then the share of rows that are wholly right.
    per_class : dict of str to ClassScores
        The classes that occur among the true labels. The averages run over these.
    auc : float or None
        The mean over those classes, each against the rest. None without probabilities.
    calibration_error : float or None
        The expected calibration error. None without probabilities.
    intervals : dict of str to (float, float)
        The 95% interval of each overall figure but the calibration error.
    rows : int
        How many rows were scored.
    micro_f1 : float or None
        With several labels a text: the F1 of all labels of all rows together.
    weighted_kappa, mean_absolute_error : float or None
        For ratings: Cohen's kappa with quadratic weights, and the mean miss in the ratings' units.
    """

    labels: list[str]
    confusion: np.ndarray
    per_class: dict[str, ClassScores]
    accuracy: float
    macro_precision: float
    macro_recall: float
    macro_f1: float
    weighted_precision: float
    weighted_recall: float
    weighted_f1: float
    auc: float | None
    calibration_error: float | None
    intervals: dict[str, tuple[float, float]]
    rows: int
    micro_f1: float | None = None
    weighted_kappa: float | None = None
    mean_absolute_error: float | None = None

    @classmethod
    def mean(cls, runs: Sequence["Scores"]) -> "Scores":
        """The mean figures of several runs. The counts and the curves are those of the first."""
        per_class = {
            label: _mean([run.per_class[label] for run in runs if label in run.per_class])
            for label in runs[0].per_class
        }
        ends = {
            name: tuple(np.mean([run.intervals.get(name, own) for run in runs], axis=0).tolist())
            for name, own in runs[0].intervals.items()
        }
        return replace(_mean(runs), per_class=per_class, intervals=ends)

    @property
    def special(self) -> dict[str, float]:
        """The figures that only this kind of label has."""
        return {name: getattr(self, name) for name in SPECIAL if getattr(self, name) is not None}

    def as_dict(self) -> dict[str, Any]:
        """The figures as JSON values, from 0 to 100 but for the mean absolute error."""
        return {
            "rows": self.rows,
            **{name: percent(getattr(self, name)) for name in OVERALL},
            **{name: _written(name, value) for name, value in self.special.items()},
            "intervals": {
                name: [_written(name, end) for end in ends] for name, ends in self.intervals.items()
            },
            "per_class": {
                label: {name: percent(getattr(figures, name)) for name in PER_CLASS}
                | {"support": figures.support}
                for label, figures in self.per_class.items()
            },
            "labels": self.labels,
            "confusion": self.confusion.tolist(),
        }


def percent(share: float | None) -> float | None:
    """A figure as files hold it: from 0 to 100, with two decimals."""
    return None if share is None else round(100 * share, 2)


def _written(name: str, value: float) -> float | None:
    return round(value, 4) if name == "mean_absolute_error" else percent(value)


def _mean(runs: Sequence[Any]) -> Any:
    """The first of some dataclasses, with each of its floats averaged over all that have it."""
    values = {each.name: [getattr(run, each.name) for run in runs] for each in fields(runs[0])}
    means = {
        name: float(np.mean([value for value in given if value is not None]))
        for name, given in values.items()
        if isinstance(given[0], float)
    }
    return replace(runs[0], **means)


def score(
    true: ArrayLike,
    predicted: ArrayLike,
    probabilities: ArrayLike | None = None,
    classes: ArrayLike | None = None,
    *,
    ratings: Mapping[str, float] | None = None,
    seed: int = 0,
) -> Scores:
    """Compare a classifier's answers with the true labels.

    Parameters
    ----------
    true, predicted : array-like of shape (n_rows,)
        Labels, which are compared as strings.
    probabilities : array-like of shape (n_rows, n_classes), optional
        The result of `predict_proba`. Gives the AUC and the calibration error.
    classes : array-like of shape (n_classes,), optional
        The label of each of those columns. By default, all the labels in order.
    ratings : dict of str to float, optional
        The number that each label stands for. Gives the mean absolute error and the weighted kappa.
    seed : int, default=0
        Seeds the intervals.

    Examples
    --------
    >>> score(["good", "good", "bad", "bad"], ["good", "bad", "bad", "bad"]).accuracy
    0.75
    """
    true, predicted = np.asarray(true, dtype=str), np.asarray(predicted, dtype=str)
    if true.ndim != 1 or true.shape != predicted.shape or not len(true):
        raise ArabsentError(
            f"Expected an answer for each of one or more labels, not {predicted.size:,} "
            f"for {true.size:,}."
        )
    found, codes = np.unique(np.concatenate([true, predicted]), return_inverse=True)
    labels, (true_codes, answer_codes) = found.tolist(), codes.reshape(2, -1)
    cells = np.bincount(true_codes * len(labels) + answer_codes, minlength=len(labels) ** 2)
    confusion = cells.reshape(len(labels), -1)
    by_class, support = class_figures(confusion), confusion.sum(axis=1)

    columns = _columns(probabilities, classes, labels)
    per_class, areas = {}, []
    for code in np.flatnonzero(support).tolist():
        auc = roc = None
        if columns and support[code] < len(true):
            # A class that the model never learned is ranked no better than by chance.
            ranking = true_codes == code, columns.get(labels[code], np.zeros(len(true)))
            areas.append(area_under_roc(*ranking))
            auc, roc = areas[-1].value, roc_curve(*ranking)
        figures = {name: float(values[code]) for name, values in by_class.items()}
        per_class[labels[code]] = ClassScores(
            **figures, auc=auc, support=int(support[code]), roc=roc
        )

    scale = None if ratings is None else np.array([ratings[label] for label in labels])
    ranges, mean_auc, calibration_error = intervals(confusion, seed, scale), None, None
    if areas:
        mean_auc, ranges["auc"] = mean_area(areas)
    if probabilities is not None:
        confidence = np.zeros(len(true))
        for code, label in enumerate(labels):
            np.copyto(confidence, columns.get(label, 0.0), where=answer_codes == code)
        calibration_error = expected_calibration_error(confidence, true_codes == answer_codes)
    return Scores(
        labels=labels,
        confusion=confusion,
        per_class=per_class,
        auc=mean_auc,
        calibration_error=calibration_error,
        intervals=ranges,
        rows=len(true),
        **{name: float(value) for name, value in overall_figures(confusion, scale).items()},
    )


def _columns(
    values: ArrayLike | None, classes: ArrayLike | None, labels: list[str]
) -> dict[str, np.ndarray]:
    if values is None:
        return {}
    names = labels if classes is None else np.asarray(classes, dtype=str).tolist()
    columns = np.asarray(values, dtype=float).T
    if len(columns) != len(names):
        raise ArabsentError(
            f"Got {len(columns)} columns of probabilities for {len(names)} classes."
        )
    return dict(zip(names, columns, strict=True))
