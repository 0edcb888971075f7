"""The rows that a fine-tuning run is validated on."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from arabsent.text.duplicates import duplicate_key


def held_out(
    columns: Sequence[Sequence[str]], strata: np.ndarray, share: float, seed: int
) -> np.ndarray:
    """Mark `share` of each stratum, but never all of it.

    Rows that have a text in common, in any of `columns`, stay on one side.
    """
    rows = np.arange(len(strata))
    twins = np.concatenate([_first_with_same_text(texts) for texts in columns]).astype(int)
    links = coo_array((np.ones(len(twins)), (np.tile(rows, len(columns)), twins)), (len(rows),) * 2)
    count, groups = connected_components(links, directed=False)

    rng = np.random.default_rng(seed)
    held = np.zeros(count, bool)
    kept = np.zeros_like(held)
    for stratum in np.unique(strata):
        members = rng.permutation(np.unique(groups[strata == stratum]))
        taken = min(round(share * len(members)), len(members) - 1)
        held[members[:taken]] = kept[members[taken:]] = True
    return (held & ~kept)[groups]


def _first_with_same_text(texts: Sequence[str]) -> list[int]:
    first: dict[str, int] = {}
    return [first.setdefault(duplicate_key(text), row) for row, text in enumerate(texts)]
