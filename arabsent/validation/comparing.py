"""Putting results side by side: the runs of several seeds, and paired tests against the best."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median, stdev

import numpy as np
from scipy import sparse

from arabsent.metrics.scores import Scores
from arabsent.metrics.significance import holm, paired_p_value
from arabsent.validation.results import Result, leaderboards


def over_seeds(runs: Sequence[Result]) -> Result:
    """One pipeline's results on one dataset as one, with their mean and their deviation."""
    scores = [run.scores for run in runs if run.scores]
    if len(runs) == 1 or len(scores) < len(runs):
        return next((run for run in runs if run.error), runs[0])
    names = [name for name in scores[0].intervals if all(name in s.intervals for s in scores)]
    return replace(
        runs[0],
        protocol=f"{runs[0].protocol}, mean of {len(runs)} seeds",
        scores=Scores.mean(scores),
        deviations={name: stdev(getattr(each, name) for each in scores) for name in names},
        fit_seconds=median(run.fit_seconds or 0 for run in runs),
        texts_per_second=median(run.texts_per_second or 0 for run in runs),
        notes=tuple(dict.fromkeys(note for run in runs for note in run.notes)),
        predictions=tuple(each for run in runs for each in run.predictions),
    )


def with_paired_tests(results: Sequence[Result], seed: int = 0) -> list[Result]:
    """The results, with the p-value of each one's gap to the best of its test."""
    p_values: dict[int, float] = {}
    for board in leaderboards(results):
        best, *others = [result for result, _ in board.scored] or [board.results[0]]
        raw = [paired_p_value(*_marks(best, other), seed) for other in others]
        p_values |= zip(map(id, others), holm(raw) if raw else [], strict=True)
    return [replace(result, p_value=p_values.get(id(result))) for result in results]


def _marks(*pair: Result) -> tuple[sparse.csr_array, sparse.csr_array, sparse.csr_array]:
    """The truth and each one's answers, by text, with each run's classes side by side."""
    height = 1 + max(run.rows.row_numbers.max() for each in pair for run in each.predictions)
    blocks = []
    for first, second in zip(*(each.predictions for each in pair), strict=True):
        names = sorted({*first.names, *second.names})
        numbers = first.rows.row_numbers
        spread = sparse.csr_array(
            (np.ones(len(numbers), dtype=bool), (numbers, np.arange(len(numbers)))),
            shape=(height, len(numbers)),
        )
        blocks.append([spread @ marks for marks in (*first.marks(names), second.marks(names)[1])])
    true, first_marks, second_marks = (
        sparse.hstack(b, format="csr") for b in zip(*blocks, strict=True)
    )
    return true, first_marks, second_marks
