"""Training a model on a labelled file: check, cross-validate, fit, save."""

import logging
import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from tqdm import tqdm

from arabsent.archive import SHIPPED_MODELS
from arabsent.classifiers.kernel_svm import KernelSVM
from arabsent.classifiers.tuning import Tuned, parameter_path
from arabsent.corpus.dataset import Dataset, read_dataset
from arabsent.corpus.exposure import check_exposure
from arabsent.corpus.labels import NO_RULES, LabelRules
from arabsent.corpus.matching import Match
from arabsent.corpus.splits import kfold
from arabsent.errors import ArabsentError
from arabsent.features.categories import category_columns, with_categories
from arabsent.labels.spellings import label_key
from arabsent.metrics.answers import Answers
from arabsent.metrics.scores import Scores
from arabsent.pipelines.building import build_pipeline
from arabsent.pipelines.persistence import save
from arabsent.pipelines.registry import TRAINING_ROWS_NOTICE
from arabsent.tables import AUTOMATIC, Reading, check_output
from arabsent.tables.reading_options import FORMATS
from arabsent.text.normalizing import has_text

logger = logging.getLogger(__name__)

# Enough for a score within a point, and far quicker than five fits on a large file.
MAX_SCORED_ROWS = 30_000
# A kernel SVM's time grows with the square of its rows; past this it would run for days.
MAX_KERNEL_ROWS = 100_000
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
    """

    model: Any
    rows: int
    scores: Scores | None
    protocol: str
    tuned: dict[str, Any]


def train(
    path: str | os.PathLike[str],
    output: str | os.PathLike[str],
    pipeline: Pipeline | None = None,
    *,
    reading: Reading = AUTOMATIC,
    rules: LabelRules = NO_RULES,
    folds: int = 5,
    seed: int = 0,
    all_rows: bool = False,
    allow_training_rows: bool = False,
) -> Training:
    """Cross-validate a pipeline on a labelled file, then fit it on every row and save it.

    Parameters
    ----------
    path : path
        A table of texts and labels.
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
    allow_training_rows : bool, default=False
        Consent to saving a kernel SVM, whose support vectors are training rows.
    """
    pipeline = build_pipeline(random_state=seed) if pipeline is None else pipeline
    if keeps_training_rows(pipeline) and not allow_training_rows:
        raise ArabsentError(
            f"{TRAINING_ROWS_NOTICE} Pass --allow-training-rows to accept that, or use linear-svm."
        )
    _check_model_output(output, path, pipeline)
    dataset = _usable_rows(read_dataset(path, reading, rules, category_columns(pipeline)), all_rows)
    _check_categories(dataset, category_columns(pipeline))
    _check_classes(dataset)
    if keeps_training_rows(pipeline) and len(dataset) > MAX_KERNEL_ROWS:
        raise ArabsentError(
            f"A kernel SVM takes at most {MAX_KERNEL_ROWS:,} rows, and {dataset.name} has "
            f"{len(dataset):,}. Use linear-svm."
        )

    scores, protocol = _cross_validate(pipeline, dataset, folds, seed) if folds else (None, "")
    logger.info(f"Training on all {len(dataset):,} rows.")
    fitted = _fit(pipeline, dataset)
    model = fitted[0] if len(fitted) == 1 else fitted  # Alone, a classifier can explain itself.
    save(model, output, allow_training_rows=allow_training_rows)
    return Training(model, len(dataset), scores, protocol, _tuned_settings(fitted[-1]))


def configure(pipeline: Pipeline, settings: Mapping[str, Any]) -> Pipeline:
    """Set parameters by their short names, such as `C`, in whichever step has them."""
    searched = {
        f"{path}__estimator__{name}"
        for path, part in pipeline.get_params().items()
        if isinstance(part, Tuned)
        for name in part.grid
    }
    for name, value in settings.items():
        if (path := parameter_path(pipeline, name)) in searched:
            raise ArabsentError(f"{name} is chosen by a search here, so it cannot also be set.")
        pipeline.set_params(**{path: value})
    return pipeline


def keeps_training_rows(pipeline: Pipeline) -> bool:
    """Whether it will hold support vectors once it is fitted."""
    return any(isinstance(part, KernelSVM | SVC) for part in pipeline.get_params().values())


def _check_model_output(output: Any, source: Any, pipeline: Pipeline) -> None:
    vector_files = [v for k, v in pipeline.get_params().items() if k.endswith("__vectors")]
    check_output(output, source, *(v for v in vector_files if isinstance(v, str | os.PathLike)))
    if os.fspath(output) in SHIPPED_MODELS:
        raise ArabsentError(
            f"-m {output} always means the shipped model. Write yours to {output}.arabsent."
        )
    if os.fspath(output) == "-" or Path(output).suffix.lower().lstrip(".") in FORMATS:
        raise ArabsentError(f"A model is not a table. Give -o a name such as {_suggest(output)}.")


def _suggest(output: Any) -> str:
    return f"{Path(output).stem.strip('-') or 'model'}.arabsent"


def _usable_rows(dataset: Dataset, all_rows: bool) -> Dataset:
    if dataset.is_test is not None and not all_rows:
        logger.info(
            f"Left out the {dataset.is_test.sum():,} rows whose split is test, for `arabsent "
            "evaluate`; --all-rows trains on them too."
        )
        dataset = dataset.training_rows()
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
    labels, counts = np.unique(dataset.labels, return_counts=True)
    sizes = dict(zip(labels.tolist(), counts.tolist(), strict=True))
    if len(sizes) < 2:
        found = f"only {next(iter(sizes))!r}" if sizes else "no row with both a text and a label"
        raise ArabsentError(f"Training needs at least two classes; {dataset.name} has {found}.")
    if len(sizes) > max(_SMALL_CLASS_ROWS, len(dataset) / 2):
        raise ArabsentError(
            f"{len(dataset):,} rows have {len(sizes):,} different labels, so these are hardly "
            "classes. Name the right column with --label-column, or merge labels with --map."
        )
    if small := {label: size for label, size in sizes.items() if size < _SMALL_CLASS_ROWS}:
        warnings.warn(
            f"Too few rows to learn or score well in the small classes: {_listed(small)}. Label "
            "more, merge them with --map, or leave them out with --drop.",
            stacklevel=3,
        )
    logger.info(f"Classes: {_listed(sizes)}.")


def _listed(sizes: dict[str, int]) -> str:
    return ", ".join(f"{label!r:.40} ({size:,})" for label, size in sizes.items())


def _cross_validate(
    pipeline: Pipeline, dataset: Dataset, folds: int, seed: int
) -> tuple[Scores, str]:
    sampled = ""
    if len(dataset) > MAX_SCORED_ROWS:
        sampled = f" on a random {MAX_SCORED_ROWS:,} of the {len(dataset):,} rows"
        rows = np.random.default_rng(seed).choice(len(dataset), MAX_SCORED_ROWS, replace=False)
        dataset = dataset.take(np.sort(rows))
    exposure = check_exposure([pipeline], dataset.texts)
    pipeline, splits = exposure.fair(pipeline), kfold(dataset.texts, dataset.labels, folds, seed)
    protocol = f"{len(splits)}-fold cross-validation{sampled}, with duplicates kept in one fold."
    if any(type(part).__name__.startswith("Bert") for part in pipeline.get_params().values()):
        splits, protocol = splits[:1], f"One fold, as BERT is slow, of a {protocol}"

    answers, labels = [], []
    for training, testing in tqdm(splits, "Cross-validating", leave=False, disable=None):
        known, tested = dataset.take(training), dataset.take(testing[exposure.scored[testing]])
        if len(tested):
            # A class of one row leaves its fold with a single class, which is then the only guess.
            model = _fit(pipeline if len(known.classes) > 1 else DummyClassifier(), known)
            answers.append(Answers.of(model, with_categories(tested.texts, tested.categories)))
            labels.append(tested.labels)
    scores = Match.identity(dataset.classes).score(
        np.concatenate(labels), Answers.joined(answers), seed
    )
    return scores, f"{protocol} {exposure.note}".strip()


def _fit(model: Any, dataset: Dataset) -> Any:
    return clone(model).fit(with_categories(dataset.texts, dataset.categories), dataset.labels)


def _tuned_settings(classifier: Any, prefix: str = "") -> dict[str, Any]:
    if isinstance(classifier, Tuned):
        return {prefix + k.rpartition("__")[2]: v for k, v in classifier.best_params_.items()}
    settings: dict[str, Any] = {}
    for name, member in getattr(classifier, "named_estimators_", {}).items():
        settings |= _tuned_settings(member, f"{name}__")
    inner = getattr(classifier, "estimator_", None)
    return settings if inner is None else _tuned_settings(inner, prefix)
