"""Training a model on a labelled file: check, cross-validate, fit, save."""

import logging
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from arabsent.classifiers.deciding import category_columns
from arabsent.classifiers.kernel_svm import check_kernel_rows, has_kernel_svm
from arabsent.classifiers.tuning import tuned_settings
from arabsent.corpus.dataset import Dataset, combine, read_dataset
from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.errors import ArabsentError, ArabsentWarning, Notice, Setting, settings
from arabsent.inputs import one_or_several, with_categories
from arabsent.jobs.evaluation import paths_among
from arabsent.jobs.model_files import check_model_output
from arabsent.jobs.result_rows import suspect_rows
from arabsent.jobs.thresholds import Aim, Threshold, find_thresholds, with_thresholds
from arabsent.labels.spellings import label_key
from arabsent.metrics.scores import Scores
from arabsent.neural import is_neural
from arabsent.pipelines.building import build_pipeline
from arabsent.pipelines.persistence import save
from arabsent.pipelines.registry import TRAINING_ROWS_NOTICE
from arabsent.running.pool import Pool
from arabsent.tables import (
    AUTOMATIC,
    FilePath,
    Reading,
    check_table_output,
    write_table,
)
from arabsent.text.normalizing import has_text
from arabsent.validation.cross_validation import Run, cross_validate
from arabsent.validation.exposure import uses_knowledge
from arabsent.validation.fits import ONE_LABEL_ONLY, takes_several_labels
from arabsent.validation.protocols import divided
from arabsent.validation.results import Result

logger = logging.getLogger(__name__)

# Enough for a score within a point, and far quicker than five fits on a large file.
MAX_SCORED_ROWS = 30_000
_SMALL_CLASS_ROWS = 10


@dataclass(frozen=True)
class Training:
    """What `train` made.

    Attributes
    ----------
    model : estimator
        Fitted on all the rows.
    scores : Scores or None
        The cross-validated scores, and `protocol` says in words how they were measured.
    tuned : dict
        The settings that a search chose.
    thresholds : list of Threshold
        Those that were chosen for the aim.
    """

    model: Any
    rows: int
    scores: Scores | None
    protocol: str
    tuned: dict[str, Any]
    thresholds: list[Threshold] = field(default_factory=list)


def train(
    path: FilePath | Sequence[FilePath],
    output: str | os.PathLike[str],
    pipeline: Pipeline | None = None,
    *,
    reading: Reading = AUTOMATIC,
    rules: LabelRules = NO_RULES,
    folds: int = 5,
    seed: int = 0,
    all_rows: bool = False,
    aim: Aim | None = None,
    suspects: FilePath | None = None,
    allow_training_rows: bool = False,
) -> Training:
    """Cross-validate a pipeline on a labelled file, then fit it on every row and save it.

    Parameters
    ----------
    path : path or list of paths
        Tables of texts and labels. Where a text is in several, the last one's label counts.
    output : path
        The model file to write.
    pipeline : Pipeline, optional
        Unfitted, as from `build_pipeline`. The default classifier if left out.
    reading : Reading
        Overrides for what is otherwise found out from the file.
    rules : LabelRules
        Labels to map and to drop.
    folds : int, default=5
        0 skips the score.
    seed : int, default=0
        Seeds the folds.
    all_rows : bool, default=False
        Also train on the rows that a column `split` marks as `test`.
    aim : Aim, optional
        A precision or a recall to reach. Its threshold is chosen on the held-out folds.
    suspects : path, optional
        A table to write, of the rows whose labels look wrong on the held-out folds.
    allow_training_rows : bool, default=False
        Consent to saving a kernel SVM, whose support vectors are training rows.
    """
    pipeline = build_pipeline(random_state=seed) if pipeline is None else pipeline
    if has_kernel_svm(pipeline) and not allow_training_rows:
        raise ArabsentError(
            TRAINING_ROWS_NOTICE + " Pass {setting} to accept that, or use linear-svm.",
            "holds_training_rows",
            setting=Setting("allow_training_rows", True),
        )
    if not folds and (aim or suspects):
        raise ArabsentError(
            "A threshold and {suspects} need held-out rows, so {folds} cannot be 0.",
            "settings_clash",
            **settings("suspects", "folds"),
        )
    paths = one_or_several(path)
    vector_files = [v for k, v in pipeline.get_params().items() if k.endswith("__vectors")]
    check_model_output(output, *paths_among(*paths, *vector_files))
    if suspects is not None:
        check_table_output(suspects, *paths)
    dataset = _usable_rows(_read(paths, reading, rules, category_columns(pipeline)), all_rows)
    if dataset.several and not takes_several_labels(pipeline):
        wording = ONE_LABEL_ONLY + " Use that, or read each cell as one label with {setting}."
        raise ArabsentError(wording, "settings_clash", setting=Setting("several_labels", False))
    if aim:
        aim.among(dataset.classes)
    _check_categories(dataset, category_columns(pipeline))
    _check_classes(dataset)
    check_kernel_rows(pipeline, len(dataset), dataset.name)

    scores, protocol, thresholds = None, "", []
    if folds:
        most_rows = len(dataset) if suspects else MAX_SCORED_ROWS
        result, protocol = _cross_validate(pipeline, dataset, folds, seed, most_rows)
        scores, (held_out,) = result.scores, result.predictions
        if aim:
            thresholds = find_thresholds(held_out, aim)
            protocol += " The score is that of the model's own labels, before the threshold."
        if suspects is not None:
            write_table(doubtful := suspect_rows(held_out), suspects)
            logger.info(f"Wrote {len(doubtful):,} rows whose labels look wrong to {suspects}.")
    logger.info(f"Training on all {len(dataset):,} rows.")
    fitted = clone(pipeline).fit(
        with_categories(dataset.texts, dataset.categories), dataset.targets
    )
    model = fitted[0] if len(fitted) == 1 else fitted  # Alone, a classifier can explain itself.
    model = with_thresholds(model, thresholds) if thresholds else model
    save(model, output, allow_training_rows=allow_training_rows)
    return Training(model, len(dataset), scores, protocol, tuned_settings(fitted[-1]), thresholds)


def _read(
    paths: list[FilePath], reading: Reading, rules: LabelRules, categories: Sequence[str]
) -> Dataset:
    if not paths:
        raise ArabsentError("Name a labelled file to train on.")
    datasets = []
    for path in dict.fromkeys(paths):
        try:
            datasets.append(read_dataset(path, reading, categories=categories))
        except ArabsentError as error:
            raise error.within(path) if len(paths) > 1 else error from None
    dataset = combine(datasets)
    rules.check(dataset.classes)
    return dataset.relabelled(rules)


def _usable_rows(dataset: Dataset, all_rows: bool) -> Dataset:
    if dataset.is_test is not None and not all_rows:
        kept = (
            "Left out the {rows:,} rows whose split is test, for `evaluate`; {all} trains on them."
        )
        logger.info(Notice(kept, rows=dataset.is_test.sum(), all=Setting("all_rows", True)))
        dataset = dataset.training_rows()
    dataset = replace(dataset, is_test=None)
    judged = has_text(dataset.texts)
    if judged.all():
        return dataset
    logger.info(f"Left out {(~judged).sum():,} of the rows, for having no text to judge.")
    return dataset.take(judged)


def _check_categories(dataset: Dataset, names: tuple[str, ...]) -> None:
    for name, cells in zip(names, dataset.categories, strict=True):
        if name.isdigit():  # In the next file, that position may hold something else.
            raise ArabsentError(f"Give the category column {name} by its name.")
        if list(map(label_key, cells)) == list(map(label_key, dataset.labels.tolist())):
            raise ArabsentError(f"The category column {name!r} gives the labels away.")


def _check_classes(dataset: Dataset) -> None:
    given = list(chain.from_iterable(dataset.targets)) if dataset.several else dataset.labels
    labels, counts = np.unique(given, return_counts=True)
    sizes = dict(zip(labels.tolist(), counts.tolist(), strict=True))
    if len(sizes) < 2:
        found = f"only {next(iter(sizes))!r}" if sizes else "no row with both a text and a label"
        raise ArabsentError(f"Training needs at least two classes; {dataset.name} has {found}.")
    if len(sizes) > max(_SMALL_CLASS_ROWS, len(dataset) / 2):
        raise ArabsentError(
            "{rows:,} rows have {labels:,} different labels, so these are hardly classes. "
            "Name the right column with {label_column}, or merge labels with {mapping}.",
            "too_many_classes",
            rows=len(dataset),
            labels=len(sizes),
            **settings("label_column", "mapping"),
        )
    if small := {label: size for label, size in sizes.items() if size < _SMALL_CLASS_ROWS}:
        warning = ArabsentWarning(
            "Too few rows to learn or score well in the small classes: {classes}. Label more, "
            "merge them with {mapping}, or leave them out with {drop}.",
            "small_classes",
            classes=_listed(small),
            **settings("mapping", "drop"),
        )
        warnings.warn(warning, stacklevel=3)
    logger.info(f"Classes: {_listed(sizes)}.")


def _listed(sizes: dict[str, int]) -> str:
    return ", ".join(f"{label!r:.40} ({size:,})" for label, size in sizes.items())


def _cross_validate(
    pipeline: Pipeline, dataset: Dataset, folds: int, seed: int, most_rows: int
) -> tuple[Result, str]:
    sampled = ""
    if len(dataset) > most_rows:
        sampled = f" on a random {MAX_SCORED_ROWS:,} of the {len(dataset):,} rows"
        rows = np.random.default_rng(seed).choice(len(dataset), MAX_SCORED_ROWS, replace=False)
        dataset = dataset.take(np.sort(rows))
    trial = divided(dataset, folds, None, seed=seed, guard=uses_knowledge(pipeline))
    protocol = (
        f"{len(trial.splits)}-fold cross-validation{sampled}, with duplicates kept in one fold."
    )
    if is_neural(pipeline):
        trial, protocol = trial.first_split(), f"One fold, as BERT is slow, of a {protocol}"
    ((result,),) = cross_validate([Run([trial], {"": pipeline}, seed)], Pool(raises=True))
    for note in result.notes[len(trial.all_notes) :]:  # The rest are what the fits warned of.
        warnings.warn(ArabsentWarning("{note}", note=note), stacklevel=3)
    return result, " ".join([protocol, *trial.all_notes])
