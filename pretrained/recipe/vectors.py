"""Learning the subword vectors from the corpora's texts, without their labels."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from arabsent.features.term_table import keys_of_words
from arabsent.features.terms import count_pieces
from arabsent.features.vectors import pack_vectors
from arabsent.text.normalizing import tokens_of
from pretrained.recipe.corpora import training_form
from pretrained.recipe.spellings import sample_spellings

DIMENSIONS = 96
_WORDS = 100_000
_PIECES = 70_000
_SPELLINGS = 45_000
_COMMON = 1e-3  # A word of this frequency counts half (Arora, Liang and Ma's weighting).


def train_skip_gram(texts: list[str], seed: int, passes: int) -> Any:
    """gensim's fastText vectors. With two workers they differ a little from run to run."""
    from gensim.models import FastText

    order = np.random.default_rng(seed).permutation(len(texts))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "texts.txt"
        path.write_text("\n".join(texts[row] for row in order), "utf-8")
        return FastText(
            corpus_file=str(path), sg=1, vector_size=DIMENSIONS, window=7, min_count=3,
            epochs=passes, min_n=3, max_n=5, bucket=400_000, sample=1e-4, alpha=0.05, workers=2,
            seed=seed,
        ).wv  # fmt: skip


def to_table(trained: Any, seed: int) -> dict[str, Any]:
    """Keep the common words, add their Arabizi spellings, and fit pieces for all other words."""
    words = [word for word in training_form(trained.index_to_key) if word in trained.key_to_index]
    words = list(dict.fromkeys(words))
    counts = np.array([trained.get_vecattr(word, "count") for word in words], dtype=np.float32)
    rows = _weighted_and_whitened(trained[words], counts)
    sampled = sample_spellings(dict(zip(words, counts, strict=True)), seed)
    new = np.flatnonzero(sampled.seen == 0)[: 4 * _SPELLINGS]
    spellings = [sampled.latin[row] for row in new]
    spelling_rows = sampled.meaning[new] @ rows[pd.Index(words).get_indexer(sampled.arabic)]

    pieces, piece_keys = count_pieces(words + spellings)
    kept = np.argsort(-np.bincount(pieces.indices), kind="stable")[:_PIECES]
    piece_rows = _ridge(pieces[:, kept], np.vstack([rows, spelling_rows]))

    words = words[:_WORDS] + spellings[:_SPELLINGS]
    rows = np.vstack([rows[:_WORDS], spelling_rows[:_SPELLINGS], piece_rows])
    # The few terms whose 32-bit keys collide keep the first row.
    keys = np.concatenate([keys_of_words(tokens_of(words)), piece_keys[kept]])
    first = np.sort(np.unique(keys, return_index=True)[1])
    distinct = [words[row] for row in first[first < len(words)]]
    return pack_vectors(distinct, keys[first[len(distinct) :]], rows[first])


def _weighted_and_whitened(vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Centre, even out the directions a little, and shorten the vectors of very common words."""
    weight = _COMMON / (_COMMON + counts / counts.sum())
    mass = counts * weight / (counts @ weight)
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= mass @ vectors
    variances, directions = np.linalg.eigh((vectors.T * mass) @ vectors)
    vectors = vectors @ (directions * np.maximum(variances, 1e-6) ** -0.125)[:, ::-1]
    return vectors * (weight / np.sqrt(mass @ (vectors**2).sum(axis=1)))[:, None]


def _ridge(matrix: sparse.csr_matrix, targets: np.ndarray, penalty: float = 3.0) -> np.ndarray:
    """Least squares for every column at once, by conjugate gradients."""
    diagonal = np.asarray(matrix.power(2).sum(axis=0)).T + np.float32(penalty)
    residual = matrix.T @ targets.astype(np.float32)
    solution, step = np.zeros_like(residual), residual / diagonal
    size = (residual * step).sum()
    for _ in range(30):
        image = matrix.T @ (matrix @ step) + penalty * step
        length = size / (step * image).sum()
        solution += length * step
        residual -= length * image
        size, last_size = (residual**2 / diagonal).sum(), size
        step = residual / diagonal + size / last_size * step
    return solution
