"""Families of near-identical texts: retweets, campaigns and spam."""

import numpy as np
from scipy import sparse

# Two texts are kin when this share of all their terms is in both.
_SIMILARITY = 0.6
# A pair at that similarity meets in at least one of these MinHash bands 19 times in 20.
_BANDS, _HASHES_A_BAND = 12, 3


def find_families(presence: sparse.csr_array, rng: np.random.RandomState) -> np.ndarray:
    """For each row of a texts-by-terms matrix, the first row of its family."""
    everyone = np.arange(presence.shape[0])
    heads, sizes = everyone, np.diff(presence.indptr)
    for _ in range(_BANDS if sizes.any() else 0):
        # Only the first text of each family so far is compared, and only with the first in its
        # bucket. So time is linear, and families do not grow along chains of kin.
        rows = np.flatnonzero((heads == everyone) & (sizes > 0))
        terms = presence[rows]
        signatures = np.zeros(len(rows), np.int64)
        for ranks in rng.randint(2**60, size=(_HASHES_A_BAND, terms.shape[1]), dtype=np.int64):
            signatures ^= np.minimum.reduceat(ranks[terms.indices], terms.indptr[:-1])
        _, first, bucket = np.unique(signatures, return_index=True, return_inverse=True)
        leaders = rows[first[bucket]]
        rows, leaders = rows[rows != leaders], leaders[rows != leaders]
        shared = (presence[rows] * presence[leaders]).sum(axis=1)
        is_kin = shared >= _SIMILARITY * (sizes[rows] + sizes[leaders] - shared)
        joined = everyone.copy()
        joined[rows[is_kin]] = leaders[is_kin]
        heads = joined[heads]
    return heads
