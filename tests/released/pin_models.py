"""Save one small model of every type, with its answers, where `models/` has none yet.

Run it as a script, with the release to pin on PYTHONPATH and every extra installed.
"""

import csv
import json
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from probes import PROBES, answers
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, SGDClassifier
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.svm import SVC, LinearSVC

import arabsent
from arabsent import archive
from arabsent.classifiers.bayes import NaiveBayes
from arabsent.classifiers.boosting import CatBoost, XGBoost
from arabsent.classifiers.categorical import WithCategories
from arabsent.classifiers.kernel_svm import KernelSVM
from arabsent.classifiers.margins import Calibrated
from arabsent.classifiers.resampling import Oversampled
from arabsent.classifiers.thresholds import Thresholded
from arabsent.classifiers.tuning import Tuned
from arabsent.classifiers.voting import Vote
from arabsent.classifiers.wrappers import Balanced
from arabsent.features.categories import TextAndCategories
from arabsent.features.scaling import VectorScaler
from arabsent.features.selection import StrongestColumns
from benchmarks.small_models import tiny_encoder

HERE = Path(__file__).resolve().parent
with (HERE / "examples/labelled.csv").open(encoding="utf-8-sig") as file:
    TEXTS, LABELS = zip(*((row["text"], row["label"]) for row in csv.DictReader(file)), strict=True)
WORDS = set(" ".join(arabsent.ArabicNormalizer().transform([*TEXTS, *PROBES])).split())


def ngrams(size=120, **settings):
    return arabsent.NgramVectorizer(max_features=size, **settings)


def plain(**settings):
    return arabsent.ArabicClassifier(knowledge=False, **settings)


def trained(kind, **settings):
    return arabsent.WordVectorizer(kind, dimensions=6, epochs=100, **settings)


def classifiers():
    members = [("lr", LogisticRegression()), ("nb", MultinomialNB()), ("bnb", BernoulliNB())]
    return [
        LogisticRegression(C=10),
        LogisticRegressionCV(Cs=3, cv=2),
        LinearSVC(random_state=0),
        SGDClassifier(loss="modified_huber", alpha=0.01, random_state=0),
        MultinomialNB(),
        BernoulliNB(),
        RandomForestClassifier(5, random_state=0),
        AdaBoostClassifier(n_estimators=8, random_state=0),
        XGBoost(n_estimators=4, max_depth=2),
        CatBoost(n_estimators=4, max_depth=2),
        KernelSVM(),
        SVC(kernel="poly", coef0=1),
        Vote(members),
        VotingClassifier(members, voting="soft", weights=[3, 2, 1]),
        Calibrated(LinearSVC(random_state=0)),
        DummyClassifier(),
        Balanced(MultinomialNB()),
        Oversampled(LogisticRegression()),
        Tuned(LogisticRegression(), {"C": [1, 10]}),
        GridSearchCV(LogisticRegression(), {"C": [1, 10]}, cv=2),
        RandomizedSearchCV(MultinomialNB(), {"alpha": [0.1, 1]}, n_iter=2, cv=2),
    ]


def models(encoder):
    """Each unfitted model, under the name of the type that it is there for."""
    own_words = [{"بومبا": 3, "بارد": 0}, [{"term": "فرع", "aspect": "branch"}]]
    stems = make_pipeline(arabsent.ArabicNormalizer(), arabsent.ArabicStemmer("root"))
    union = make_union(ngrams(), make_pipeline(trained("word2vec"), VectorScaler()))
    return {type(last).__name__: make_pipeline(ngrams(), last) for last in classifiers()} | {
        "Pipeline": make_sampling_pipeline(
            arabsent.ArabicNormalizer(), ngrams(), SMOTE(random_state=0), LogisticRegression()
        ),
        "FeatureUnion": make_pipeline(
            union.set_params(transformer_weights={"pipeline": 0.5}), LogisticRegression()
        ),
        "ArabicClassifier": arabsent.ArabicClassifier(),
        "ArabicClassifier-no-knowledge": arabsent.ArabicClassifier(knowledge=False),
        "ArabicClassifier-several": plain(),
        "ArabicClassifier-ordered": plain(ordered=["negative", "neutral", "positive"]),
        "ArabicClassifier-many": arabsent.ArabicClassifier(),
        "Thresholded": Thresholded(plain(), ["negative"], 0.2),
        "WithCategories": Pipeline([("categories", WithCategories(plain(), ["city"]))]),
        "ArabicNormalizer": arabsent.ArabicNormalizer(),
        "ArabicNormalizer-switched": arabsent.ArabicNormalizer(
            hamza=False, links=False, mentions=False, remove_emoji=True, remove_numbers=True
        ),
        "ArabiziTransliterator": arabsent.ArabiziTransliterator(),
        "StopWordRemover": arabsent.StopWordRemover("levantine", extra=["الطلب"], keep=["بس"]),
        "LexiconVectorizer": arabsent.LexiconVectorizer(dialects="levantine"),
        "RuleBasedClassifier": arabsent.RuleBasedClassifier(own_words, dialects="levantine"),
        "ArabicStemmer": arabsent.ArabicStemmer(),
        "CamelPreprocessor": arabsent.CamelPreprocessor(),
        "NgramVectorizer": ngrams(30, char_ngrams=(3, 4), weighting="count"),
        "WordVectorizer": trained("word2vec", preprocessor=stems),
        "WordVectorizer-fasttext": trained("fasttext"),
        "WordVectorizer-shipped": arabsent.WordVectorizer(),
        "TopicModel": arabsent.TopicModel(6),
        "TopicModel-sparse": arabsent.TopicModel(4, embedder=ngrams(40)),
        "BertVectorizer": make_pipeline(arabsent.BertVectorizer(encoder), LogisticRegression()),
        "BertClassifier": arabsent.BertClassifier(encoder, learning_rate=1e-2, batch_size=8),
        "VectorScaler": make_pipeline(trained("word2vec"), VectorScaler()),
        "StrongestColumns": make_pipeline(ngrams(), StrongestColumns(10)),
        "TextAndCategories": Pipeline(
            [("categories", TextAndCategories(ngrams(), ["city"])), ("lr", LogisticRegression())]
        ),
        "NaiveBayes": make_pipeline(union, NaiveBayes()),
        "GaussianNB": make_pipeline(trained("word2vec"), GaussianNB()),
    }


def thin(state):
    """Cut down, in place, the megabytes of shipped tables that a saved model copies.

    The layout stays as it is, and the answers are those of the thinned file.
    """
    for part in state.values() if isinstance(state, dict) else state:
        if isinstance(part, dict | list):
            thin(part)
    if not isinstance(state, dict):
        return
    if "key_gaps" in state:
        kept = np.unique(
            np.argsort(-np.abs(state["weights"]), axis=1)[:, : 8000 // len(state["weights"])]
        )
        keys = np.cumsum(state["key_gaps"])[kept]
        state["key_gaps"] = np.diff(keys, prepend=0).astype(np.uint32)
        state["weights"] = state["weights"][:, kept]
    if "levels" in state:
        words, pieces = state["words"].split("\n"), np.arange(1000)
        kept = [row for row, word in enumerate(words) if word in WORDS]
        rows = np.concatenate([kept, len(words) + pieces])
        state |= {"words": "\n".join(words[row] for row in kept), "pieces": state["pieces"][pieces]}
        state |= {"levels": state["levels"][rows], "steps": state["steps"][rows]}
    if "tilts" in state:
        state["tilts"] = np.where(np.abs(state["tilts"]) > 30, state["tilts"], 0)
    if "votes" in state:
        state["votes"] = np.where(np.abs(state["votes"]) > 11, state["votes"], 0)
    if "branches" in state:
        _keep_short_words(state)


def _keep_short_words(vocabulary, letters=3):
    branches, inner, end = vocabulary["branches"], 0, 1
    for _ in range(letters):  # The trie is stored a level at a time.
        inner, end = end, 1 + int(np.bitwise_count(branches[:end] >> 1).sum())
    branches = np.concatenate([branches[:inner], branches[inner:end] & 1])
    words = int((branches & 1).sum())
    vocabulary |= {name: table[..., :words] for name, table in vocabulary.items()}
    vocabulary["branches"] = branches


def pin(name, model):
    path = HERE / f"models/{name}.arabsent"
    if not path.exists():
        rows, labels = TEXTS, LABELS
        if name == "ArabicClassifier-several":
            labels = [
                [label, "long"][: 1 + (len(text) > 30)]
                for text, label in zip(rows, labels, strict=True)
            ]
        if name == "ArabicClassifier-many":
            labels = [f"{label} {row % 7}" for row, label in enumerate(labels)]
        if name in ("TextAndCategories", "WithCategories"):
            rows = [[text, "جدة" if len(text) % 3 else "بيروت"] for text in TEXTS]
        arabsent.save(model.fit(rows, labels), path, allow_training_rows=True)
        thin(content := archive.read(path))
        archive.write(path, content)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, model in models(tiny_encoder("encoder", TEXTS)).items():
            pin(name, model)
    for path in HERE.glob("models/*.arabsent"):
        if not path.with_suffix(".json").exists():
            said = json.dumps(answers(arabsent.load(path)), ensure_ascii=False)
            # The escape that Python gives a lone surrogate is also JSON's.
            path.with_suffix(".json").write_text(said + "\n", "utf-8", "backslashreplace")
