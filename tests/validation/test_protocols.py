import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from arabsent.corpus.labels import LabelRules
from arabsent.errors import ArabsentError
from arabsent.jobs.benchmark import benchmark, grid_of_pipelines
from arabsent.jobs.result_formats import as_text
from arabsent.validation.exposure import Exposure, uses_knowledge

BAYES = {"bayes": make_pipeline(CountVectorizer(), MultinomialNB())}


class Knowing(ClassifierMixin, BaseEstimator):
    """Answers `good` with its knowledge on and `bad` without, which shows how it was run."""

    def __init__(self, knowledge=True):
        self.knowledge = knowledge

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.full(len(X), "good" if self.knowledge is True else "bad")


KNOWING = {"knowing": make_pipeline(Knowing()), "majority": DummyClassifier()}


def used_knowledge(result):
    return result.scores.per_class["good"].recall == 1


def with_split(rows, tests=20):
    return [[*row, "test" if number < tests else "train"] for number, row in enumerate(rows)]


@pytest.mark.parametrize(
    "frozen, choice, protocol, train_rows, test_rows",
    [
        (False, {}, "5 folds", 48, 60),
        (False, {"folds": 3}, "3 folds", 40, 60),
        (False, {"holdout": 0.1}, "10% holdout", 54, 6),
        (True, {}, "frozen split", 40, 20),
        (True, {"folds": 4}, "4 folds", 30, 40),
        (True, {"all_rows": True}, "5 folds", 48, 60),
    ],
)
def test_each_protocol_uses_its_rows(
    reviews, saved, frozen, choice, protocol, train_rows, test_rows
):
    path = saved(with_split(reviews()), "r.csv", "split") if frozen else saved(reviews())
    (result,) = benchmark([path], BAYES, **choice)
    assert (result.protocol, result.train_rows) == (protocol, train_rows)
    assert (result.scores.rows, result.scores.accuracy) == (test_rows, 1)


def test_memorising_copies_earns_nothing(reviews, saved):
    noise = [[text.split()[1], label] for text, label in reviews(100)]
    memory = make_pipeline(CountVectorizer(), KNeighborsClassifier(1))
    copies = [[f"RT @someone: {text}!", label] for text, label in noise]
    (result,) = benchmark([saved(noise + noise + copies)], {"memory": memory})
    assert result.scores.accuracy < 0.65


def test_a_class_of_one_row_is_scored_as_missed(reviews, saved):
    (result,) = benchmark([saved([*reviews(), ["كلام آخر", "other"]])], BAYES)
    assert result.scores.per_class["other"].recall == 0
    assert result.scores.per_class["good"].recall == 1


def test_several_files_train_for_one_test_set_with_other_spellings(reviews, saved):
    native = reviews(20, start=500, names=("normal", "abusive"))
    names = ("not-hate", "hate")
    levantine = reviews(names=names) + [[native[0][0], "hate"]]
    gulf = reviews(names=names[::-1])
    results = benchmark(
        [saved(levantine, "levantine/data.csv"), saved(gulf, "gulf/data.csv")],
        BAYES,
        tests=[saved(native, "native.csv")],
        rules=LabelRules({"abusive": "hate"}),
    )
    assert [result.scores.per_class["hate"].f1 for result in results] == [1, 0]
    assert [result.train_rows for result in results] == [60, 60]
    title, header, first, second, *notes = as_text(results).splitlines()
    assert title.startswith("native.csv") and "F1 hate  F1 normal" in header
    assert "levantine" in first and "gulf" in second
    assert "copies of test texts: 1." in notes[0]


def test_what_cannot_be_tested_is_refused_before_any_fit(reviews, saved):
    path = saved(reviews())
    with pytest.raises(ArabsentError, match="Choose one of"):
        benchmark([path], BAYES, folds=3, holdout=0.2)
    with pytest.raises(ArabsentError, match="Every training text"):
        benchmark([path], BAYES, tests=[path])
    with pytest.raises(ArabsentError, match="two labels"):
        benchmark([path], BAYES, rules=LabelRules(drop=("bad",)))
    with pytest.raises(ArabsentError, match='Cannot match "x", "y"'):
        benchmark([path], BAYES, tests=[saved(reviews(start=99, names="xy"), "other.csv")])


def test_a_kernel_svm_is_refused_past_its_limit(reviews, saved, monkeypatch):
    monkeypatch.setattr("arabsent.classifiers.kernel_svm.MAX_KERNEL_ROWS", 40)
    with pytest.raises(ArabsentError, match="at most 40 rows"):
        benchmark(saved(reviews()), grid_of_pipelines(["hard-all"]))


def test_knowledge_stays_on_for_new_data(reviews, saved):
    knowing, majority = benchmark([saved(reviews())], KNOWING)
    assert used_knowledge(knowing)
    assert (knowing.knowledge, majority.knowledge, knowing.notes) == ("on", "", ())


def test_a_few_seen_rows_count_for_no_pipeline(reviews, saved, seen):
    seen.update(text for text, _ in reviews(2))
    results = benchmark([saved(reviews())], KNOWING)
    assert used_knowledge(results[0])
    assert [result.scores.rows for result in results] == [58, 58]
    assert "left out of the score" in as_text(results)


def test_knowledge_is_switched_off_on_a_seen_corpus_given_as_a_file(reviews, saved, seen):
    seen.update(text for text, _ in reviews(48))
    results = benchmark([saved(reviews())], KNOWING)
    assert not used_knowledge(results[0])
    assert (results[0].knowledge, results[0].scores.rows) == ("off", 60)
    assert "knowing *" in as_text(results) and "switched off" in as_text(results)


def test_a_frozen_split_keeps_the_knowledge_and_marks_the_row(reviews, saved, seen):
    seen.update(text for text, _ in reviews()[20:])
    path = saved(with_split(reviews()), "known.csv", "split")
    knowing, _ = benchmark([path], KNOWING)
    assert used_knowledge(knowing)
    assert (knowing.knowledge, knowing.title) == ("saw training rows", "knowing *")

    # Its test rows are unseen, but a score across datasets must not draw on its training rows.
    across, _ = benchmark([saved(reviews(start=500))], KNOWING, tests=[path])
    assert not used_knowledge(across)
    assert across.scores.rows == 20


def test_the_real_default_pipeline_obeys_the_switch(seen):
    (default,) = grid_of_pipelines(["default"]).values()
    seen.add("حلو")
    assert uses_knowledge(Exposure.of(["جديد"]).fair(default))
    assert not uses_knowledge(Exposure.of(["حلو"]).fair(default))
