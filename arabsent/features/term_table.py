"""A row of numbers for each term, added up over a text in one pass."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arabsent.compiled import in_threads, kernel
from arabsent.features.key_index import MISSING, KeyIndex
from arabsent.features.ngram_kernel import NONE, Ngrams, ngrams, word_room
from arabsent.features.term_kernel import KEPT_BITS, context_keys, sum_terms
from arabsent.text.normalizing import Tokens

_WORDS_A_CHUNK = 20_000


class Sums(NamedTuple):
    """What a table makes of some texts."""

    values: np.ndarray
    lengths: np.ndarray  # Tokens in each text.
    unknown: np.ndarray  # The share of each text's letters that the table cannot read at all.

    def scaled(self) -> np.ndarray:
        """The sums as a model sees them."""
        return self.values * length_scale(self.lengths)[:, None]


def length_scale(lengths: np.ndarray) -> np.ndarray:
    """What a text's sum is multiplied by: evidence grows with the root of the length."""
    return (1 / np.sqrt(lengths + 1)).astype(np.float32)


def find_contexts(words: Ngrams, negators: KeyIndex) -> Ngrams:
    """The pairs and negated words of the texts whose words these are."""
    keys, bounds, _ = context_keys(words.keys, words.bounds, negators.slots)
    return Ngrams(keys.astype(np.uint64), bounds, words.spans[:0])


def keys_of_words(words: Tokens) -> np.ndarray:
    """The keys under which a table holds these words."""
    return ngrams(words, (1, 1), NONE).keys & KEPT_BITS


class TermTable:
    """Rows for words, pieces of words, pairs and negated words.

    A word's row already includes its pieces, so a known word costs one look-up. Weights, word
    vectors and pretrained scores all take this form, and so they fold into one table.
    """

    def __init__(self, index: KeyIndex, values: np.ndarray, negators: KeyIndex) -> None:
        if values.ndim != 2 or len(values) != len(index):
            raise ValueError("a table needs one row for each distinct key")
        self.index = index
        self.values = np.ascontiguousarray(values, dtype=np.float32)
        self.negators = negators

    @classmethod
    def of_rows(cls, keys: np.ndarray, values: np.ndarray, negators: KeyIndex) -> "TermTable":
        """Build a table. Rows that share a key are added."""
        index = KeyIndex()
        rows = index.add(keys)
        merged = np.zeros((len(index), values.shape[1]), dtype=np.float32)
        _add_rows(merged, rows, np.ascontiguousarray(values, dtype=np.float32))
        return cls(index, merged, negators)

    def sums(self, tokens: Tokens, by_word: bool = False) -> Sums:
        """Add up each text's rows, or give each word its part of that sum."""
        cells, ends = tokens.cells, tokens.ends
        height = word_room(cells) if by_word else len(ends)
        values = np.zeros((height, self.values.shape[1]), dtype=np.float32)
        lengths, unknown = np.empty(len(ends), np.int64), np.empty(len(ends), np.float64)
        slots, negators = self.index.slots, self.negators.slots
        sum_terms(cells, ends, slots, negators, self.values, by_word, values, lengths, unknown)
        return Sums(values[: lengths.sum()] if by_word else values, lengths, unknown)

    def times(self, matrix: np.ndarray) -> "TermTable":
        """The table whose sums are this one's times the matrix."""
        return TermTable(self.index, self.values @ matrix.astype(np.float32), self.negators)


@kernel
def _add_rows(sums: np.ndarray, rows: np.ndarray, values: np.ndarray) -> None:
    for number in range(len(rows)):
        for column in range(values.shape[1]):
            sums[rows[number], column] += values[number, column]


def add_tables(tables: Sequence[TermTable], words: Tokens, n_jobs: int | None = None) -> TermTable:
    """The table whose sums are the total of these. `words` lists every word that any holds."""
    total = TermTable.of_rows(
        np.concatenate([table.index.keys for table in tables]),
        np.concatenate([table.values for table in tables]),
        tables[0].negators,
    )

    def add_words(first: int) -> tuple[np.ndarray, np.ndarray]:
        """A table that lacks a word still speaks for it, through its pieces."""
        some = words.part(first, first + _WORDS_A_CHUNK)
        values = np.sum([table.sums(some).values for table in tables], axis=0)
        return total.index.find(keys_of_words(some)), values

    for rows, values in in_threads(add_words, range(0, len(words.ends), _WORDS_A_CHUNK), n_jobs):
        total.values[rows[rows != MISSING]] = values[rows != MISSING]
    return total
