"""Compiled loops over a text's terms: its words, its word pairs and its negated words.

Saved models rely on what these do. A change in behaviour needs a new `FEATURISER_VERSION`.
"""

from typing import Any, NamedTuple

import numpy as np

from arabsent import lanes
from arabsent.compiled import allocating, helper, inlined, kernel
from arabsent.features.key_index import MISSING, NEARBY, find_short_key
from arabsent.features.ngram_kernel import character_keys, joined_key, word_keys, word_room
from arabsent.text.characters import CODE, DIGIT, MARK, SPACE

SHORTEST_PIECE, LONGEST_PIECE = PIECES = (2, 5)
NEGATION_SCOPE = 2
# Tables keep 32 bits of a key. That halves a model file, and confuses one term in ten thousand.
KEPT_BITS = np.uint64(0xFFFFFFFF)
_NEGATED = np.uint64(0xA4093822299F31D0)
_BLOCK_CELLS = 8192  # So many are looked up together, and what was found stays in the cache.
_LEAD = 128  # Look-ups between asking for a slot and reading it.
_OWNERS = 64  # That are written at once: more than the pieces of nearly any word.


class FoundRows(NamedTuple):
    """Those of some terms that a table holds, in their order."""

    rows: np.ndarray
    owners: np.ndarray  # What each belongs to, such as its word.


class WordBlock(NamedTuple):
    """The words of a block of texts, looked up in a table."""

    keys: np.ndarray
    bounds: np.ndarray  # Text `i` has the words from `bounds[i]` up to `bounds[i + 1]`.
    whole: FoundRows
    pieces: FoundRows  # Of the words that the table lacks.


@helper
def _contexts(
    words: np.ndarray,
    first: int,
    end: int,
    negators: np.ndarray,
    keys: np.ndarray,
    pairs: np.ndarray,
    size: int,
) -> int:
    """Append the keys of a text's pairs and negated words, and the two words behind each."""
    negator = -NEGATION_SCOPE - 1
    for word in range(first + 1, end):
        before, own = words[np.uint64(word - 1)], words[np.uint64(word)]
        keys[np.uint64(size)] = joined_key(before, own) & KEPT_BITS
        pairs[0, np.uint64(size)], pairs[1, np.uint64(size)] = word - 1, word
        size += 1
        if find_short_key(negators, before & KEPT_BITS) != MISSING:
            negator = word - 1
        if word - negator <= NEGATION_SCOPE:
            keys[np.uint64(size)] = joined_key(_NEGATED, own) & KEPT_BITS
            pairs[0, np.uint64(size)], pairs[1, np.uint64(size)] = negator, word
            size += 1
    return size


@kernel
def context_keys(
    words: np.ndarray, word_bounds: np.ndarray, negators: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The keys of many texts' pairs and negated words, their bounds, and the two words of each."""
    keys, pairs = np.empty(2 * len(words), np.uint32), np.empty((2, 2 * len(words)), np.int32)
    bounds = np.empty(len(word_bounds), np.int64)
    bounds[0] = 0
    for text in range(len(bounds) - 1):
        first, end = word_bounds[text], word_bounds[text + 1]
        bounds[text + 1] = _contexts(words, first, end, negators, keys, pairs, bounds[text])
    return keys[: bounds[-1]], bounds, pairs


@allocating
def _find(slots: np.ndarray, values: np.ndarray, keys: np.ndarray, owners: np.ndarray) -> FoundRows:
    """This writes over `keys` and `owners`. The table outgrows the cache, so it is asked early."""
    rows, size, mask = keys, 0, len(slots) - 1
    lead = min(_LEAD, len(keys))
    for term in range(-lead, len(keys)):
        if term + lead < len(keys):
            home = np.int64(keys[np.uint64(term + lead)]) & mask
            lanes.prefetch(slots, home)
            lanes.prefetch(slots, home + NEARBY - 1)
        if term >= 0:
            row = find_short_key(slots, np.uint64(keys[np.uint64(term)]))
            lanes.prefetch(values, max(row, 0) * values.shape[1])
            rows[np.uint64(size)], owners[np.uint64(size)] = row, owners[np.uint64(term)]
            size += row != MISSING
    return FoundRows(rows[:size], owners[:size])


@helper
def block_end(ends: np.ndarray, first: int) -> int:
    """The end of the block of texts that starts with this one."""
    end = first + 1
    while end < len(ends) and ends[end] - ends[first] < _BLOCK_CELLS:
        end += 1
    return end


@inlined
def _word_end(cells: np.ndarray, starts: np.ndarray, word: int) -> int:
    end = starts[word + 1] - 1
    # Empty texts may lie between it and the next word.
    while end > starts[word] and cells[end - 1] & CODE <= SPACE:
        end -= 1
    return end


@helper
def _letters_in(cells: np.ndarray, starts: np.ndarray, word: int) -> int:
    """A word's length, or nothing for a number, an emoji or a mark of punctuation."""
    cell = cells[starts[word]]
    return (
        (_word_end(cells, starts, word) - starts[word]) * (cell & MARK != 0) * (cell & DIGIT == 0)
    )


@allocating
def _pieces(
    cells: np.ndarray, starts: np.ndarray, is_read: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The keys of the pieces of the words that are not yet read, and the word of each."""
    lacking, count, letters = np.empty(len(is_read), np.int32), 0, 0
    for word in range(len(is_read)):
        lacking[np.uint64(count)] = word
        count += not is_read[word]
    for word in lacking[:count]:
        letters += starts[word + 1] - starts[word]
    room = letters * (LONGEST_PIECE - SHORTEST_PIECE + 1) + _OWNERS
    keys, owners, size = np.empty(room, np.uint32), np.empty(room, np.int32), 0
    for word in lacking[:count]:
        start, end, first = starts[word], _word_end(cells, starts, word), size
        size = character_keys(cells, start, end, SHORTEST_PIECE, LONGEST_PIECE, keys, size)
        for piece in range(first, size, _OWNERS):
            lanes.store(owners, piece, lanes.filled(np.int32(word), _OWNERS))
    return keys[:size], owners


@allocating
def look_up(
    cells: np.ndarray,
    ends: np.ndarray,
    first: int,
    end: int,
    slots: np.ndarray,
    values: np.ndarray,
    unknown: np.ndarray,
) -> WordBlock:
    """Find the rows of some texts' words. A word that the table lacks is cut into pieces.

    `unknown` takes the share of each text's letters that are in words with no known piece.
    """
    start = ends[first - 1] + 1 if first else 0
    most = word_room(cells[start : ends[end - 1] + 1])
    keys, starts = np.empty(most, np.uint64), np.empty(most, np.int64)
    bounds, count = np.empty(end - first + 1, np.int64), 0
    for text in range(first, end):
        bounds[text - first] = count
        count = word_keys(cells, start, ends[text], keys, starts, count)
        start = ends[text] + 1
    bounds[-1] = count
    short_keys, numbers = np.empty(count, np.uint32), np.empty(count, np.int32)
    for word in range(count):
        short_keys[word], numbers[word] = keys[word], word
    whole, is_read = _find(slots, values, short_keys, numbers), np.zeros(count, np.bool_)
    for word in whole.owners:
        is_read[np.uint32(word)] = True
    piece_keys, owners = _pieces(cells, starts, is_read)
    pieces = _find(slots, values, piece_keys, owners)
    for word in pieces.owners:
        is_read[np.uint32(word)] = True
    for text in range(first, end):
        unknown[text] = _unknown_share(
            cells, starts, is_read, bounds[text - first], bounds[text - first + 1]
        )
    return WordBlock(keys[:count], bounds, whole, pieces)


@helper
def _unknown_share(
    cells: np.ndarray, starts: np.ndarray, is_read: np.ndarray, first: int, end: int
) -> float:
    letters = unknown = 0
    for word in range(first, end):
        if not is_read[np.uint64(word)]:
            unknown += _letters_in(cells, starts, word)
    for word in range(first, end if unknown else first):
        letters += _letters_in(cells, starts, word)
    return unknown / max(letters, 1)


def _adder(count: int) -> Any:
    @helper
    def add(
        sums: np.ndarray,
        targets: np.ndarray,
        values: np.ndarray,
        found: FoundRows,
        share: float,
        column: int,
    ) -> int:
        """Add columns from this one on, `count` at a time while they last. Returns the next."""
        width = values.shape[1]
        while column + count <= width and len(found.rows):
            place = np.int64(targets[found.owners[0]]) * width + column
            total = lanes.load(sums, place, count)
            for term in range(len(found.rows)):
                own = np.int64(targets[np.uint32(found.owners[term])]) * width + column
                if own != place:
                    lanes.store(sums, place, total)
                    place, total = own, lanes.load(sums, own, count)
                total = (
                    total
                    + lanes.load(values, np.int64(found.rows[term]) * width + column, count) * share
                )
            lanes.store(sums, place, total)
            column += count
        return column

    return add


_add_wide, _add_narrow, _add_single = _adder(16), _adder(4), _adder(1)


@helper
def _add(
    sums: np.ndarray, targets: np.ndarray, values: np.ndarray, found: FoundRows, share: float
) -> None:
    """Add a share of each row that was found to its owner's target."""
    column = _add_wide(sums, targets, values, found, share, 0)
    column = _add_narrow(sums, targets, values, found, share, column)
    _add_single(sums, targets, values, found, share, column)


@kernel
def sum_terms(
    cells: np.ndarray,
    ends: np.ndarray,
    slots: np.ndarray,
    negators: np.ndarray,
    values: np.ndarray,
    by_word: bool,
    sums: np.ndarray,
    lengths: np.ndarray,
    unknown: np.ndarray,
) -> None:
    """Add up the table's rows for each text, or for each word of each text.

    Also gives each text's number of tokens, and its `unknown` share: see `look_up`.
    """
    first = first_word = 0
    while first < len(ends):
        end = block_end(ends, first)
        words = look_up(cells, ends, first, end, slots, values, unknown)
        bounds, targets = words.bounds, np.empty(len(words.keys), np.int32)
        keys, _, pairs = context_keys(words.keys, bounds, negators)
        for text in range(first, end):
            low, high = bounds[text - first], bounds[text - first + 1]
            lengths[text] = high - low
            for word in range(low, high):
                targets[np.uint64(word)] = first_word + word if by_word else text
        _add(sums, targets, values, words.whole, 1.0)
        _add(sums, targets, values, words.pieces, 1.0)
        sides = 2 if by_word else 1  # The two words share the row.
        for side in range(sides):
            found = _find(slots, values, keys.copy(), pairs[side])
            _add(sums, targets, values, found, 1 / sides)
        first, first_word = end, first_word + len(words.keys)
