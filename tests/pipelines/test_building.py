"""Whatever can be built trains on string labels, and predicts the same once saved and loaded."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline

from arabsent.classifiers.deciding import category_columns, choose
from arabsent.errors import ArabsentError
from arabsent.inputs import with_categories
from arabsent.pipelines import names
from arabsent.pipelines.building import build_pipeline

FEW = {"n_estimators": 8, "dimensions": 12, "epochs": 30}


def quick(classifier, features=None, **choices):
    for booster in ("xgboost", "catboost"):
        if booster in classifier:
            pytest.importorskip(booster)
    pipeline = build_pipeline(classifier, features, n_jobs=1, **choices)
    paths = {path: path.rpartition("__")[2] for path in pipeline.get_params()}
    return pipeline.set_params(**{path: FEW[name] for path, name in paths.items() if name in FEW})


def check(pipeline, rows, labels, reloaded, least=0.8):
    assert type(pipeline) is Pipeline
    pipeline.fit(rows[:90], labels[:90])
    probabilities, predicted = pipeline.predict_proba(rows), pipeline.predict(rows)
    assert np.mean(predicted[90:] == labels[90:]) >= least
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-5)
    assert predicted.tolist() == pipeline.classes_[choose(pipeline, None, probabilities)].tolist()
    again = reloaded(reloaded(pipeline))
    assert again.predict(rows).tolist() == predicted.tolist()
    np.testing.assert_allclose(again.predict_proba(rows), probabilities, atol=1e-5)
    np.testing.assert_allclose(again.predict_proba(rows[7:8]), probabilities[7:8], atol=1e-5)
    assert again.predict_proba(rows[:0]).shape == (0, len(pipeline.classes_))
    return again


@pytest.mark.parametrize("features", ["tfidf", "word2vec", "chars+fasttext"])
@pytest.mark.parametrize("classifier", names.CLASSIFIERS)
def test_every_classifier_on_sparse_dense_and_mixed_features(
    classifier, features, reviews, reloaded
):
    check(quick(classifier, features), *reviews, reloaded, least=0.6)


@pytest.mark.parametrize("classifier", names.CLASSIFIERS)
def test_every_classifier_on_two_classes_of_numbers(classifier, reviews, reloaded):
    texts, labels = reviews
    labels = [5 if label == "good" else 1 for label in labels]
    again = check(quick(classifier, "bow:1", imbalance="none"), texts, labels, reloaded)
    assert again.classes_.tolist() == [1, 5]


@pytest.mark.parametrize("classifier", [*names.PRESETS, "hard:catboost+xgboost+nb+adaboost"])
def test_votes(classifier, reviews, reloaded):
    check(quick(classifier, "tfidf:1"), *reviews, reloaded)


@pytest.mark.parametrize(
    ("features", "preprocess"),
    [
        ("bow:3+tfidf:1+tfidf:3", "raw"),
        ("tfidf+lexicon", "arabizi+stopwords+root-stem"),
        ("word2vec:cbow+chars", "light-stem"),
        ("fasttext:cbow+bow", "raw"),
        ("vectors", ()),
    ],
)
def test_features_and_steps(features, preprocess, reviews, reloaded):
    check(quick("lr", features, preprocess=preprocess), *reviews, reloaded)


@pytest.mark.parametrize(("classifier", "least"), [("default", 0.9), ("majority", 0.3)])
def test_classifiers_that_read_texts(classifier, least, reviews, reloaded):
    check(quick(classifier), *reviews, reloaded, least)


def test_the_default_classifier_can_be_tuned_and_preprocessed(reviews, reloaded):
    pipeline = quick("default", preprocess="light-stem", imbalance="none", tune=True)
    saved = check(pipeline, *reviews, reloaded)[-1].get_params()
    assert (saved["C"], saved["class_weight"]) == (pipeline[-1].best_params_["C"], None)


def test_rules_after_transliteration(reviews, reloaded):
    pipeline = build_pipeline("rules", preprocess="arabizi").fit(*reviews)
    assert reloaded(pipeline).predict(["الخدمة ممتازة"]).tolist() == ["good"]


@pytest.mark.parametrize("classifier", ["linear-svm", "nb", "adaboost", "soft:sgd+rf"])
def test_tuning_with_smote(classifier, reviews, reloaded):
    check(quick(classifier, "tfidf:1", imbalance="smote", tune=True), *reviews, reloaded)


@pytest.mark.parametrize("classifier", [*names.CLASSIFIERS, "soft-all"])
def test_eight_rows_against_two_train_with_smote_and_a_warning(classifier, reviews):
    texts, labels = reviews[0][:10], ["common"] * 8 + ["rare"] * 2
    with pytest.warns(UserWarning, match="class ('rare' )?is small"):
        pipeline = quick(classifier, "tfidf", imbalance="smote").fit(texts, labels)
    assert pipeline.classes_.tolist() == ["common", "rare"]


@pytest.mark.parametrize("classifier", ["lr-cv", "kernel-svm", "nb"])
def test_one_row_of_each_class(classifier):
    pipeline = quick(classifier, "tfidf+word2vec", tune=True).fit(["حلو", "زفت"], ["+", "-"])
    assert pipeline.predict(["حلو", "زفت"]).tolist() == ["+", "-"]


@pytest.mark.parametrize("features", ["tfidf", "word2vec"])
def test_a_categorical_column_joins_the_text(features, reviews, reloaded):
    texts, _ = reviews
    cities = ["بيروت", " Amman", "amman", "جدة"] * 30
    labels = ["yes" if city == "جدة" else "no" for city in cities]
    pipeline = quick("lr", features, imbalance="smotenc", categories=["city"])
    again = check(pipeline, with_categories(texts, [cities]), labels, reloaded, least=1)
    assert category_columns(again) == ("city",)
    frame = pd.DataFrame({"city": ["جدة", "AMMAN"], "comment": texts[:2]})
    assert again.predict(frame).tolist() == ["yes", "no"]
    with pytest.raises(ArabsentError, match="city"):
        again.predict(texts)
    with pytest.raises(ArabsentError, match="city"):
        again.predict(frame.rename(columns={"city": "town"}))


def test_a_blank_cell_does_not_change_the_other_rows_numeric_categories():
    frame = pd.DataFrame({"text": "اكل", "branch": [1, 2] * 10})
    pipeline = quick("lr", "tfidf", categories=["branch"]).fit(frame, ["a", "b"] * 10)
    with_blank = pd.DataFrame({"text": "اكل", "branch": [1, 2, None]})
    assert pipeline.predict(with_blank)[:2].tolist() == ["a", "b"]


def test_the_same_seed_gives_the_same_model(reviews):
    pipeline = quick("soft:rf+sgd", "fasttext", imbalance="smote")
    first, second = (clone(pipeline).fit(*reviews).predict_proba(reviews[0]) for _ in range(2))
    np.testing.assert_array_equal(first, second)


def test_it_is_an_ordinary_estimator(reviews):
    assert cross_val_score(quick("hard:lr+nb+sgd", "tfidf"), *reviews, cv=2).min() > 0.8
