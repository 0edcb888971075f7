"""The useful part of a pretrained vector file, spelled as the texts will be."""

import struct
import zlib
from collections.abc import Callable
from functools import lru_cache
from gzip import BadGzipFile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arabsent.errors import ArabsentError
from arabsent.features.embeddings.formats import VectorFile, open_vector_file
from arabsent.features.embeddings.table import STORED, Subwords, WordTable
from arabsent.text.normalizing import normalize

_CHUNK_WORDS = 100_000


class _Opened(NamedTuple):
    file: VectorFile
    commonest: np.ndarray
    subwords: Subwords | None


def import_table(
    path: Path,
    texts: list[str],
    preprocess: Callable[[list[str]], list[str]],
    max_words: int,
    trust_pickle: bool,
) -> WordTable:
    """Keep a file's first `max_words` words, and any later ones that the raw `texts` use.

    Where `preprocess` gives two words one spelling, the commoner one's vector stands for both.
    """
    if not path.is_file():
        raise ArabsentError("There is no vector file at {path}.", "no_file", path=path)
    try:
        file, commonest, subwords = _open(path, path.stat().st_mtime_ns, max_words, trust_pickle)
        rows = [*range(len(commonest)), *_rows_in_use(file.words, len(commonest), texts)]
        row_of: dict[str, int] = {}
        for row, word in zip(rows, preprocess([file.words[row] for row in rows]), strict=True):
            if word.split() == [word]:  # Phrases, as in AraVec's n-gram models, are left out.
                row_of.setdefault(word, row)
        if not row_of:
            raise ArabsentError(
                "No word of {path} is left after preprocessing.", "no_words", path=path
            )
        kept = np.fromiter(row_of.values(), dtype=np.int64)
        vectors, rare = commonest[kept[kept < len(commonest)]], kept[kept >= len(commonest)]
        if len(rare):
            vectors = np.vstack([vectors, _as_stored(file.vectors(rare))])
    except ArabsentError:
        raise
    except (ValueError, EOFError, struct.error, zlib.error, BadGzipFile) as error:
        raise ArabsentError(
            "{path} is truncated or damaged: {reason}.",
            "damaged_file",
            path=path,
            reason=str(error),
        ) from None
    # That a rare word is kept shows that the texts used it.
    private = {word for word, row in row_of.items() if row >= len(commonest)}
    return WordTable(list(row_of), vectors, subwords, private)


@lru_cache(maxsize=1)  # Cross-validation asks again for every fold.
def _open(path: Path, modified: int, max_words: int, trust_pickle: bool) -> _Opened:
    file = open_vector_file(path, trust_pickle)
    commonest = _as_stored(file.vectors(np.arange(min(max_words, len(file.words)))))
    subwords = file.subwords(max_words)
    subwords = subwords and subwords._replace(vectors=_as_stored(subwords.vectors))
    return _Opened(file, commonest, subwords)


def _rows_in_use(words: list[str], first: int, texts: list[str]) -> list[int]:
    """Matched by the plain normaliser, since a stemmer is too slow for millions of words."""
    used = {word for text in normalize(texts) for word in text.split()}
    return [
        row
        for start in range(first, len(words), _CHUNK_WORDS)
        for row, word in enumerate(normalize(words[start : start + _CHUNK_WORDS]), start)
        if word in used
    ]


def _as_stored(vectors: np.ndarray) -> np.ndarray:
    limit = np.finfo(STORED).max
    if not -limit <= vectors.min() <= vectors.max() <= limit:
        raise ValueError("it holds numbers that cannot be parts of word vectors")
    return vectors.astype(STORED)
