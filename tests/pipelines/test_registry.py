"""What a model file may hold, and what it refuses."""

import json

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

import arabsent
from arabsent import archive
from arabsent.classifiers.boosting import CatBoost, XGBoost
from arabsent.errors import ArabsentError
from arabsent.features.ngrams import NgramVectorizer
from arabsent.pipelines import registry
from arabsent.pipelines.building import build_pipeline
from arabsent.text import arabizi
from arabsent.text.normalizer import ArabicNormalizer


def noisy_rows(n_classes):
    rng = np.random.default_rng(0)
    y = np.arange(160) % n_classes
    X = rng.random((160, 6)) + 0.4 * np.eye(6)[y]
    return X * (rng.random(X.shape) < 0.7), y


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        LinearSVC(fit_intercept=False),
        SGDClassifier(loss="log_loss", alpha=0.01, random_state=0),
        SGDClassifier(loss="modified_huber", alpha=0.01, random_state=0),
        BernoulliNB(binarize=0.5),
        MultinomialNB(),
        GaussianNB(),
        RandomForestClassifier(6, min_samples_leaf=2, random_state=0),
        AdaBoostClassifier(n_estimators=8, random_state=0),
        SVC(),
        SVC(kernel="poly", coef0=1, break_ties=True),
        SVC(kernel="sigmoid"),
        VotingClassifier(
            [("a", GaussianNB()), ("b", "drop"), ("c", LinearSVC())], weights=[1, 5, 2]
        ),
        GridSearchCV(LogisticRegression(), {"C": [0.1, 10]}, cv=2),
    ],
    ids=lambda model: type(model).__name__,
)
def test_stored_forms_agree_with_scikit_learn(model, n_classes, reloaded):
    X, y = noisy_rows(n_classes)
    again = reloaded(model.fit(X[:80], y[:80]))
    np.testing.assert_array_equal(again.predict(X), model.predict(X))
    for method in ("predict_proba", "decision_function"):
        assert hasattr(again, method) == hasattr(model, method)
        if hasattr(model, method):
            expected = getattr(model, method)(X)
            np.testing.assert_allclose(getattr(again, method)(X), expected, atol=1e-9)


def test_a_pipeline_of_the_users_own(reviews, reloaded):
    texts, labels = reviews
    steps = arabizi.ArabiziTransliterator(), ArabicNormalizer(), NgramVectorizer(), LinearSVC()
    pipeline = make_pipeline(*steps).fit(texts, labels)
    again = reloaded(pipeline)
    assert list(again.named_steps) == list(pipeline.named_steps)
    np.testing.assert_allclose(again.decision_function(texts), pipeline.decision_function(texts))
    with pytest.raises(ArabsentError, match="only predicts"):
        again[-1].fit(texts, labels)


def test_samplers_are_never_saved(reviews, reloaded):
    own = make_sampling_pipeline(NgramVectorizer(), SMOTE(random_state=0), LinearSVC())
    for pipeline in (own, build_pipeline("lr", "tfidf", imbalance="smote")):
        again = reloaded(pipeline.fit(*reviews))
        assert type(again[-1]).__name__ == "StoredLinear"
        assert not any(hasattr(step, "fit_resample") for step in again)
        assert again.predict(reviews[0]).tolist() == pipeline.predict(reviews[0]).tolist()


@pytest.mark.parametrize("classifier", ["kernel-svm", "hard:nb+kernel-svm"])
def test_support_vectors_need_consent(classifier, reviews, reloaded, tmp_path):
    pipeline = build_pipeline(classifier, "tfidf").fit(*reviews)
    for model in (pipeline, reloaded(pipeline)):
        with pytest.raises(ArabsentError, match="allow_training_rows=True"):
            arabsent.save(model, tmp_path / "refused")
    assert not (tmp_path / "refused").exists()


def test_a_foreign_step_is_refused_by_name(reviews, tmp_path):
    pipeline = make_pipeline(TfidfVectorizer(), LinearSVC()).fit(*reviews)
    with pytest.raises(ArabsentError, match="TfidfVectorizer.*joblib"):
        arabsent.save(pipeline, tmp_path / "model")


@pytest.mark.parametrize("parent", [LinearSVC, ArabicNormalizer])
def test_a_namesake_is_foreign(parent):
    with pytest.raises(ArabsentError, match="joblib"):
        registry.export(type(parent.__name__, (parent,), {})())


def test_an_unfitted_model_is_refused():
    with pytest.raises(NotFittedError):
        registry.export(LinearSVC())


def test_a_file_cannot_name_any_other_type(tmp_path):
    archive.write(tmp_path / "model", {"model": {"$estimator": "Path", "state": {}}})
    with pytest.raises(ArabsentError, match="'Path', a type that this release does not know"):
        arabsent.load(tmp_path / "model")


def put(position, value):
    def change(array):
        array = array.copy()
        array[position] = value
        return array

    return change


FOREST = RandomForestClassifier(2, random_state=0)


@pytest.mark.parametrize(
    ("model", "field", "change"),
    [
        (FOREST, "nodes", put((0, 1), 0)),
        (FOREST, "nodes", put((0, 2), 10**6)),
        (FOREST, "nodes", put((0, 0), 6)),
        (FOREST, "nodes", put((0, 0), -2)),
        (FOREST, "nodes", put((-1, 1), 10**6)),
        (FOREST, "roots", put(1, -1)),
        (FOREST, "thresholds", lambda array: array[:-1]),
        (FOREST, "classes", lambda classes: classes[:-1]),
        (SVC(), "indices", put(0, 6)),
        (SVC(), "indptr", put(1, 10**6)),
        (SVC(), "class_ends", put(0, 10**6)),
        (SVC(), "kernel", lambda _: "precomputed"),
        (LinearSVC(), "weights", put((0, 0), np.nan)),
        (LinearSVC(), "classes", lambda classes: [0, 0, 1]),
        (GaussianNB(), "variances", put((0, 0), 0)),
        (GaussianNB(), "gaussian_columns", put(0, 6)),
    ],
)
def test_inconsistent_arrays_are_refused(model, field, change):
    name, state = registry.export(model.fit(*noisy_rows(3)), allow_training_rows=True)
    registry.restore(name, state)
    with pytest.raises(ValueError):
        registry.restore(name, state | {field: change(state[field])})


def test_a_matrix_of_another_width_never_reaches_the_trees(reloaded):
    with pytest.raises(ArabsentError, match="expecting 6 features"):
        reloaded(FOREST.fit(*noisy_rows(3))).predict(np.ones((2, 9)))


XGBOOST_TREE = ("learner", "gradient_booster", "model", "trees", 0)


@pytest.mark.parametrize(
    ("booster", "keys", "value"),
    [
        (XGBoost, (*XGBOOST_TREE, "left_children", 0), 999),
        (XGBoost, (*XGBOOST_TREE, "right_children", 0), 0),
        (XGBoost, (*XGBOOST_TREE, "split_indices", 0), 6),
        (XGBoost, (*XGBOOST_TREE, "id"), 999),
        (XGBoost, (*XGBOOST_TREE[:3], "tree_info", 0), 3),
        (CatBoost, ("oblivious_trees", 0, "splits", 0, "split_index"), 10**6),
        (CatBoost, ("oblivious_trees", 0, "leaf_values"), [0.0]),
        (CatBoost, ("features_info", "float_features", 0, "flat_feature_index"), 99),
    ],
)
def test_an_inconsistent_booster_never_reaches_its_library(booster, keys, value):
    pytest.importorskip(booster.__name__.lower())
    name, state = registry.export(booster(n_estimators=2, n_jobs=1).fit(*noisy_rows(3)))
    part = document = json.loads(state["document"].tobytes())
    for key in keys[:-1]:
        part = part[key]
    part[keys[-1]] = value
    state["document"] = np.frombuffer(json.dumps(document).encode(), np.uint8)
    with pytest.raises(ValueError, match="tree|booster"):
        registry.restore(name, state)
