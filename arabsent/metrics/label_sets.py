"""Scores where a row has any number of labels."""

from collections.abc import Sequence

import numpy as np

from arabsent.metrics.confusion import averages, counted_figures, middle_95
from arabsent.metrics.probabilities import (
    area_under_roc,
    expected_calibration_error,
    mean_area,
    roc_curve,
)
from arabsent.metrics.scores import ClassScores, Scores

_BATCHES, _DRAWS_A_BATCH = 20, 50


def score_sets(
    true: np.ndarray,
    predicted: np.ndarray,
    probabilities: np.ndarray,
    labels: Sequence[str],
    seed: int = 0,
) -> Scores:
    """Compare answers with the truth. Each array is (row, label), and the first two are of bool."""
    # Rows that were labelled and answered alike are drawn together, as in a confusion matrix.
    kinds, counts = np.unique(np.hstack([true, predicted]), axis=0, return_counts=True)
    actual, answered = np.hsplit(kinds, 2)

    def figures(weights: np.ndarray) -> dict[str, np.ndarray]:
        totals = [weights @ each for each in (actual & answered, actual, answered)]
        return averages(counted_figures(*totals), totals[1]) | {
            "accuracy": weights @ (actual == answered).all(axis=1) / weights.sum(axis=-1),
            "micro_f1": counted_figures(*(np.asarray(t.sum(axis=-1)) for t in totals))["f1"],
        }

    rng, size = np.random.default_rng(seed), (_DRAWS_A_BATCH, len(counts))
    draws = [figures(rng.standard_gamma(counts, size)) for _ in range(_BATCHES)]
    ranges = middle_95(figures(counts), draws)

    support = true.sum(axis=0)
    by_class = counted_figures((true & predicted).sum(axis=0), support, predicted.sum(axis=0))
    per_class, areas, mean_auc = {}, [], None
    for code in np.flatnonzero(support).tolist():
        auc = roc = None
        if support[code] < len(true):
            areas.append(area_under_roc(true[:, code], probabilities[:, code]))
            auc, roc = areas[-1].value, roc_curve(true[:, code], probabilities[:, code])
        own = {name: float(values[code]) for name, values in by_class.items()}
        per_class[labels[code]] = ClassScores(**own, auc=auc, support=int(support[code]), roc=roc)
    if areas:
        mean_auc, ranges["auc"] = mean_area(areas)
    return Scores(
        labels=list(labels),
        confusion=np.zeros((0, 0), dtype=int),
        per_class=per_class,
        auc=mean_auc,
        calibration_error=expected_calibration_error(probabilities.ravel(), true.ravel()),
        intervals=ranges,
        rows=len(true),
        **{name: float(value) for name, value in figures(counts).items()},
    )
