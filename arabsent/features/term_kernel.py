"""Compiled loops over a text's terms: its words, its word pairs and its negated words.

Saved models rely on what these do. A change in behaviour needs a new `FEATURISER_VERSION`.
"""

import numpy as np

from arabsent.compiled import helper, inlined, kernel, prefetch
from arabsent.features.key_index import MISSING, NEARBY, find_short_key
from arabsent.features.ngram_kernel import character_keys, joined_key, word_keys
from arabsent.text.characters import DIGIT, MARK

SHORTEST_PIECE, LONGEST_PIECE = PIECES = (2, 5)
NEGATION_SCOPE = 2
ROOM = 3 + LONGEST_PIECE  # More terms than a character can give rise to.
# Tables keep 32 bits of a key. That halves a model file, and confuses one term in ten thousand.
KEPT_BITS = np.uint64(0xFFFFFFFF)
_NEGATED = np.uint64(0xA4093822299F31D0)


@helper
def _contexts(
    words: np.ndarray, count: int, negators: np.ndarray, keys: np.ndarray, owners: np.ndarray
) -> int:
    """List the keys of a text's pairs and negated words, and the two words behind each."""
    size, negator = 0, -NEGATION_SCOPE - 1
    for word in range(1, count):
        keys[size] = joined_key(words[word - 1], words[word]) & KEPT_BITS
        owners[size, 0], owners[size, 1] = word - 1, word
        size += 1
        if find_short_key(negators, words[word - 1] & KEPT_BITS) != MISSING:
            negator = word - 1
        if word - negator <= NEGATION_SCOPE:
            keys[size] = joined_key(_NEGATED, words[word]) & KEPT_BITS
            owners[size, 0], owners[size, 1] = negator, word
            size += 1
    return size


@kernel
def context_keys(
    words: np.ndarray,
    word_bounds: np.ndarray,
    negators: np.ndarray,
    owners: np.ndarray,
    keys: np.ndarray,
    bounds: np.ndarray,
) -> None:
    """List the pairs and negated words of many texts, from the keys of their words."""
    for row in range(len(bounds) - 1):
        first, last = word_bounds[row], word_bounds[row + 1]
        size = _contexts(words[first:last], last - first, negators, keys[bounds[row] :], owners)
        bounds[row + 1] = bounds[row] + size


@helper
def _add(total: np.ndarray, target: int, values: np.ndarray, row: int, share: np.float32) -> None:
    for column in range(np.uint64(values.shape[1])):
        total[np.uint64(target), column] += values[np.uint64(row), column] * share


@inlined
def close_up(rows: np.ndarray, first: int, end: int) -> int:
    """Move the rows that were found to the front, with no branch, and say where they end."""
    last = first
    for number in range(np.uint64(first), np.uint64(end)):
        row = rows[np.uint64(last)] = rows[number]
        last += row != MISSING
    return last


@inlined
def _add_found(
    total: np.ndarray, target: int, values: np.ndarray, rows: np.ndarray, first: int, end: int
) -> bool:
    """Add those of some rows that were found, and say whether any were."""
    last = close_up(rows, first, end)
    for number in range(np.uint64(first), np.uint64(last)):
        _add(total, target, values, rows[number], np.float32(1))
    return last > first


@inlined
def _ask_for(slots: np.ndarray, keys: np.ndarray, first: int, end: int) -> None:
    mask = np.uint64(len(slots) - 1)
    for number in range(np.uint64(first), np.uint64(end)):
        prefetch(slots, keys[number] & mask)
        prefetch(slots, (keys[number] + np.uint64(NEARBY - 1)) & mask)


@inlined
def _read_rows(
    slots: np.ndarray, values: np.ndarray, keys: np.ndarray, rows: np.ndarray, first: int, end: int
) -> None:
    for number in range(np.uint64(first), np.uint64(end)):
        rows[number] = find_short_key(slots, keys[number] & KEPT_BITS)
        prefetch(values, rows[number] * values.shape[1])


@helper
def find_rows(
    slots: np.ndarray, values: np.ndarray, keys: np.ndarray, rows: np.ndarray, first: int, end: int
) -> None:
    """The table is larger than the cache, so ask for all that is needed before reading any."""
    _ask_for(slots, keys, first, end)
    _read_rows(slots, values, keys, rows, first, end)


@helper
def letters_in(cells: np.ndarray, starts: np.ndarray, word: int) -> int:
    """A word's length, or nothing for a number, an emoji or a mark of punctuation."""
    cell = cells[starts[word]]
    return (starts[word + 1] - 1 - starts[word]) * (cell & MARK != 0) * (cell & DIGIT == 0)


@kernel
def sum_terms(
    cells: np.ndarray,
    ends: np.ndarray,
    slots: np.ndarray,
    negators: np.ndarray,
    values: np.ndarray,
    by_word: bool,
    key_room: np.ndarray,
    room: np.ndarray,
    sums: np.ndarray,
    lengths: np.ndarray,
    unknown: np.ndarray,
) -> None:
    """Add up the table's rows for each text, or for each word of each text.

    A word that the table lacks is the sum of its character n-grams. Also gives each text's
    number of tokens, and the share of its letters that are in words with no known n-gram.
    The rows of `key_room` and `room` hold `ROOM` numbers for each cell of the longest text.
    """
    keys, starts, rows, owners = key_room, room[0], room[1], room[2:].T
    whole, half = np.float32(1), np.float32(0.5)
    first_word = 0
    for text in range(len(ends)):
        # `keys` takes the words, then the pairs and negated words, then the unknown words' pieces.
        words = word_keys(cells, ends[text - 1] + 1 if text else 0, ends[text], keys, starts)
        _ask_for(slots, keys, 0, words)  # Each is asked for well before it is read.
        terms = size = words + _contexts(keys, words, negators, keys[words:], owners[words:])
        _ask_for(slots, keys, words, terms)
        _read_rows(slots, values, keys, rows, 0, words)
        for word in range(words):
            if rows[word] == MISSING:
                start, end = starts[word], starts[word + 1] - 1
                owners[word, 0] = size
                size = character_keys(cells, start, end, SHORTEST_PIECE, LONGEST_PIECE, keys, size)
                owners[word, 1] = size
        _ask_for(slots, keys, terms, size)
        _read_rows(slots, values, keys, rows, words, size)

        if not by_word:
            _add_found(sums, text, values, rows, words, terms)
        for term in range(words, terms if by_word else 0):
            if rows[term] != MISSING:
                _add(sums, first_word + owners[term, 0], values, rows[term], half)
                _add(sums, first_word + owners[term, 1], values, rows[term], half)
        letters = unknown_letters = 0
        for word in range(words):
            target, length = first_word + word if by_word else text, letters_in(cells, starts, word)
            letters += length
            if rows[word] != MISSING:
                _add(sums, target, values, rows[word], whole)
            elif not _add_found(sums, target, values, rows, owners[word, 0], owners[word, 1]):
                unknown_letters += length
        first_word += words
        lengths[text] = words
        unknown[text] = unknown_letters / max(letters, 1)
