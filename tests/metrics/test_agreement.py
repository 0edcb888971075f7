import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from arabsent.errors import ArabsentError
from arabsent.metrics.agreement import agreement
from arabsent.metrics.ratings import MAX_RATERS


def noisy_raters(rng, items, raters, classes=3, care=0.7):
    truth = rng.integers(classes, size=items)
    guesses = rng.integers(classes, size=(raters, items))
    return np.where(rng.random((raters, items)) < care, truth, guesses)


def as_columns(labels):
    return {f"r{number}": list(column) for number, column in enumerate(labels)}


def textbook_fleiss(labels):
    raters = len(labels)
    counts = np.stack([(labels == label).sum(axis=0) for label in np.unique(labels)], axis=1)
    observed = (((counts**2).sum(axis=1) - raters) / (raters * (raters - 1))).mean()
    chance = ((counts.sum(axis=0) / counts.sum()) ** 2).sum()
    return (observed - chance) / (1 - chance)


def test_a_case_worked_by_hand():
    result = agreement({"a": "yynn", "b": "ynnn"})
    assert result.observed == 0.75
    assert result.fleiss_kappa == pytest.approx(7 / 15)  # Chance is (9 + 25) / 64.
    assert result.pairs[0].cohen_kappa == 0.5
    assert (result.items, result.disputed) == (4, 1)


@pytest.mark.parametrize("seed", range(8))
def test_fleiss_follows_the_textbook(seed):
    labels = noisy_raters(np.random.default_rng(seed), 40, raters=2 + seed)
    result = agreement(as_columns(labels))
    assert result.fleiss_kappa == pytest.approx(textbook_fleiss(labels))
    for label, kappa in result.label_kappas.items():
        assert kappa == pytest.approx(textbook_fleiss(labels == int(label)))


@pytest.mark.parametrize("seed", range(5))
def test_cohen_follows_scikit_learn_on_the_shared_items(seed):
    rng = np.random.default_rng(seed)
    labels = noisy_raters(rng, 80, raters=4).astype(float)
    labels[rng.random(labels.shape) < 0.3] = np.nan
    pairs = {(pair.first, pair.second): pair for pair in agreement(as_columns(labels)).pairs}
    for a, b in combinations(range(4), 2):
        shared = ~np.isnan(labels[a] + labels[b])
        pair = pairs[f"r{a}", f"r{b}"]
        assert pair.items == shared.sum()
        assert pair.cohen_kappa == pytest.approx(cohen_kappa_score(*labels[[a, b]][:, shared]))


def test_the_interval_holds_the_true_kappa_about_95_times_in_100():
    rng = np.random.default_rng(0)
    ends = [agreement(as_columns(noisy_raters(rng, 100, 3))).interval for _ in range(200)]
    assert 0.91 <= np.mean([low <= 0.7**2 <= high for low, high in ends]) <= 0.99


def test_items_with_one_label_change_nothing():
    whole = agreement({"a": "yynn", "b": "ynnn"})
    padded = agreement({"a": [*"yynn", "y", None], "b": [*"ynnn", "", np.nan]})
    assert padded == whole


def test_a_data_frame_with_gaps_and_mixed_number_types():
    frame = pd.DataFrame({"a": [1, 0, 1], "b": [1.0, 0.0, np.nan], "c": pd.array([1, None, 1])})
    result = agreement(frame)
    assert (result.fleiss_kappa, result.disputed, list(result.label_kappas)) == (1, 0, ["0", "1"])


def test_one_label_throughout_is_undefined_rather_than_perfect():
    result = agreement({"a": "yyy", "b": "yyy"})
    assert result.fleiss_kappa is result.pairs[0].cohen_kappa is result.interval is None
    assert "undefined" in str(result)
    json.dumps(result.as_dict(), allow_nan=False)


def test_raters_who_share_no_item_are_no_pair():
    result = agreement({"a": ["y", "n", "", ""], "b": "ynyn", "c": ["", "", "n", "y"]})
    assert [(p.first, p.second, p.cohen_kappa) for p in result.pairs] == [
        ("a", "b", 1),
        ("b", "c", -1),
    ]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "nothing to compare"),
        ({"a": "yn"}, "nothing to compare"),
        ({"a": ["y", ""], "b": ["", "n"]}, "nothing to compare"),
        ({"a": "yn", "b": "y"}, "every item"),
        ({"a": range(300), "b": range(300)}, "300 different labels"),
        ({str(n): "y" for n in range(MAX_RATERS + 1)}, "raters; the limit"),
    ],
)
def test_refusals(columns, message):
    with pytest.raises(ArabsentError, match=message):
        agreement(columns)
