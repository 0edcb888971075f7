"""The one n-gram kernel: normalised text in, a 64-bit key for each n-gram out.

Saved models rely on these keys. A change to them needs a new `FEATURISER_VERSION`.
"""

from typing import NamedTuple

import numpy as np

from arabsent.compiled import helper, inlined, kernel
from arabsent.text.characters import CODE, SPACE
from arabsent.text.normalizing import Tokens

Range = tuple[int, int]
NONE: Range = (1, 0)

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_WORD_SEED = np.uint64(0x243F6A8885A308D3)
_CHARACTER_SEED = np.uint64(0x13198A2E03707344)
_HALF = np.uint64(32)


class Ngrams(NamedTuple):
    """The n-grams of some texts."""

    keys: np.ndarray
    bounds: np.ndarray  # Text `i` has `keys[bounds[i]:bounds[i + 1]]`.
    spans: np.ndarray  # Where each starts and ends in the cells, if asked for.


def ngrams(tokens: Tokens, words: Range, characters: Range, with_spans: bool = False) -> Ngrams:
    """List each text's words in order, then its longer word n-grams, then its character ones."""
    per_word, per_character = (max(0, high - low + 1) for low, high in (words, characters))
    most_words = word_room(tokens.cells)
    room = most_words * per_word + (len(tokens.cells) + most_words) * per_character + 1
    keys = np.empty(room, dtype=np.uint64)
    spans = np.empty((room if with_spans else 0, 2), dtype=np.int32)
    bounds = np.zeros(len(tokens.ends) + 1, dtype=np.int64)
    scratch = np.empty(most_words, dtype=np.uint64), np.empty(most_words, dtype=np.int64)
    _all_keys(tokens.cells, tokens.ends, *words, *characters, *scratch, keys, spans, bounds)
    return Ngrams(keys[: bounds[-1]], bounds, spans[: bounds[-1]])


@helper
def _absorb(state: np.uint64, value: int) -> np.uint64:
    return (state ^ np.uint64(value)) * _MULTIPLIER


@helper
def _finish(state: np.uint64) -> np.uint64:
    return state ^ state >> _HALF


@helper
def joined_key(first: np.uint64, word: np.uint64) -> np.uint64:
    """The key of an n-gram followed by one more word."""
    return _finish(_absorb(first * _MULTIPLIER, word))


@kernel
def word_room(cells: np.ndarray) -> int:
    """Room for a number for each word of these texts, and the two more that `word_keys` needs."""
    room = 2
    for position in range(len(cells)):
        room += cells[position] & CODE <= SPACE
    return room


@helper
def word_keys(
    cells: np.ndarray, start: int, end: int, keys: np.ndarray, starts: np.ndarray, count: int
) -> int:
    """Append the keys of one text's words. Word `i` is `cells[starts[i]:starts[i + 1] - 1]`."""
    starts[count], state = start, _WORD_SEED
    for position in range(start, end + (end > start)):
        # Written without branches, because the ends of words cannot be predicted.
        code = cells[np.uint64(position)] & CODE
        keys[np.uint64(count)] = _finish(state)
        starts[np.uint64(count + 1)] = position + 1
        count += code <= SPACE
        state = _WORD_SEED if code <= SPACE else _absorb(state, code)
    return count


@inlined
def character_keys(
    cells: np.ndarray, start: int, end: int, low: int, high: int, keys: np.ndarray, count: int
) -> int:
    """Append the character n-grams of one word, with a space on either side.

    Those that run over the end are written too and then overwritten, which saves a branch each.
    So `keys` needs room for one more.
    """
    for first in range(start - 1, end + 2 - low):
        state = _CHARACTER_SEED
        for length in range(1, high + 1):
            position = first + length - 1
            code = cells[np.uint64(min(position, end) if position >= start else end)] & CODE
            state = _absorb(state, max(code, SPACE))
            keys[np.uint64(count)] = _finish(state)
            count += (length >= low) & (position <= end)
    return count


@kernel
def _all_keys(
    cells: np.ndarray,
    ends: np.ndarray,
    word_low: int,
    word_high: int,
    character_low: int,
    character_high: int,
    words: np.ndarray,
    starts: np.ndarray,
    keys: np.ndarray,
    spans: np.ndarray,
    bounds: np.ndarray,
) -> None:
    count = 0
    for row in range(len(ends)):
        word_count = word_keys(cells, ends[row - 1] + 1 if row else 0, ends[row], words, starts, 0)
        for length in range(word_low, word_high + 1):
            for first in range(word_count - length + 1):
                key = words[first]
                for following in range(first + 1, first + length):
                    key = joined_key(key, words[following])
                keys[count] = key
                if len(spans):
                    spans[count, 0], spans[count, 1] = starts[first], starts[first + length] - 1
                count += 1
        for word in range(word_count if character_high else 0):
            start, end, noted = starts[word], starts[word + 1] - 1, count
            count = character_keys(cells, start, end, character_low, character_high, keys, count)
            if not len(spans):
                continue
            for first in range(start - 1, end + 1):
                for last in range(first + character_low, min(first + character_high, end + 1) + 1):
                    spans[noted, 0], spans[noted, 1] = last, first  # Reversed, to tell them apart.
                    noted += 1
        bounds[row + 1] = count
