"""Choosing a classifier's settings by cross-validation inside its training rows."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import check_consistent_length, check_X_y

from arabsent.classifiers.wrappers import Wrapper
from arabsent.errors import ArabsentError
from arabsent.inputs import as_texts
from arabsent.labels.encoding import encode_labels
from arabsent.text.duplicates import duplicate_key
from arabsent.text.normalizing import normalize

# More rows than this hardly move the best setting, and each is fitted many times over.
_MAX_SEARCH_ROWS = 50_000


class Tuned(Wrapper):
    """Search a grid for the best macro-F1, then fit the best setting on all rows.

    Unlike a bare `GridSearchCV`, it keeps equal rows in one fold and copes with tiny classes.

    Parameters
    ----------
    estimator : classifier
        Of features or of texts.
    grid : dict
        The values to try for each parameter.
    folds : int, default=3
    random_state : int, default=0

    Attributes
    ----------
    best_params_ : dict
        Empty if there were too few rows to validate on.
    """

    def __init__(
        self,
        estimator: Any,
        grid: dict[str, Any],
        *,
        folds: int = 3,
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.grid = grid
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Search, then fit."""
        if _reads_texts(self.estimator):
            classes, codes = encode_labels(y)
            X, y = as_texts(X), classes[codes]
            check_consistent_length(X, y)
        else:
            X, y = check_X_y(X, y, accept_sparse="csr")
        self.best_params_ = {}
        if splits := inner_folds(X, y, self.folds, self.random_state):
            scorer = make_scorer(f1_score, average="macro", zero_division=0, pos_label=None)
            search = GridSearchCV(
                self.estimator,
                self.grid,
                scoring=scorer,
                cv=splits,
                refit=False,
                error_score="raise",
            )
            self.best_params_ = search.fit(X, y).best_params_
        self.estimator_ = clone(self.estimator).set_params(**self.best_params_).fit(X, y)
        return self


def _reads_texts(estimator: Any) -> bool:
    """Pipelines and unions do not pass on this tag of their steps."""
    if isinstance(estimator, Pipeline | FeatureUnion):
        steps = estimator.steps if isinstance(estimator, Pipeline) else estimator.transformer_list
        return _reads_texts(next(step for _, step in steps if hasattr(step, "fit")))
    return get_tags(estimator).input_tags.string


def inner_folds(
    X: Any, y: np.ndarray, folds: int, seed: int | None
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Stratified (train, test) row numbers, equal rows together, every class in training."""
    rng = np.random.default_rng(seed)
    rows = rng.permutation(len(y))[:_MAX_SEARCH_ROWS]
    classes = np.unique(y, return_inverse=True)[1]
    if isinstance(X, list):
        fingerprints = np.array([duplicate_key(text) for text in normalize(X)], dtype=object)
    else:  # A random projection tells rows apart. Rounding it hides the order in which BLAS adds.
        fingerprints = (X @ rng.standard_normal(X.shape[1])).astype(np.float32)
    _, firsts, groups = np.unique(fingerprints[rows], return_index=True, return_inverse=True)
    fold_of_group = np.empty(len(firsts), dtype=int)
    fold_of_group[np.lexsort((firsts, classes[rows[firsts]]))] = np.arange(len(firsts)) % folds

    unused, always_trained = -2, -1
    fold_of_row = np.full(len(y), unused)
    fold_of_row[rows] = fold_of_group[groups]
    for label in range(classes.max() + 1):
        members = classes == label
        if len(np.unique(fold_of_row[members & (fold_of_row != unused)])) < 2:
            fold_of_row[members] = always_trained
    return [
        (np.flatnonzero((fold_of_row != fold) & (fold_of_row != unused)), tested)
        for fold in range(folds)
        if len(tested := np.flatnonzero(fold_of_row == fold))
    ]


def parameter_path(estimator: Any, name: str) -> str:
    """The key for `set_params` that `name` stands for, however deeply that parameter is nested.

    `C` finds `classifier__estimator__C`. Where two steps have one, `sgd__alpha` picks a step.
    """
    parameters = estimator.get_params()
    if name in parameters:
        return name
    *steps, last = name.split("__")
    paths = [
        path
        for path in parameters
        if path.rpartition("__")[2] == last and set(steps) <= set(path.split("__"))
    ]
    if len(paths) == 1:
        return paths[0]
    if paths:
        raise ArabsentError(f"{name} could be any of: {', '.join(paths)}. Give one in full.")
    plain = {
        path.rpartition("__")[2]
        for path, value in parameters.items()
        if not isinstance(value, list) and not hasattr(value, "get_params")
    }
    raise ArabsentError(f"No step has a setting {name!r}. They have: {', '.join(sorted(plain))}.")
