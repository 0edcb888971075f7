"""Sentiment and hate-speech analysis for dialectal Arabic and Arabizi."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each public name and its module. They load on first use, so that `import arabsent` is instant.
_HOMES = {
    "ArabsentError": "errors",
    "ArabicNormalizer": "text.normalizer",
    "ArabiziTransliterator": "text.arabizi",
    "romanise": "text.arabizi",
    "sound_key": "text.arabizi",
    "StopWordRemover": "text.stop_words",
    "ArabicStemmer": "text.stemming",
    "CamelPreprocessor": "text.camel",
    "Lexicon": "lexicon",
    "NgramVectorizer": "features.ngrams",
    "LexiconVectorizer": "features.lexicon",
    "WordVectorizer": "features.embeddings",
    "ArabicClassifier": "model.classifier",
    "RuleBasedClassifier": "classifiers.rules",
    "TopicModel": "topics",
    "Rake": "topics",
    "BertVectorizer": "neural.vectorizer",
    "BertClassifier": "neural.classifier",
    "Translator": "neural.translator",
    "build_pipeline": "pipelines.building",
    "build_report": "jobs.reporting",
    "write_report": "web.report",
    "load": "pipelines.persistence",
    "save": "pipelines.persistence",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'arabsent' has no attribute {name!r}")
    return getattr(import_module(f"arabsent.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
