"""Counting the terms of training texts, in a form that keeps fitting cheap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from arabsent.features.counting import NgramCounter
from arabsent.features.key_index import KeyIndex
from arabsent.features.ngram_kernel import NONE, ngrams
from arabsent.features.term_kernel import KEPT_BITS, PIECES
from arabsent.features.term_table import find_contexts
from arabsent.text.normalizing import Tokens, decode, tokens_of

_WORDS_A_CHUNK = 20_000


@dataclass
class Terms:
    """Texts by terms, and words by their character n-grams ("pieces").

    Their product is the usual n-gram matrix, which is several times larger than both.
    """

    counts: sparse.csr_matrix  # The words' columns come first, then pairs and negated words.
    keys: np.ndarray
    words: list[str]
    pieces: sparse.csr_matrix
    piece_keys: np.ndarray
    lengths: np.ndarray  # Tokens in each text.
    negators: KeyIndex


def count_terms(chunks: Iterable[Tokens], negators: KeyIndex, min_count: int = 1) -> Terms:
    """Count the terms. Every word is kept; a pair or a piece needs `min_count` texts."""
    words, contexts, lengths = NgramCounter(), NgramCounter(), []
    for tokens in chunks:
        found = ngrams(tokens, (1, 1), NONE, with_spans=True)
        words.add(found._replace(keys=found.keys & KEPT_BITS), tokens.cells)
        contexts.add(find_contexts(found, negators))
        lengths.append(np.diff(found.bounds))
    spellings = decode(words.names(np.arange(len(words.index)))).split("\n")[:-1]
    word_counts, context_counts = words.counts(), contexts.counts()
    pieces, piece_keys = count_pieces(spellings)

    common_contexts = text_frequency(context_counts) >= min_count
    common_pieces = pieces.T @ text_frequency(word_counts) >= min_count
    return Terms(
        sparse.hstack([word_counts, context_counts[:, common_contexts]], format="csr"),
        np.concatenate([words.index.keys, contexts.index.keys[common_contexts]]),
        spellings,
        pieces[:, common_pieces],
        piece_keys[common_pieces],
        np.concatenate(lengths),
        negators,
    )


def count_pieces(words: Sequence[str]) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Normalised words by their pieces, and the pieces' keys."""
    pieces = NgramCounter()
    for start in range(0, max(len(words), 1), _WORDS_A_CHUNK):
        found = ngrams(tokens_of(words[start : start + _WORDS_A_CHUNK]), NONE, PIECES)
        pieces.add(found._replace(keys=found.keys & KEPT_BITS))
    return pieces.counts(), pieces.index.keys


def text_frequency(counts: sparse.csr_matrix) -> np.ndarray:
    """In how many texts each column occurs."""
    return np.bincount(counts.indices, minlength=counts.shape[1]).astype(np.float32)
