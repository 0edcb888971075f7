"""The reducing and clustering stages: from unit vectors to the centres of topics."""

from itertools import combinations
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.cluster import HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.utils.extmath import randomized_svd

from arabsent.topics.geometry import group_sums, merge, refine, unit
from arabsent.topics.keywords import rank_keywords
from arabsent.topics.words import Words

CLUSTERERS = ("kmeans", "hdbscan", "ward")

# HDBSCAN and Ward take time or memory by the square of this.
_TEXTS_CLUSTERED = 10_000
_DIMENSIONS = 48
_DIMENSIONS_FOR_DENSITY = 12
# Clusters whose centres have this cosine are one subject.
_SAME_SUBJECT = 0.45
_KEYWORDS, _SHARED_KEYWORDS = 10, 4  # So are those that share so many of their first keywords.
_REFINING_ROUNDS = 8


def find_centres(
    vectors: np.ndarray, n_topics: int | None, reducer: Any, clusterer: Any, seed: int
) -> np.ndarray:
    """Reduce and cluster centred unit vectors, which come in random order.

    Left to choose the number, k-means and Ward make too many clusters, and those that are alike
    are merged. So a small subject gets a topic of its own, and a large one is not cut up.
    """
    sample = vectors[:_TEXTS_CLUSTERED]
    n_clusters = min(n_topics or _plenty(len(sample)), len(np.unique(sample, axis=0)))
    if n_clusters == 1:
        return unit(vectors.sum(axis=0, keepdims=True))
    reduced = _reduce(sample, reducer, clusterer, seed)
    labels = np.asarray(_clusterer(clusterer, n_clusters, len(sample), seed).fit_predict(reduced))
    sums = group_sums(sample, labels if labels.max() >= 0 else np.zeros_like(labels))
    takes_a_count = clusterer in ("kmeans", "ward")
    similarity = _SAME_SUBJECT if takes_a_count and n_topics is None else np.inf
    centres = unit(group_sums(sums, merge(sums, n_topics or len(sums), similarity)))
    return refine(vectors, centres, _REFINING_ROUNDS if takes_a_count else 0)


def join_alike_in_words(vectors: np.ndarray, centres: np.ndarray, words: Words) -> np.ndarray:
    """Join topics that their keywords do not tell apart, or one subject would count as two."""
    labels = np.unique((vectors @ centres.T).argmax(axis=1), return_inverse=True)[1]
    while labels.max() > 0:
        best = [set(terms) for terms in rank_keywords(words, labels, labels.max() + 1, _KEYWORDS)]
        pairs = combinations(range(len(best)), 2)
        shared, first, second = max((len(best[a] & best[b]), a, b) for a, b in pairs)
        if shared < _SHARED_KEYWORDS:
            break
        labels = np.where(labels == second, first, labels - (labels > second))
    return unit(group_sums(vectors, labels))


def seeded(stage: Any, seed: int) -> Any:
    """A copy of a user's stage, with the seed wherever it has none."""
    stage = clone(stage, safe=False)
    for name, value in stage.get_params().items() if hasattr(stage, "get_params") else ():
        if name.rpartition("__")[2] == "random_state" and value is None:
            stage.set_params(**{name: seed})
    return stage


def _plenty(n_texts: int) -> int:
    return max(round((n_texts / 3) ** 0.5), min(n_texts // 5, 8), 1)


def _reduce(vectors: np.ndarray, reducer: Any, clusterer: Any, seed: int) -> np.ndarray:
    if reducer is None:
        return vectors
    if reducer != "pca":
        return seeded(reducer, seed).fit_transform(vectors)
    width = _DIMENSIONS_FOR_DENSITY if clusterer == "hdbscan" else _DIMENSIONS
    axes = randomized_svd(vectors, width, n_iter=4, random_state=seed)[2]
    return unit(vectors @ axes.T)


def _clusterer(clusterer: Any, n_clusters: int, n_texts: int, seed: int) -> Any:
    match clusterer:
        case "kmeans":
            return KMeans(n_clusters, n_init=3, random_state=seed)
        case "ward":
            return AgglomerativeClustering(n_clusters)
        case "hdbscan":
            smallest = max(2, round(n_texts**0.5 / 2))
            return HDBSCAN(
                min_cluster_size=smallest,
                min_samples=min(smallest, 5),
                cluster_selection_method="leaf",
                copy=True,
            )
    return seeded(clusterer, seed)
