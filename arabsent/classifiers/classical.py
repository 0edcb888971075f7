"""The classical classifiers by name, each with its settings, its grid and its wrappers."""

from typing import Any

from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from arabsent.classifiers.bayes import NaiveBayes
from arabsent.classifiers.boosting import CatBoost, XGBoost
from arabsent.classifiers.kernel_svm import KernelSVM
from arabsent.classifiers.margins import Calibrated
from arabsent.classifiers.resampling import Oversampled
from arabsent.classifiers.tuning import Tuned, parameter_path
from arabsent.classifiers.wrappers import Balanced, Pipeline
from arabsent.compiled import thread_count
from arabsent.features.selection import StrongestColumns

GRIDS: dict[str, dict[str, list[float]]] = {
    "lr": {"C": [0.1, 0.3, 1, 3, 10, 30, 100]},
    "lr-cv": {"C": [0.1, 1, 10, 100]},
    "linear-svm": {"C": [0.01, 0.03, 0.1, 0.3, 1, 3]},
    "kernel-svm": {"C": [0.3, 1, 3, 10]},
    "sgd": {"alpha": [1e-5, 1e-4, 3e-4, 1e-3, 1e-2]},
    "nb": {"alpha": [0.01, 0.03, 0.1, 0.3, 1]},
    "bnb": {"alpha": [0.01, 0.03, 0.1, 0.3, 1]},
    "rf": {"min_samples_leaf": [1, 2, 4, 8]},
    "adaboost": {"max_depth": [1, 3], "learning_rate": [0.3, 1]},
    "xgboost": {"max_depth": [3, 6], "learning_rate": [0.1, 0.3]},
    "catboost": {"max_depth": [4, 6], "learning_rate": [0.1, 0.3]},
}
# Trees spend their time on columns that are nearly all zero, so they get only the strongest.
_TREES = ("rf", "adaboost", "xgboost", "catboost")
# AdaBoost has probabilities of its own, but they hardly differ from row to row.
_MARGIN_ONLY = ("linear-svm", "kernel-svm", "sgd", "adaboost")


def make_classifier(
    name: str, imbalance: str, tune: bool, n_categorical: int, seed: int | None, n_jobs: int | None
) -> Any:
    """An unfitted classifier that takes any labels and any matrix, and gives probabilities."""
    model = _bare_classifier(name, seed, thread_count(n_jobs))
    if imbalance == "weights":
        if "class_weight" in model.get_params(deep=False):
            model.set_params(class_weight="balanced")
        else:
            model = Balanced(model)
    if name in _TREES:
        model = Pipeline([("select", StrongestColumns()), (name, model)])
    # Inside the search, so that no synthetic row is made from a row that it validates on.
    if imbalance in ("smote", "smotenc"):
        model = Oversampled(model, n_categorical=n_categorical, random_state=seed)
    if tune or name == "lr-cv":
        searched = "lr" if tune and name == "lr-cv" else name  # Tuning gives it the finer grid.
        grid = {parameter_path(model, key): values for key, values in GRIDS[searched].items()}
        model = Tuned(model, grid, random_state=seed)
    return Calibrated(model, random_state=seed) if name in _MARGIN_ONLY else model


def _bare_classifier(name: str, seed: int | None, threads: int) -> Any:
    # Newton's method holds a few copies of the weights, where L-BFGS holds over twenty.
    logistic = LogisticRegression(solver="newton-cg", max_iter=200)
    return {
        "lr": logistic,
        "lr-cv": logistic,
        # The default tolerance takes twice as long to give the same labels.
        "linear-svm": LinearSVC(C=0.3, tol=0.01, max_iter=5000, random_state=seed),
        "kernel-svm": KernelSVM(),
        "sgd": SGDClassifier(random_state=seed),
        "nb": NaiveBayes(alpha=0.1),
        "bnb": BernoulliNB(alpha=0.1),
        "rf": RandomForestClassifier(max_leaf_nodes=10_000, n_jobs=threads, random_state=seed),
        "adaboost": AdaBoostClassifier(
            DecisionTreeClassifier(max_depth=3, max_features=0.2),
            n_estimators=100,
            random_state=seed,
        ),
        "xgboost": XGBoost(n_jobs=threads, random_state=seed),
        "catboost": CatBoost(n_jobs=threads, random_state=seed),
    }[name]
