"""Words and their vectors as plain arrays, so that using them needs no gensim."""

from collections.abc import Collection, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from arabsent.archive.checks import checked_array
from arabsent.compiled import kernel
from arabsent.text.privacy import HASHED, hashed

LONGEST_NGRAM = 32
# Half precision halves the memory and the model file, and costs a classifier nothing.
STORED = np.float16
_CHUNK_TEXTS = 4096


class Subwords(NamedTuple):
    """A table of n-gram vectors, one row for each hash bucket."""

    shortest: int
    longest: int
    vectors: np.ndarray


def bucket_counts(
    words: Sequence[str], shortest: int, longest: int, buckets: int
) -> sparse.csr_matrix:
    """How often each word's n-grams fall in each bucket."""
    encoded = [f"<{word}>".encode("utf-8", "surrogatepass") for word in words]
    ends = np.cumsum([0, *map(len, encoded)])
    found = np.empty(ends[-1] * max(longest - shortest + 1, 0), dtype=np.int32)
    data = np.frombuffer(b"".join(encoded), dtype=np.int8)
    indptr = _hash_ngrams(data, ends, shortest, longest, buckets, found)
    ones = np.ones(indptr[-1], dtype=np.float32)
    return sparse.csr_matrix((ones, found[: indptr[-1]], indptr), shape=(len(words), buckets))


@kernel
def _hash_ngrams(
    data: np.ndarray, ends: np.ndarray, shortest: int, longest: int, buckets: int, found: np.ndarray
) -> np.ndarray:
    """32-bit FNV-1a over bytes read as signed, which is how fastText reads them."""
    indptr, count = np.zeros(len(ends), np.int64), 0
    for word in range(len(ends) - 1):
        first, end = ends[word], ends[word + 1]
        for start in range(first, end):
            if data[start] & 0xC0 == 0x80:  # The middle of a character.
                continue
            code, length = 2166136261, 0
            for position in range(start, end):
                code = ((code ^ data[position]) * 16777619) & 0xFFFFFFFF
                if position + 1 < end and data[position + 1] & 0xC0 == 0x80:
                    continue
                length += 1
                if length > longest:
                    break
                is_bracket = length == 1 and (start == first or position + 1 == end)
                if length >= shortest and not is_bracket:
                    found[count] = code % buckets
                    count += 1
        indptr[word + 1] = count
    return indptr


class WordTable:
    """A vocabulary's vectors and, from fastText, the n-gram vectors that build any other word."""

    def __init__(
        self,
        words: list[str],
        vectors: np.ndarray,
        subwords: Subwords | None,
        private: Collection[str] = (),
    ) -> None:
        """The `private` words are saved as hashes, by which a loaded table still finds them."""
        self.row_of, self._private = {word: row for row, word in enumerate(words)}, private
        self._has_hashes = any(word.startswith(HASHED) for word in words)
        self.vectors = vectors.astype(STORED, copy=False)
        self.subwords = subwords and subwords._replace(vectors=subwords.vectors.astype(STORED))

    def embed(self, texts: list[str]) -> np.ndarray:
        """The mean vector of each text's words. Words that have no vector are skipped."""
        means = np.empty((len(texts), self.vectors.shape[1]), dtype=np.float32)
        for start in range(0, len(texts), _CHUNK_TEXTS):
            chunk = slice(start, start + _CHUNK_TEXTS)
            means[chunk] = self._embed_chunk([text.split() for text in texts[chunk]])
        return means

    def _embed_chunk(self, texts: list[list[str]]) -> np.ndarray:
        tokens = list(chain.from_iterable(texts))
        words = list(dict.fromkeys(tokens))
        column_of = dict(zip(words, range(len(words)), strict=True))
        columns = np.fromiter(map(column_of.__getitem__, tokens), np.int64, len(tokens))
        indptr, shape = np.cumsum([0, *map(len, texts)]), (len(texts), len(words))
        counts = sparse.csr_array((np.ones(len(tokens), np.float32), columns, indptr), shape=shape)

        rows = np.fromiter(map(self.row_of.get, words, repeat(-1)), np.int64, len(words))
        for place in np.flatnonzero(rows < 0).tolist() if self._has_hashes else ():
            rows[place] = self.row_of.get(hashed(words[place]), -1)
        vectors, has_vector = self.vectors[rows].astype(np.float32), rows >= 0
        unknown = np.flatnonzero(~has_vector)
        vectors[unknown] = 0
        if self.subwords:
            shortest, longest, table = self.subwords
            ngrams = bucket_counts([words[n] for n in unknown], shortest, longest, len(table))
            sizes = np.diff(ngrams.indptr).astype(np.float32)
            vectors[unknown] = _product(ngrams, table) / np.maximum(sizes, 1)[:, None]
            has_vector[unknown] = sizes > 0
        return (counts @ vectors) / np.maximum(counts @ has_vector, 1)[:, None]

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        subwords = self.subwords and self.subwords._asdict()
        words = (hashed(word) if word in self._private else word for word in self.row_of)
        return {"words": " ".join(words), "vectors": self.vectors, "subwords": subwords}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        words = state["words"].split(" ")
        vectors = checked_array(state["vectors"], STORED, (len(words), None))
        subwords = state["subwords"] and Subwords(**state["subwords"])
        if subwords:
            shortest, longest, table = subwords
            checked_array(table, STORED, (None, vectors.shape[1]))
            whole = type(shortest) is type(longest) is int
            if not (whole and 0 <= shortest <= longest <= LONGEST_NGRAM and len(table)):
                raise ValueError("the n-gram table is inconsistent")
        return cls(words, vectors, subwords)


def _product(counts: sparse.csr_matrix, table: np.ndarray) -> np.ndarray:
    """`counts @ table`, widening only the rows that it needs."""
    is_used, place = np.zeros(len(table), bool), np.empty(len(table), np.int32)
    is_used[counts.indices] = True
    used = np.flatnonzero(is_used)
    place[used] = np.arange(len(used))
    shape = counts.shape[0], len(used)
    narrow = sparse.csr_matrix((counts.data, place[counts.indices], counts.indptr), shape)
    return narrow @ table[used].astype(np.float32)
