"""When two rows are the same text."""

import re
import sys
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from arabsent.inputs import Texts, as_texts
from arabsent.text.normalizing import chunks_of, code_points, decode, normalize

_LINKS_AND_MENTIONS = re.compile(r"https?://\S+|@\w+")


def duplicate_keys(texts: Iterable[str]) -> list[str]:
    """Each text's letters, without links and mentions. The suite's frozen splits rest on these."""
    texts, keys = list(texts), []
    for part in chunks_of(np.fromiter(map(len, texts), np.int64, len(texts))):
        codes, lengths = code_points([_LINKS_AND_MENTIONS.sub("", text) for text in texts[part]])
        places = np.flatnonzero(_is_letter().take(codes))
        letters, ends = decode(codes.take(places)), places.searchsorted(lengths.cumsum())
        keys += [letters[start:end] for start, end in pairwise([0, *ends.tolist()])]
    return [key or text.strip() for key, text in zip(keys, texts, strict=True)]


def checksums(texts: Iterable[str]) -> np.ndarray:
    """32 bits for each text, the same for its copies. The text cannot be read from them."""
    return np.array([zlib.crc32(key.encode()) for key in duplicate_keys(texts)], dtype=np.uint64)


@cache
def _is_letter() -> np.ndarray:
    return np.strings.isalpha(np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1"))


def first_copies(texts: Sequence[str]) -> np.ndarray:
    """For each text, the row of its first copy."""
    first: dict[str, int] = {}
    rows = [first.setdefault(key, row) for row, key in enumerate(duplicate_keys(texts))]
    return np.array(rows, dtype=int)


def duplicate_groups(*columns: Texts) -> np.ndarray:
    """Number the rows so that those with a text in common, in any column, share the number.

    Copies have the same letters, either as written or once normalised, so a retweet or a
    stretched word does not hide one.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    forms = [form for texts in map(as_texts, columns) for form in (texts, normalize(texts))]
    size = len(forms[0])
    rows, copies = np.tile(np.arange(size), len(forms)), np.hstack(list(map(first_copies, forms)))
    links = coo_array((np.ones(len(rows)), (rows, copies)), shape=(size, size))
    return connected_components(links, directed=False)[1]
