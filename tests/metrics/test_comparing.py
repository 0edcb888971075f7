"""The figures for ratings, sets of labels, thresholds and paired tests, beside other libraries'."""

import numpy as np
import pytest
from scipy import sparse, stats
from sklearn import metrics

from arabsent.metrics.label_sets import score_sets
from arabsent.metrics.operating import find_threshold, wilson
from arabsent.metrics.scores import score
from arabsent.metrics.significance import holm, paired_p_value

rng = np.random.default_rng(0)


def test_ratings():
    true = rng.integers(1, 6, 200)
    given = np.clip(true + rng.integers(-2, 2, 200), 1, 5)
    scores = score(true, given, ratings={str(n): n for n in range(1, 6)})
    assert scores.mean_absolute_error == pytest.approx(metrics.mean_absolute_error(true, given))
    kappa = metrics.cohen_kappa_score(true, given, weights="quadratic")
    low, high = scores.intervals["weighted_kappa"]
    assert scores.weighted_kappa == pytest.approx(kappa) and low < kappa < high < low + 0.2


def test_sets_of_labels():
    true = rng.random((300, 4)) < 0.3
    shares = 0.4 * true + 0.6 * rng.random(true.shape)
    scores = score_sets(true, shares > 0.5, shares, list("abcd"))
    for average in ("macro", "micro", "weighted"):
        expected = metrics.f1_score(true, shares > 0.5, average=average)
        assert getattr(scores, f"{average}_f1") == pytest.approx(expected)
    assert scores.accuracy == pytest.approx(metrics.accuracy_score(true, shares > 0.5))
    assert scores.auc == pytest.approx(metrics.roc_auc_score(true, shares))


def test_the_paired_test_agrees_with_scipys():
    true = rng.integers(3, size=60)
    first, second = (
        np.where(rng.random(60) < p, true, rng.integers(3, size=60)) for p in (0.7, 0.5)
    )

    def gap(one, other):
        f1 = [
            [
                2 * ((x == k) & (true == k)).sum() / ((x == k).sum() + (true == k).sum())
                for k in range(3)
            ]
            for x in (one, other)
        ]
        return np.mean(f1[0]) - np.mean(f1[1])

    expected = stats.permutation_test(
        (first, second), gap, permutation_type="samples", n_resamples=3000, random_state=0
    )
    marks = [sparse.csr_array(np.eye(3)[each]) for each in (true, first, second)]
    assert paired_p_value(*marks) == pytest.approx(expected.pvalue, rel=0.3, abs=0.01)
    assert paired_p_value(marks[0], marks[1], marks[1]) == 1


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_wilson():
    expected = stats.binomtest(45, 50).proportion_ci(method="wilson")
    np.testing.assert_allclose(wilson(45, 50), expected, atol=1e-4)


def test_a_threshold_never_parts_equal_scores():
    wanted, scores = np.array([1, 1, 0, 1, 0], bool), np.array([0.9, 0.6, 0.6, 0.3, 0.1])
    assert find_threshold(wanted, scores, "precision", 1, 0)[:3] == (0.75, 1, 1)
    assert find_threshold(wanted, scores, "precision", 0.7, 0)[:3] == (0.2, 3, 4)
    assert find_threshold(wanted, scores, "recall", 1, 0)[:3] == (0.2, 3, 4)
    assert find_threshold(wanted, scores, "precision", 1, 1) is None
