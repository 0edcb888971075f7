"""The allow-list of types that a model file may hold.

A file names a type only by a key of `SAVED` or `COMPOSITES`, so it can never choose what gets
imported. Modules load when their type is met, which keeps loading a ready model quick.
"""

from importlib import import_module
from typing import Any

from arabsent.errors import ArabsentError, Setting

# Types with `export_state` and `from_state`, and their modules.
SAVED = {
    "ArabicClassifier": "arabsent.model.classifier",
    "ArabicNormalizer": "arabsent.text.normalizer",
    "ArabicStemmer": "arabsent.text.stemming",
    "ArabiziTransliterator": "arabsent.text.arabizi",
    "BertClassifier": "arabsent.neural.classifier",
    "BertVectorizer": "arabsent.neural.vectorizer",
    "Calibrated": "arabsent.classifiers.margins",
    "CamelPreprocessor": "arabsent.text.camel",
    "CatBoost": "arabsent.classifiers.boosting",
    "LexiconVectorizer": "arabsent.features.lexicon",
    "NgramVectorizer": "arabsent.features.ngrams",
    "RuleBasedClassifier": "arabsent.classifiers.rules",
    "StopWordRemover": "arabsent.text.stop_words",
    "StoredBayes": "arabsent.classifiers.stored.bayes",
    "StoredKernelSVM": "arabsent.classifiers.stored.kernel_svm",
    "StoredLinear": "arabsent.classifiers.stored.linear",
    "StoredPrior": "arabsent.classifiers.stored.linear",
    "StoredTrees": "arabsent.classifiers.stored.trees",
    "StoredVote": "arabsent.classifiers.stored.votes",
    "StrongestColumns": "arabsent.features.selection",
    "SubjectVectorizer": "arabsent.topics.embedding",
    "TextAndCategories": "arabsent.features.categories",
    "Thresholded": "arabsent.classifiers.thresholds",
    "TopicModel": "arabsent.topics.model",
    "VectorScaler": "arabsent.features.scaling",
    "WithCategories": "arabsent.classifiers.categorical",
    "WordVectorizer": "arabsent.features.embeddings",
    "XGBoost": "arabsent.classifiers.boosting",
}

# Containers of other estimators, and the class in `composites` that stores each.
COMPOSITES = {"Pipeline": "StoredPipeline", "FeatureUnion": "StoredUnion"}
_COMPOSITE_MODULES = ("sklearn.pipeline", "arabsent.classifiers.wrappers", "imblearn.pipeline")

# Estimators that are saved as another type, whose `of` reads them: by module, then by name.
CONVERTED = {
    "arabsent.classifiers.majority": {"Majority": "StoredPrior"},
    "arabsent.classifiers.voting": {"Vote": "StoredVote"},
    "sklearn.dummy": {"DummyClassifier": "StoredPrior"},
    "sklearn.ensemble": {
        "AdaBoostClassifier": "StoredTrees",
        "RandomForestClassifier": "StoredTrees",
        "VotingClassifier": "StoredVote",
    },
    "sklearn.linear_model": dict.fromkeys(
        ("LogisticRegression", "LogisticRegressionCV", "SGDClassifier"), "StoredLinear"
    ),
    "sklearn.naive_bayes": dict.fromkeys(
        ("BernoulliNB", "GaussianNB", "MultinomialNB"), "StoredBayes"
    ),
    "sklearn.svm": {"LinearSVC": "StoredLinear", "SVC": "StoredKernelSVM"},
}

# Estimators that only train another, and the attribute that holds the result.
TRAINERS = {
    "arabsent.classifiers.bayes": {"NaiveBayes": "estimator_"},
    "arabsent.classifiers.kernel_svm": {"KernelSVM": "estimator_"},
    "arabsent.classifiers.resampling": {"Oversampled": "estimator_"},
    "arabsent.classifiers.tuning": {"Tuned": "estimator_"},
    "arabsent.classifiers.wrappers": {"Balanced": "estimator_"},
    "sklearn.model_selection": dict.fromkeys(
        ("GridSearchCV", "RandomizedSearchCV"), "best_estimator_"
    ),
}

TRAINING_ROWS_NOTICE = (
    "A kernel SVM keeps many of its training rows as support vectors, so whoever has the model "
    "file can recover their words."
)


def export(estimator: Any, *, allow_training_rows: bool = False) -> tuple[str, dict[str, Any]]:
    """The type name and state to store. Estimators nested in the state are left as they are."""
    name = type(estimator).__name__
    if name in COMPOSITES and _is(estimator, *_COMPOSITE_MODULES):
        return name, _stored_type(name).export_state(estimator)
    if attribute := _look_up(estimator, TRAINERS):
        trained = getattr(_fitted(estimator, attribute), attribute)
        return export(trained, allow_training_rows=allow_training_rows)
    if stored_as := _look_up(estimator, CONVERTED):
        name, estimator = stored_as, _stored_type(stored_as).of(_fitted(estimator, "classes_"))
    if name not in SAVED or not _is(estimator, SAVED[name]):
        from arabsent.classifiers.stored.base import refuse

        refuse(name)
    if getattr(estimator, "holds_training_rows", False) and not allow_training_rows:
        raise ArabsentError(
            TRAINING_ROWS_NOTICE + " To save it all the same, pass {setting}.",
            "holds_training_rows",
            setting=Setting("allow_training_rows", True),
        )
    return name, estimator.export_state()


def restore(name: str, state: dict[str, Any]) -> Any:
    """Rebuild an estimator whose nested estimators have been restored already."""
    if name not in SAVED and name not in COMPOSITES:
        raise ArabsentError(f"it holds a {name!r:.60}, a type that this release does not know")
    return _stored_type(name).from_state(state)


def _stored_type(name: str) -> Any:
    if name in COMPOSITES:
        return getattr(import_module("arabsent.pipelines.composites"), COMPOSITES[name])
    return getattr(import_module(SAVED[name]), name)


def _is(estimator: Any, *modules: str) -> bool:
    """Whether it is the very class of its name in one of the modules, not a namesake or heir."""
    kind = type(estimator)
    return any(kind is getattr(import_module(module), kind.__name__, None) for module in modules)


def _look_up(estimator: Any, table: dict[str, dict[str, str]]) -> str | None:
    name = type(estimator).__name__
    found = (row[name] for module, row in table.items() if name in row and _is(estimator, module))
    return next(found, None)


def _fitted(estimator: Any, attribute: str) -> Any:
    from sklearn.utils.validation import check_is_fitted

    check_is_fitted(estimator, attribute)
    return estimator
