import json

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from arabsent.errors import ArabsentError
from arabsent.metrics.display import format_scores, format_table
from arabsent.metrics.probabilities import expected_calibration_error
from arabsent.metrics.scores import score

CLASSES = np.array(["bad", "fair", "good"])


def noisy_model(rows, seed):
    rng = np.random.default_rng(seed)
    codes = rng.choice(3, rows, p=[0.2, 0.1, 0.7])
    weights = np.exp(np.round(rng.normal(size=(rows, 3)) + 1.5 * np.eye(3)[codes]))  # With ties.
    probabilities = weights / weights.sum(axis=1, keepdims=True)
    return CLASSES[codes], CLASSES[probabilities.argmax(axis=1)], probabilities


@pytest.mark.parametrize("seed", range(3))
def test_figures_equal_scikit_learns(seed):
    true, predicted, probabilities = noisy_model(400, seed)
    scores = score(true, predicted, probabilities, CLASSES)

    assert scores.accuracy == pytest.approx(metrics.accuracy_score(true, predicted))
    assert scores.confusion.tolist() == metrics.confusion_matrix(true, predicted).tolist()
    assert scores.auc == pytest.approx(
        metrics.roc_auc_score(true, probabilities, multi_class="ovr")
    )
    for average in ("macro", "weighted"):
        expected = metrics.precision_recall_fscore_support(true, predicted, average=average)[:3]
        ours = [getattr(scores, f"{average}_{name}") for name in ("precision", "recall", "f1")]
        assert ours == pytest.approx(expected)
    expected = np.transpose(metrics.precision_recall_fscore_support(true, predicted))
    ours = [[c.precision, c.recall, c.f1, c.support] for c in scores.per_class.values()]
    assert ours == pytest.approx(expected)


def test_columns_follow_the_given_classes():
    true, predicted, probabilities = noisy_model(200, 0)
    reversed_columns = score(true, predicted, probabilities[:, ::-1], CLASSES[::-1])
    assert reversed_columns.as_dict() == score(true, predicted, probabilities).as_dict()


def test_a_class_that_the_model_never_learned_ranks_by_chance():
    probabilities = [[0.9, 0.1], [0.2, 0.8], [0.6, 0.4]]
    scores = score(list("abc"), list("aba"), probabilities, ["a", "b"])
    assert [c.auc for c in scores.per_class.values()] == [1, 1, 0.5]


def test_the_curve_encloses_the_auc():
    true, predicted, probabilities = noisy_model(3000, 0)
    for figures in score(true, predicted, probabilities).per_class.values():
        x, y = figures.roc.T
        assert figures.roc[[0, -1]].tolist() == [[0, 0], [1, 1]]
        assert np.trapezoid(y, x) == pytest.approx(figures.auc, abs=0.003)


def test_an_answer_that_no_row_has_is_a_mistake_but_not_a_class():
    scores = score(list("aabb"), list("acbb"))
    assert list(scores.per_class) == ["a", "b"]
    assert scores.labels == ["a", "b", "c"]
    assert scores.macro_f1 == pytest.approx((2 / 3 + 1) / 2)


def test_one_class_has_no_auc_and_still_makes_valid_json():
    scores = score(["a"] * 3, ["a"] * 3, [[0.9, 0.1]] * 3, ["a", "b"])
    assert scores.auc is None
    assert json.loads(json.dumps(scores.as_dict(), allow_nan=False))["accuracy"] == 100


@pytest.mark.parametrize("right, rows", [(10, 10), (70, 100), (900, 1000)])
def test_the_interval_of_accuracy_is_jeffreys(right, rows):
    true = np.resize(["a", "b"], rows)
    predicted = np.where(np.arange(rows) < right, true, np.roll(true, 1))
    expected = stats.beta.ppf([0.025, 0.975], right + 0.5, rows - right + 0.5)
    width = expected[1] - expected[0]
    assert score(true, predicted).intervals["accuracy"] == pytest.approx(expected, abs=width / 8)


def test_intervals_cover_the_truth_about_95_times_in_100():
    truth = score(*noisy_model(100_000, 1000))
    samples = [score(*noisy_model(300, seed)) for seed in range(100)]
    for name in ("macro_f1", "auc"):
        ranges = [sample.intervals[name] for sample in samples]
        assert 88 <= sum(low <= getattr(truth, name) <= high for low, high in ranges) <= 99


def test_calibration_error_is_the_weighted_gap_of_each_bin():
    confidence = [0.55] * 2 + [1.0] * 2
    assert expected_calibration_error(confidence, [1, 0, 1, 0]) == pytest.approx((0.05 + 0.5) / 2)


@pytest.mark.parametrize("true, predicted", [([], []), (["a"], ["a", "b"])])
def test_answers_must_pair_with_labels(true, predicted):
    with pytest.raises(ArabsentError, match="an answer for each"):
        score(true, predicted)


def test_the_text_report_holds_each_class_and_the_matrix():
    lines = format_scores(score(list("aabb"), list("abbb"))).splitlines()
    assert lines[0].startswith("Macro-F1 73.3")
    assert ["a", "100.0", "50.0", "66.7", "-", "2"] in [line.split() for line in lines]
    assert lines[-1].split() == ["b", "0", "2"]


def test_tables_fence_arabic_and_drop_control_characters():
    table = format_table([["جيّد", "1"], ["a\x1bb", "20"]])
    assert table == "\u200eجيّد\u200e   1\na b  20"
