"""The rows that a fine-tuning run is validated on."""

from collections.abc import Sequence

import numpy as np

from arabsent.text.duplicates import linked_groups


def held_out(
    columns: Sequence[Sequence[str]], strata: np.ndarray, share: float, seed: int
) -> np.ndarray:
    """Mark `share` of each stratum, but never all of it.

    Rows that have a text in common, in any of `columns`, stay on one side.
    """
    groups = linked_groups(columns)
    rng = np.random.default_rng(seed)
    held = np.zeros(groups.max(initial=-1) + 1, bool)
    kept = np.zeros_like(held)
    for stratum in np.unique(strata):
        members = rng.permutation(np.unique(groups[strata == stratum]))
        taken = min(round(share * len(members)), len(members) - 1)
        held[members[:taken]] = kept[members[taken:]] = True
    return (held & ~kept)[groups]
