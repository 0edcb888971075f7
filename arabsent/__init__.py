"""Sentiment and hate-speech analysis for dialectal Arabic and Arabizi."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each public name and its module. They load on first use, so that `import arabsent` is instant.
_HOMES = {
    # Whole tasks.
    "score_file": "jobs.scoring",
    "score_files": "jobs.scoring_shards",
    "train": "jobs.training",
    "evaluate": "jobs.evaluation",
    "choose_threshold": "jobs.thresholds",
    "benchmark": "jobs.benchmark",
    "grid_of_pipelines": "jobs.benchmark",
    "write_results": "web.benchmark",
    "write_predictions": "jobs.result_rows",
    "write_fold_scores": "jobs.result_rows",
    "build_report": "jobs.reporting",
    "write_report": "web.report",
    "find_topics": "jobs.topics",
    "write_aspects": "jobs.aspects",
    "judge_targets": "targets.aspects",
    "normalize_file": "jobs.normalizing",
    "transliterate_file": "jobs.transliterating",
    "clean_file": "jobs.cleaning",
    "sample_file": "jobs.sampling",
    "compare_raters": "jobs.agreement",
    "localize": "jobs.localizing",
    "train_translator": "jobs.translating",
    "score_translator": "jobs.translating",
    "distill": "jobs.distilling",
    # What they take, and what they raise.
    "read_table": "tables",
    "no_guard": "tables",
    "Table": "tables",
    "Reading": "tables",
    "load_corpus": "corpus.loading",
    "LabelRules": "corpus.labels",
    "Aim": "jobs.thresholds",
    "Cleaner": "corpus.cleaning",
    "ArabsentError": "errors",
    "ArabsentWarning": "errors",
    # Models and their parts.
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
