"""Choosing the threshold at which a model reaches a wanted precision or recall."""

import logging
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from arabsent.archive import SHIPPED_MODELS
from arabsent.asking import LoadedModel
from arabsent.classifiers.thresholds import Thresholded
from arabsent.corpus.fetching import Folder
from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.corpus.loading import DatasetSource, load_datasets
from arabsent.errors import ArabsentError, ArabsentWarning, Setting, listed, settings
from arabsent.inputs import one_or_several
from arabsent.jobs.evaluation import evaluate, paths_among
from arabsent.jobs.model_files import check_model_output
from arabsent.labels.matching import label_for
from arabsent.labels.spellings import meanings
from arabsent.metrics.display import figure, format_table
from arabsent.metrics.operating import OperatingPoint, find_threshold
from arabsent.metrics.probabilities import area_under_roc
from arabsent.pipelines.persistence import save
from arabsent.tables import AUTOMATIC, FilePath, Reading
from arabsent.validation.predictions import Predictions
from arabsent.validation.results import KNOWLEDGE_SAW_TEST_ROWS

logger = logging.getLogger(__name__)

_SHOWN_TARGETS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_MARGIN = 1.0  # In standard errors.


@dataclass(frozen=True)
class Aim:
    """A precision or a recall that some classes are to reach together.

    Parameters
    ----------
    classes : str or list of str
        The classes that are flagged. A flag is right if the row has any of them. With several
        labels a text, each gets a threshold of its own.
    precision, recall : float, optional
        One of the two, above 0 and up to 1.
    """

    classes: str | Sequence[str]
    precision: float | None = None
    recall: float | None = None

    def __post_init__(self) -> None:
        given = [share for share in (self.precision, self.recall) if share is not None]
        if len(given) != 1 or not 0 < given[0] <= 1 or not one_or_several(self.classes):
            raise ArabsentError(
                "A threshold needs {classes}, and one of {precision} and {recall}, such as 0.9.",
                "settings_clash",
                **settings("classes", "precision", "recall"),
            )

    @property
    def measure(self) -> str:
        """Which of the two it is."""
        return "recall" if self.precision is None else "precision"

    @property
    def target(self) -> float:
        """The share to reach."""
        return self.precision or self.recall or 0.0

    def among(self, classes: Sequence[str]) -> list[str]:
        """Its classes as a model spells them."""
        names = [str(name) for name in one_or_several(self.classes)]
        found = [
            label_for(name, classes) or label_for(meaning or name, classes)
            for name, meaning in zip(names, meanings(names), strict=True)
        ]
        if unknown := [name for name, own in zip(names, found, strict=True) if own is None]:
            raise ArabsentError(
                "{setting} names {unknown}, but the classes are {choices}.",
                "unknown_label",
                classes,
                setting=Setting("classes"),
                unknown=listed(unknown),
            )
        return list(dict.fromkeys(map(str, found)))


@dataclass(frozen=True)
class Threshold:
    """The threshold for some classes, and what it and others would do to the labelled rows.

    Attributes
    ----------
    classes : list of str
    chosen : OperatingPoint
        It has the `threshold`, its `precision` and `recall`, and `interval(measure)` for each.
    before : OperatingPoint
        What the model's own labels flagged.
    others : dict of str to OperatingPoint
        The thresholds for some other aims.
    """

    classes: list[str]
    aim: Aim
    chosen: OperatingPoint
    before: OperatingPoint
    others: dict[str, OperatingPoint]

    def __str__(self) -> str:
        points = {"as it was": self.before, **self.others}
        points[f"chosen: {self.aim.measure} {100 * self.aim.target:g}"] = self.chosen
        rows = [["aim", "threshold", "precision", "recall", "flagged", "wrongly", "missed"]]
        for name, point in points.items():
            shares = [
                f"{figure(getattr(point, each))} ({'-'.join(map(figure, point.interval(each)))})"
                for each in ("precision", "recall")
            ]
            counts = point.flagged, point.flagged - point.right, point.wanted - point.right
            threshold = "-" if np.isnan(point.threshold) else f"{point.threshold:.3f}"
            rows.append([name, threshold, *shares, *(f"{count:,}" for count in counts)])
        return (
            f"Flagging {' or '.join(self.classes)}: {self.chosen.wanted:,} of "
            f"{self.chosen.rows:,} rows deserve it. The brackets hold 95% intervals.\n"
            + format_table(rows)
        )


def choose_threshold(
    source: DatasetSource,
    model: Any,
    aim: Aim,
    output: FilePath | None = None,
    *,
    reading: Reading = AUTOMATIC,
    rules: LabelRules = NO_RULES,
    all_rows: bool = False,
    allow_training_rows: bool = False,
    data_dir: Folder = None,
) -> tuple[Any, list[Threshold]]:
    """Give a trained model the threshold that reaches a precision or a recall on labelled rows.

    Parameters
    ----------
    source : path, catalogue name or Dataset
        Rows that the model was not trained on, drawn at random from those that it will meet.
    model : str, path or fitted classifier
        A ready model's name, a saved one's path, or the classifier itself.
    aim : Aim
    output : path, optional
        Where to save the model with its threshold.
    reading, rules, data_dir
        As for `evaluate`.
    all_rows : bool, default=False
        Also use the test rows of a frozen split, and rows that the shipped knowledge saw.
    allow_training_rows : bool, default=False
        As for `save`.

    Returns
    -------
    model : classifier
        It gives the same probabilities, and labels by the threshold.
    thresholds : list of Threshold
        One, or with several labels a text one for each. Printed, each shows what it costs.
    """
    if output is not None:
        check_model_output(output, *paths_among(source, model))
    loaded = LoadedModel(model)
    aim.among(loaded.classes)
    reading = replace(reading, several_labels=loaded.several_labels)
    (dataset,) = load_datasets([source], reading, loaded.category_columns, data_dir)
    if dataset.is_test is not None and not all_rows:
        logger.info("The frozen split's test rows are kept out, for `evaluate`.")
        dataset = dataset.training_rows()
    (result,) = evaluate(dataset, loaded, rules=rules, all_rows=all_rows, all_classes=True)
    for note in result.notes:
        logger.info(getattr(note, "notice", note))
    if result.knowledge == KNOWLEDGE_SAW_TEST_ROWS:
        _warn_of_seen_rows()

    # A ready model's training rows are known, and were looked for above.
    may_be_seen = model not in SHIPPED_MODELS
    thresholds = find_thresholds(result.predictions[0], aim, may_be_seen)
    fitted = with_thresholds(loaded.estimator, thresholds)
    if output is not None:
        save(fitted, output, allow_training_rows=allow_training_rows)
    return fitted, thresholds


def find_thresholds(run: Predictions, aim: Aim, may_be_seen: bool = False) -> list[Threshold]:
    """The threshold for the aim's classes, or with several labels a text one for each."""
    given, names = run.given, run.match.with_spare_classes().classes
    if given.probabilities is None:
        raise ArabsentError("This model gives no probabilities, so it can have no threshold.")
    classes = [str(name) for name in given.classes]
    asked, thresholds = aim.among(classes), []
    for group in [[name] for name in asked] if given.several else [asked]:
        # Where the labels do not tell two classes apart, neither can a threshold's score.
        scored_as = sorted({names[name] for name in group})
        members = np.array([names[name] in scored_as for name in classes])
        if members.sum() > len(group):
            joining = [name for name in np.compress(members, classes) if name not in group]
            logger.info(f"The file's labels take in {listed(joining)} too, so that is flagged.")
        wanted = run.marks(scored_as)[0].sum(axis=1) > 0
        if wanted.all() or not wanted.any():
            wording = "A threshold needs rows that are {classes} and rows that are not."
            raise ArabsentError(wording, "no_rows", classes=" or ".join(group))
        scores = given.probabilities[:, members].sum(axis=1)
        if may_be_seen and _is_too_good(wanted, scores):
            _warn_of_seen_rows()
        points = {
            t: find_threshold(wanted, scores, aim.measure, t, _MARGIN) for t in _SHOWN_TARGETS
        }
        # Where several aims come to one threshold, it is shown once, under the highest.
        aims = {point: target for target, point in points.items() if point and target != aim.target}
        others = {f"{aim.measure} {100 * target:g}": point for point, target in aims.items()}
        flagged = given.chosen @ members if given.several else members[given.chosen]
        chosen, before = _reach(wanted, scores, aim), OperatingPoint.of(wanted, flagged)
        thresholds.append(
            Threshold(np.compress(members, classes).tolist(), aim, chosen, before, others)
        )
    return thresholds


def with_thresholds(model: Any, thresholds: Sequence[Threshold]) -> Any:
    """A fitted model that labels by these thresholds. The model itself is left as it is."""
    if isinstance(model, Pipeline):
        *steps, (name, last) = model.steps
        return Pipeline([*steps, (name, with_thresholds(last, thresholds))])
    if isinstance(model, Thresholded) and not getattr(model, "several_labels_", False):
        model = model.estimator_
    for each in thresholds:
        classes = [name for name in model.classes_.tolist() if str(name) in each.classes]
        model = Thresholded(model, classes, each.chosen.threshold).adopt(model)
    return model


def _reach(wanted: np.ndarray, scores: np.ndarray, aim: Aim) -> OperatingPoint:
    if point := find_threshold(wanted, scores, aim.measure, aim.target, _MARGIN):
        return point
    if point := find_threshold(wanted, scores, aim.measure, aim.target, 0):
        wording = (
            "Too few rows reach a {measure} of {target:g}% to be sure of it on new ones: it may be "
            "as low as {low}%. Label more rows, or ask for less."
        )
        low = figure(point.interval(aim.measure)[0])
        facts = {"measure": aim.measure, "target": 100 * aim.target, "low": low}
        warnings.warn(ArabsentWarning(wording, "threshold_unsure", (), **facts), stacklevel=4)
        return point
    reached = (
        percent
        for percent in range(99, 0, -1)
        if find_threshold(wanted, scores, "precision", percent / 100, _MARGIN)
    )
    raise ArabsentError(
        "No threshold reaches a precision of {target:g}% on these rows. The most that {setting} "
        "can safely ask for is {best}.",
        "aim_out_of_reach",
        target=100 * aim.target,
        setting=Setting("precision"),
        best=next(reached, 0) / 100,
    )


def _is_too_good(wanted: np.ndarray, scores: np.ndarray) -> bool:
    """On its own training rows, a model is right far more often than its probabilities claim."""
    is_modest = ((wanted - scores) ** 2).sum() < (scores * (1 - scores)).sum() / 2
    return bool(wanted.sum() >= 30 and is_modest and area_under_roc(wanted, scores).value > 0.98)


def _warn_of_seen_rows() -> None:
    wording = (
        "The model seems to have been trained on these rows. If so, the threshold will do worse on "
        "new ones: use other rows, or ask `train` for the threshold."
    )
    warnings.warn(ArabsentWarning(wording, "rows_seen"), stacklevel=3)
