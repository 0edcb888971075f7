"""fastText's hashed character n-grams, so that using its vectors needs no gensim."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from arabsent.compiled import kernel

LONGEST_NGRAM = 32


class Subwords(NamedTuple):
    """A table of n-gram vectors, one row for each hash bucket."""

    shortest: int
    longest: int
    vectors: np.ndarray


def bucket_counts(
    words: Sequence[str], shortest: int, longest: int, buckets: int
) -> sparse.csr_array:
    """How often each word's n-grams fall in each bucket."""
    encoded = [f"<{word}>".encode("utf-8", "surrogatepass") for word in words]
    ends = np.cumsum([0, *map(len, encoded)])
    found = np.empty(ends[-1] * max(longest - shortest + 1, 0), dtype=np.int64)
    data = np.frombuffer(b"".join(encoded), dtype=np.int8)
    indptr = _hash_ngrams(data, ends, shortest, longest, buckets, found)
    ones = np.ones(indptr[-1], dtype=np.float32)
    return sparse.csr_array((ones, found[: indptr[-1]], indptr), shape=(len(words), buckets))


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
