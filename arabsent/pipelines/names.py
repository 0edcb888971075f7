"""The names from which a pipeline is built. Imports nothing heavy, for the sake of `--help`."""

# These read texts themselves; all other classifiers read features.
TEXT_CLASSIFIERS = ("default", "majority", "rules", "bert")
CLASSIFIERS = (
    "lr", "lr-cv", "linear-svm", "kernel-svm", "sgd", "nb", "bnb", "rf", "adaboost", "xgboost",
    "catboost",
)  # fmt: skip
VOTES = ("hard", "soft")
PRESETS = {
    "hard-lr-rf-bnb": "hard:lr-cv+rf+bnb",
    "soft-lr-rf-bnb": "soft:lr-cv+rf+bnb",
    "hard-lr-rf-sgd": "hard:lr-cv+rf+sgd",
    "soft-lr-rf-sgd": "soft:lr-cv+rf+sgd",
    "hard-rf-svm-sgd": "hard:rf+kernel-svm+sgd",
    "hard-lr-sgd-svm": "hard:lr-cv+sgd+kernel-svm",
    "hard-all": "hard:rf+sgd+kernel-svm+bnb+lr-cv",
    "soft-all": "soft:rf+sgd+kernel-svm+bnb+lr-cv",
}

# What may follow each name after a colon. None stands for any file or model.
FEATURES: dict[str, tuple[str, ...] | None] = {
    "bow": ("1", "2", "3"),
    "tfidf": ("1", "2", "3"),
    "chars": (),
    "lexicon": (),
    "word2vec": ("skipgram", "cbow"),
    "fasttext": ("skipgram", "cbow"),
    "vectors": None,
    "bert": None,
}
# These know whole words as people write them, so stems and stop lists would only hurt them.
WHOLE_WORD_FEATURES = ("lexicon", "bert")

# In the order in which they run.
STEPS = ("arabizi", "raw", "camel", "camel-lemmas", "stopwords", "light-stem", "root-stem")
IMBALANCE = ("none", "weights", "smote", "smotenc")
