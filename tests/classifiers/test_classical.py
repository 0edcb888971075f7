"""The wrappers around the classical classifiers."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, recall_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, LinearSVC

from arabsent.classifiers import kernel_svm
from arabsent.classifiers.bayes import NaiveBayes
from arabsent.classifiers.boosting import CatBoost, XGBoost
from arabsent.classifiers.margins import Calibrated
from arabsent.classifiers.resampling import Oversampled
from arabsent.classifiers.stored.boosters import check_catboost
from arabsent.classifiers.tuning import Tuned, parameter_path
from arabsent.classifiers.wrappers import Balanced
from arabsent.errors import ArabsentError
from arabsent.features.categories import SLOTS
from arabsent.features.selection import StrongestColumns
from arabsent.pipelines.building import build_pipeline

X, Y = make_classification(900, 8, weights=[0.9], class_sep=0.5, flip_y=0, random_state=0)
FORMS = pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])


@pytest.mark.parametrize("wrapper", [Balanced, Oversampled])
def test_the_small_class_is_found_more_often(wrapper):
    plain, wrapped = LogisticRegression().fit(X, Y), wrapper(LogisticRegression()).fit(X, Y)
    assert recall_score(Y, wrapped.predict(X)) > recall_score(Y, plain.predict(X)) + 0.2


@FORMS
def test_smote_gives_each_class_the_neighbours_that_it_has(form):
    sizes = {"large": 20, "middle": 8, "pair": 2, "single": 1}
    y = np.repeat(list(sizes), list(sizes.values()))
    rows = np.arange(31.0)[:, None] * [1, 1]
    with pytest.warns(UserWarning) as warned:
        grown, labels = Oversampled(None).resample(form(rows), y)
    assert [str(warning.message).split("'")[1] for warning in warned] == ["pair", "single"]
    grown = sparse.csr_matrix(grown).toarray()
    np.testing.assert_array_equal(grown[:31], rows)
    for label, size in sizes.items():
        real, every = rows[y == label], grown[labels == label]
        assert len(every) == 20 and (every.min(), every.max()) == (real.min(), real.max())
        assert len(np.unique(every)) == (20 if size > 1 else 1)


def test_smote_adds_no_more_rows_than_its_bound():
    with pytest.warns(UserWarning, match="adds only 100"):
        assert len(Oversampled(None, max_new_rows=100).resample(X, Y)[1]) == len(Y) + 100


@FORMS
def test_smote_nc_gives_a_new_row_its_neighbours_commonest_category(form):
    numbers = np.r_[np.arange(30.0), np.arange(7.0), 1000 + np.arange(7.0)]
    slots = [9] * 30 + [1, 1, 1, 2, 1, 1, 1] + [3] * 7
    rows, y = np.c_[numbers, np.eye(SLOTS)[slots]], [0] * 30 + [1] * 14
    grown, _ = Oversampled(None, k_neighbors=6, n_categorical=1).resample(form(rows), y)
    new = sparse.csr_matrix(grown).toarray()[44:]
    np.testing.assert_array_equal(new[:, 1:], np.eye(SLOTS)[np.where(new[:, 0] < 500, 1, 3)])


def test_duplicates_do_not_make_memorising_look_best():
    rows, y = np.tile(X[:150], (4, 1)), np.tile((X[:150, 0] > 0) ^ (np.arange(150) % 4 == 0), 4)
    search = Tuned(KNeighborsClassifier(), {"n_neighbors": [1, 61]}).fit(rows[:, :1], y)
    assert search.best_params_ == {"n_neighbors": 61}


@pytest.mark.parametrize("features", ["tfidf", "tfidf+chars"])
def test_a_pipeline_of_texts_can_be_tuned_and_needs_every_label(features):
    texts, labels = [f"{word} {n}" for n in range(9) for word in ("حلو", "زفت")], ["a", "b"] * 9
    search = Tuned(build_pipeline("lr", features), {"classifier__C": [1, 10]})
    assert search.fit(texts, labels).predict(["زفت"]).tolist() == ["b"]
    with pytest.raises(ArabsentError, match="Text 18 has no label"):
        search.fit(texts, [*labels[:-1], np.nan])


def test_calibration_improves_probabilities_and_changes_no_prediction():
    svm = LinearSVC(C=0.001).fit(X[:600], Y[:600])
    calibrated = Calibrated(svm).fit(X[:600], Y[:600])
    np.testing.assert_array_equal(calibrated.predict(X), svm.predict(X))
    unscaled = 1 / (1 + np.exp(-svm.decision_function(X[600:])))
    assert log_loss(Y[600:], calibrated.predict_proba(X[600:])) < 0.8 * log_loss(Y[600:], unscaled)


@FORMS
def test_naive_bayes_suits_each_column(form):
    counts = np.abs(X[:, :4]).round()
    multinomial = MultinomialNB().fit(counts, Y).predict_proba(counts)
    gaussian = GaussianNB(var_smoothing=1e-3).fit(X, Y).predict_proba(X)
    both = multinomial * gaussian / np.bincount(Y)
    both /= both.sum(axis=1, keepdims=True)
    for rows, expected in ((counts, multinomial), (X, gaussian), (np.c_[counts, X], both)):
        found = NaiveBayes().fit(form(rows), Y).predict_proba(form(rows))
        np.testing.assert_allclose(found, expected, atol=1e-9)


@FORMS
def test_the_kernel_svm_is_svc_on_either_side_of_its_memory_bound(form, monkeypatch):
    rows, labels = form(np.maximum(X, 0)), Y + (X[:, 0] > 0)
    expected = SVC(class_weight="balanced").fit(rows, labels).decision_function(rows)
    model = kernel_svm.KernelSVM(class_weight="balanced")
    np.testing.assert_allclose(model.fit(rows, labels).decision_function(rows), expected, atol=0.01)
    monkeypatch.setattr(kernel_svm, "_MAX_PRECOMPUTED_ROWS", 100)
    with pytest.warns(UserWarning, match="can take hours"):
        np.testing.assert_allclose(model.fit(rows, labels).decision_function(rows), expected, 1e-6)


@pytest.mark.parametrize("booster", [XGBoost, CatBoost])
def test_boosters_answer_alike_for_dense_and_sparse_and_leave_no_files(
    booster, tmp_path, monkeypatch, capfd
):
    pytest.importorskip(booster.__name__.lower())
    monkeypatch.chdir(tmp_path)
    rows, labels = np.maximum(X, 0), np.array(["a", "b", "c"])[Y + (X[:, 0] > 0)]
    model = booster(n_estimators=5, n_jobs=1).fit(sparse.csr_matrix(rows), labels)
    assert model.predict(rows).shape == labels.shape
    restored = booster.from_state(model.export_state())
    expected = model.predict_proba(sparse.csr_matrix(rows))
    np.testing.assert_allclose(restored.predict_proba(rows), expected)
    assert not list(tmp_path.iterdir()) and capfd.readouterr() == ("", "")


def test_a_booster_needs_two_classes():
    with pytest.raises(ArabsentError, match="two classes"):
        XGBoost().fit(X, ["a"] * len(X))


def test_a_stored_width_is_checked_before_anything_of_that_size_is_made():
    document = {"model_info": {}, "oblivious_trees": [], "scale_and_bias": [1, [0]]}
    with pytest.raises(ValueError, match="does not match"):
        check_catboost(document | {"features_info": {"float_features": []}}, 10**15, 2)


def test_some_columns_must_be_kept():
    with pytest.raises(ArabsentError, match="at least 1"):
        StrongestColumns(-1).fit(X, Y)


def test_the_strongest_columns_are_not_the_rare_or_constant_ones():
    rare = np.isin(np.arange(len(Y)), np.flatnonzero(Y)[:4])
    rows = sparse.csr_matrix(np.c_[np.ones(len(Y)), rare, Y + 9 * X[:, 0], Y])
    assert StrongestColumns(2).fit(rows, Y).columns_.tolist() == [2, 3]


def test_a_short_name_finds_its_parameter():
    pipeline = build_pipeline("soft:sgd+nb+lr", "tfidf")
    assert parameter_path(pipeline, "C") == "classifier__lr__C"
    assert parameter_path(pipeline, "nb__alpha") == "classifier__nb__estimator__alpha"
    with pytest.raises(ArabsentError, match="could be any of"):
        parameter_path(pipeline, "alpha")
    with pytest.raises(ArabsentError, match="They have: C, alpha"):
        parameter_path(pipeline, "depth")


@pytest.mark.parametrize(
    "choice",
    [
        {"classifier": name}
        for name in (
            "default",
            "lr-cv",
            "linear-svm",
            "kernel-svm",
            "sgd",
            "nb",
            "bnb",
            "rf",
            "adaboost",
            "hard:lr+rf+nb",
        )
    ]
    + [{"classifier": "lr", "imbalance": "smote"}, {"tune": True}],
    ids=str,
)
def test_the_heavier_rows_win(choice):
    from arabsent import build_pipeline

    texts = [f"{word} {n}" for n in range(10, 22) for word in ("حلو", "زفت")]
    labels = ["a", "b"] * 12 + ["b", "a"] * 12
    for weights, expected in ([20, 1], ["a", "b"]), ([1, 20], ["b", "a"]):
        model = build_pipeline(**choice, knowledge=False)
        model.fit(texts * 2, labels, classifier__sample_weight=np.repeat(weights, 24))
        assert model.predict(["حلو", "زفت"]).tolist() == expected
