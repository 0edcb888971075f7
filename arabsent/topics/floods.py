"""Families of near-identical texts: retweets, campaigns and spam."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

# Two texts are kin when this share of all their terms is in both.
_SIMILARITY = 0.6
# A pair at that similarity meets in at least one of these MinHash bands 19 times in 20.
_BANDS, _HASHES_A_BAND = 12, 3


def find_families(presence: sparse.csr_array, rng: np.random.RandomState) -> np.ndarray:
    """For each row of a texts-by-terms matrix, the first row of its family."""
    n_texts, n_terms = presence.shape
    rows = np.flatnonzero(np.diff(presence.indptr))
    links = [np.tile(np.arange(n_texts), (2, 1))]
    for _ in range(_BANDS if len(rows) else 0):
        signatures = np.zeros(len(rows), np.int64)
        for ranks in rng.randint(2**60, size=(_HASHES_A_BAND, n_terms), dtype=np.int64):
            signatures ^= np.minimum.reduceat(ranks[presence.indices], presence.indptr[rows])
        # Comparing a text with only the first in its bucket keeps the time linear.
        pairs = np.stack([rows, rows[_first_equal(signatures)]])
        pairs = pairs[:, pairs[0] != pairs[1]]
        links.append(pairs[:, _overlap(presence, *pairs) >= _SIMILARITY])
    ends = np.hstack(links)
    graph = sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(n_texts, n_texts))
    heads = _first_equal(connected_components(graph, directed=False)[1])
    # A chain of kin can lead far from where it began.
    everyone = np.arange(n_texts)
    return np.where(_overlap(presence, everyone, heads) >= _SIMILARITY / 2, heads, everyone)


def _overlap(presence: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The Jaccard similarity of pairs of rows."""
    sizes = np.diff(presence.indptr)
    shared = (presence[first] * presence[second]).sum(axis=1)
    return shared / np.maximum(sizes[first] + sizes[second] - shared, 1)


def _first_equal(values: np.ndarray) -> np.ndarray:
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return first[inverse]
