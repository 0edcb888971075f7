"""Choosing a classifier's settings by cross-validation inside its training rows."""

from collections.abc import Mapping
from typing import Any, Self

from sklearn.base import clone
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import check_consistent_length, check_X_y

from arabsent.classifiers.wrappers import Wrapper, weighing, weighty_rows
from arabsent.errors import ArabsentError
from arabsent.inputs import as_texts
from arabsent.labels.encoding import encode_labels
from arabsent.model.folding import on_trial
from arabsent.splitting import inner_folds

# More rows than this hardly move the best setting, and each is fitted many times over.
MAX_SEARCH_ROWS = 50_000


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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Search, then fit."""
        if _reads_texts(self.estimator):
            classes, codes = encode_labels(y)
            X, y = as_texts(X), classes[codes]
            check_consistent_length(X, y)
        else:
            X, y = check_X_y(X, y, accept_sparse="csr")
        X, y, sample_weight = weighty_rows(X, y, sample_weight)
        self.best_params_, weights = {}, weighing(sample_weight, len(y))
        if splits := inner_folds(X, y, self.folds, self.random_state, MAX_SEARCH_ROWS):
            scorer = make_scorer(f1_score, average="macro", zero_division=0, pos_label=None)
            search = GridSearchCV(
                self.estimator,
                self.grid,
                scoring=scorer,
                cv=splits,
                refit=False,
                error_score="raise",
            )
            with on_trial():
                self.best_params_ = search.fit(X, y, **weights).best_params_
        self.estimator_ = clone(self.estimator).set_params(**self.best_params_)
        self.estimator_.fit(X, y, **weights)
        return self


def _reads_texts(estimator: Any) -> bool:
    """Pipelines and unions do not pass on this tag of their steps."""
    if isinstance(estimator, Pipeline | FeatureUnion):
        steps = estimator.steps if isinstance(estimator, Pipeline) else estimator.transformer_list
        return _reads_texts(next(step for _, step in steps if hasattr(step, "fit")))
    return get_tags(estimator).input_tags.string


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


def tuned_settings(classifier: Any, prefix: str = "") -> dict[str, Any]:
    """What the searches within a fitted classifier chose, by the settings' short names."""
    if isinstance(classifier, Tuned):
        return {prefix + k.rpartition("__")[2]: v for k, v in classifier.best_params_.items()}
    settings: dict[str, Any] = {}
    for name, member in getattr(classifier, "named_estimators_", {}).items():
        settings |= tuned_settings(member, f"{name}__")
    inner = getattr(classifier, "estimator_", None)
    return settings if inner is None else tuned_settings(inner, prefix)
