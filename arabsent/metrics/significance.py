"""Whether one classifier's lead over another, on the same rows, could be chance."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

_DRAWS = 10_000
_SWAPS_AT_ONCE = 2_000_000
_CLEAR_DRAWS = 500  # Once so many draws have matched the lead, more would change no conclusion.


def paired_p_value(
    true: sparse.csr_array, first: sparse.csr_array, second: sparse.csr_array, seed: int = 0
) -> float:
    """The chance of so large a gap in macro-F1, either way, if the two were equally good.

    It is a randomisation test, in which each row's two answers are swapped at random. Each matrix
    is (row, class), of ones and zeros. The classes of several runs may lie side by side, so that a
    row is swapped in all runs at once, and the gap is that between the runs' means.
    """
    occurs = np.flatnonzero(true.sum(axis=0))
    true, first, second = (each[:, occurs].astype(np.float64) for each in (true, first, second))
    # For each class, its right answers and then all its answers.
    ours, theirs = (sparse.hstack([each * true, each], format="csr") for each in (first, second))
    change = theirs - ours
    change = change[np.flatnonzero(np.diff(change.indptr))]
    actual, ours, theirs = true.sum(axis=0), ours.sum(axis=0), theirs.sum(axis=0)

    def macro_f1(totals: np.ndarray) -> np.ndarray:
        right, answered = np.split(totals, 2, axis=-1)
        return (2 * right / (actual + answered)).mean(axis=-1)

    gap, rng = abs(macro_f1(ours) - macro_f1(theirs)), np.random.default_rng(seed)
    batch = 8 * int(np.clip(_SWAPS_AT_ONCE // max(8 * change.shape[0], 1), 1, 50))
    drawn = as_large = 0
    while drawn < _DRAWS and as_large < _CLEAR_DRAWS:
        swaps = np.unpackbits(
            rng.integers(256, size=(change.shape[0], batch // 8), dtype=np.uint8), 1
        )
        moved = (change.T @ swaps).T
        gaps = abs(macro_f1(ours + moved) - macro_f1(theirs - moved))
        drawn, as_large = drawn + batch, as_large + int((gaps >= gap - 1e-12).sum())
    return float((as_large + 1) / (drawn + 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values of several tests, corrected for their number by Holm's method."""
    order = np.argsort(p_values)
    steps = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return np.minimum(steps, 1)[np.argsort(order)].tolist()
