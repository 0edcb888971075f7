"""The allow-list of types that a model file may hold.

A file names a type only by a key of `SAVED`, so it can never choose what gets imported. Modules
load when their type is met, which keeps loading a shipped model quick.
"""

from importlib import import_module
from typing import Any

from arabsent.errors import ArabsentError

# Types with `export_state` and `from_state`, and their modules.
SAVED = {
    "ArabicClassifier": "arabsent.classifiers.default",
    "ArabicNormalizer": "arabsent.text.normalizer",
    "ArabicStemmer": "arabsent.text.stemming",
    "ArabiziTransliterator": "arabsent.text.arabizi",
    "BertClassifier": "arabsent.neural.classifier",
    "BertVectorizer": "arabsent.neural.vectorizer",
    "CamelPreprocessor": "arabsent.text.camel",
    "LexiconVectorizer": "arabsent.features.lexicon",
    "NgramVectorizer": "arabsent.features.ngrams",
    "RuleBasedClassifier": "arabsent.classifiers.rules",
    "StopWordRemover": "arabsent.text.stop_words",
    "TopicModel": "arabsent.topics",
    "WordVectorizer": "arabsent.features.embeddings",
}


def export(estimator: Any, *, allow_training_rows: bool = False) -> tuple[str, dict[str, Any]]:
    """The type name and state to store. Estimators nested in the state are left as they are."""
    name = type(estimator).__name__
    if name not in SAVED or type(estimator) is not getattr(import_module(SAVED[name]), name):
        raise ArabsentError(
            f"arabsent cannot save a {name} without pickle. Use joblib.dump for this model, and "
            "load that file only where you trust it and with the same library versions."
        )
    return name, estimator.export_state()


def restore(name: str, state: dict[str, Any]) -> Any:
    """Rebuild an estimator whose nested estimators have been restored already."""
    if name not in SAVED:
        raise ArabsentError(f"The model holds a {name!r:.60}, which this release does not know.")
    return getattr(import_module(SAVED[name]), name).from_state(state)
