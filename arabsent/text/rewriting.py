"""Rewriting texts a word at a time, where each distinct word is worked out once."""

from collections.abc import Callable
from itertools import chain

import numpy as np

from arabsent.compiled import in_threads, kernel
from arabsent.inputs import Texts, measured_texts
from arabsent.text.characters import SPACE
from arabsent.text.normalizing import code_points
from arabsent.text.normalizing_kernel import NEWLINE
from arabsent.text.written import END_OF_TEXT, WrittenTokens, batches_of, join_cells

Rewrite = Callable[[list[str]], list[str]]

_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3001)])  # No later character is.
_BETWEEN_WORDS = np.array([SPACE], np.int32)


def rewrite_words(texts: Texts, rewrite: Rewrite) -> list[str]:
    """Give the words that `str.split` finds to `rewrite`, and join what is left of them.

    >>> rewrite_words(["a  bc a d"], lambda words: [word[1:] or word * 2 for word in words])
    ['aa c aa dd']
    """
    rows, lengths = measured_texts(texts)
    batches = in_threads(lambda batch: _rewrite(rows[batch], rewrite), batches_of(lengths))
    return list(chain.from_iterable(batches))


def _rewrite(texts: list[str], rewrite: Rewrite) -> list[str]:
    tokens = WrittenTokens.of_cells(_cells(*code_points(texts), _IS_SPACE))
    codes, lengths = code_points(["", *rewrite(_lines(tokens.words.cells)[1:])])
    kept = np.flatnonzero((lengths > 0)[tokens.sequence])
    words, rows = tokens.sequence[kept], np.cumsum(tokens.sequence == END_OF_TEXT)[kept]
    ends = np.cumsum(lengths)
    spans = (ends - lengths)[words], ends[words]
    return _lines(join_cells(codes.astype(np.int32), rows, *spans, len(texts), _BETWEEN_WORDS))


def _lines(cells: np.ndarray) -> list[str]:
    return str(cells.astype("<i4", copy=False).data, "utf-32-le", "surrogatepass").split("\n")[:-1]


@kernel
def _cells(codes: np.ndarray, lengths: np.ndarray, is_space: np.ndarray) -> np.ndarray:
    """Raw texts with one kind of space, each followed by a newline."""
    cells = np.empty(len(codes) + len(lengths), np.int32)
    start = 0
    for row in range(len(lengths)):
        for position in range(start, start + lengths[row]):
            code = codes[position]
            cells[position + row] = SPACE if code < len(is_space) and is_space[code] else code
        start += lengths[row]
        cells[start + row] = NEWLINE
    return cells
