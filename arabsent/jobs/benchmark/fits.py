"""One pipeline on one fold, and the keys that say when two such jobs are the same."""

import os
import pickle
import secrets
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import sklearn
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from arabsent import __version__
from arabsent.corpus.dataset import Dataset
from arabsent.features.categories import category_columns, with_categories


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
        return _digest(ascii([cells, self.training.labels.tolist()]))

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
        return training, self.training.labels, testing


class Parts:
    """A classifier, and the steps before it, which other classifiers may share."""

    def __init__(self, steps: Pipeline | None, classifier: BaseEstimator) -> None:
        self.steps, self.classifier = steps, classifier
        self.reads_categories = bool(category_columns(classifier if steps is None else steps))
        values = [classifier, *classifier.get_params().values()]
        values += [] if steps is None else steps.get_params().values()
        self.is_neural = any(type(each).__module__.startswith("arabsent.neural") for each in values)
        self.steps_key = _digest(steps)
        versions = [*_file_stamps(values), __version__, sklearn.__version__]
        self.key = _digest([self.steps_key, classifier, versions])


@dataclass(frozen=True)
class Fit:
    """A model to fit and test on a fold."""

    parts: Parts
    fold: Fold

    @property
    def key(self) -> str:
        """Equal for fits that give the same answers, in any run."""
        return f"{self.fold.key}-{self.parts.key}"

    @property
    def features_key(self) -> str:
        """Equal for fits whose classifiers read the same features."""
        return f"{self.fold.key}-{self.parts.steps_key}-{self.parts.reads_categories}"

    def inputs(self) -> tuple[Any, np.ndarray, Any]:
        return self.fold.inputs(self.parts.reads_categories)


def _digest(value: Any) -> str:
    try:
        return joblib.hash(value, hash_name="sha1")
    except pickle.PicklingError:  # A model that holds a lambda still runs, but shares nothing.
        return secrets.token_hex(20)


def _file_stamps(parameters: list[Any]) -> list[tuple[int, int]]:
    """The size and time of each file that a model names, such as one of word vectors."""
    paths = [Path(value) for value in parameters if isinstance(value, str | os.PathLike)]
    return [
        (path.stat().st_size, path.stat().st_mtime_ns) for path in filter(os.path.isfile, paths)
    ]
