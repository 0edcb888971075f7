"""Every command takes its labels, and the rows that could be judged, from `arabsent.asking`."""

import numpy as np
import pytest

import arabsent
from arabsent.asking import Answers, LoadedModel
from arabsent.corpus.dataset import Dataset
from arabsent.corpus.sampling import by_uncertainty
from arabsent.jobs.serving import Service


@pytest.fixture
def texts(example_rows):
    return example_rows[0]


@pytest.fixture
def contrary(monkeypatch, texts):
    """Make every model choose its least likely class, and unable to judge the first text."""
    ask = Answers.of

    def least_likely(classifier, rows, *known):
        answers = ask(classifier, rows, *known)
        judged = np.array([text != texts[0] for text in rows])
        return answers._replace(chosen=answers.probabilities.argmin(axis=1), judged=judged)

    monkeypatch.setattr(Answers, "of", least_likely)
    model = arabsent.load("sentiment")
    return [None, *model.classes_[model.predict_proba(texts[1:]).argmin(axis=1)]]


def test_predict_and_serve_follow(contrary, texts, tmp_path):
    summary = arabsent.score_file(arabsent.Table({"text": texts}), tmp_path / "out.json")
    assert arabsent.read_table(tmp_path / "out.json").values("sentiment") == contrary
    assert summary.judged == {"sentiment": len(texts) - 1}
    assert [cells["sentiment"] for cells in Service("sentiment").label(texts)] == contrary


def test_evaluate_follows(contrary, texts):
    labels = np.array(["neutral", *contrary[1:]])
    (result,) = arabsent.evaluate(Dataset("posts", texts, labels), all_rows=True)
    assert (result.scores.accuracy, result.scores.rows) == (1, len(texts) - 1)


def test_the_report_follows(contrary, texts):
    report = arabsent.build_report(arabsent.Table({"text": texts}))
    assert report.about["other_languages"] == 1
    assert report.tables["overall"][0]["positive"] == contrary.count("positive")


def test_sampling_and_distilling_follow(contrary, texts):
    assert 0 not in by_uncertainty(texts, len(texts), "sentiment").rows
    distilled = arabsent.distill("sentiment", texts)
    assert distilled.texts == len(set(texts)) - 1 and distilled.agreement < 0.3


def test_a_classifier_without_probabilities_has_labels_but_no_confidence(example_rows):
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    pipeline = make_pipeline(arabsent.NgramVectorizer(), LinearSVC()).fit(*example_rows)
    answers = LoadedModel(pipeline).ask(["الأكل طيب", "https://example.com"])
    assert answers.labels.tolist() == [pipeline.predict(["الأكل طيب"])[0], None]
    assert np.isnan(answers.confidence).all()


def test_folds_that_lack_a_class_are_joined_by_name():
    judged = np.ones(1, bool)
    first = Answers(["a", "c"], np.array([1]), np.array([[0.4, 0.6]]), judged)
    second = Answers(["b", "c"], np.array([0]), np.array([[0.9, 0.1]]), judged)
    joined = Answers.joined([first, second])
    assert joined.labels.tolist() == ["c", "b"]
    assert joined.probabilities.tolist() == [[0.4, 0, 0.6], [0, 0.9, 0.1]]
