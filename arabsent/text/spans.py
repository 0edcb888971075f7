"""From a normalised word back to the stretch of the raw text that it was read from."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from arabsent.compiled import kernel
from arabsent.text import characters as ch
from arabsent.text.characters import SPACE, CharacterTables
from arabsent.text.disguise_kernel import MOST_STARS
from arabsent.text.known_words import LONGEST_WORD
from arabsent.text.normalizing import Tokens, tokenize_codes
from arabsent.text.normalizing_kernel import NEWLINE

# What the normaliser sees through inside a word: accents, diacritics, invisible marks and `$`.
_INNER_MARKS = ((0x300, 0x36F), (0x64B, 0x65F), (0x670, 0x670), (0x200B, 0x200F), (0x24, 0x24))
_LONGEST_SPAN = 4 * LONGEST_WORD
_APOSTROPHE, _STAR = map(ord, "'*")
_NO_LETTER = 0x10FFFF
_PIECES_AT_A_TIME = 20_000  # Bounds the memory that a very long text's runs take.


class Spans(NamedTuple):
    """Stretches of some raw texts that lie end to end."""

    rows: np.ndarray  # The text that each is in.
    starts: np.ndarray
    ends: np.ndarray

    def take(self, which: np.ndarray | slice) -> "Spans":
        """Some of them."""
        return Spans(*(column[which] for column in self))


class RawTexts:
    """Texts as they were typed, and their `pieces`: the runs of letters that may be words.

    `plain` has a line for each piece: its characters, each folded on its own. That is
    how most pieces are normalised, and far quicker to find.
    """

    def __init__(self, codes: np.ndarray, lengths: np.ndarray, tables: CharacterTables) -> None:
        self.codes, self._lengths, self.tables = codes, lengths, tables
        self.plain, self.plain_ends, *pieces = _cut(codes, lengths, *_kinds(), tables.cells)
        self.pieces = Spans(*pieces)

    def runs(self, rows: np.ndarray, is_odd: np.ndarray) -> Iterator[Spans]:
        """Neighbouring pieces of some texts together, and with their stars: ح.مار, or حم**.

        A run takes only the pieces that are odd, stand beside one that is, or have one letter.
        """
        pieces = self.pieces
        is_part = (
            is_odd | np.roll(is_odd, 1) | np.roll(is_odd, -1) | (pieces.ends - pieces.starts == 1)
        )
        pieces = pieces.take(is_part & np.isin(pieces.rows, rows))
        for first in range(0, len(pieces.rows), _PIECES_AT_A_TIME):
            yield self._runs(pieces.take(slice(first, first + _PIECES_AT_A_TIME + LONGEST_WORD)))

    def _runs(self, pieces: Spans) -> Spans:
        count = len(pieces.rows)
        first, last = np.nonzero(np.ones((count, LONGEST_WORD), bool))
        first, last = first[first + last < count], (first + last)[first + last < count]
        runs = Spans(pieces.rows[first], pieces.starts[first], pieces.ends[last])
        runs = runs.take(
            (runs.rows == pieces.rows[last]) & (runs.ends - runs.starts <= _LONGEST_SPAN)
        )
        starred, limits = runs.ends.copy(), self._lengths.cumsum()[runs.rows]
        for _ in range(MOST_STARS):
            starred += (self.codes.take(starred, mode="clip") == _STAR) & (starred < limits)
        both = Spans(runs.rows.repeat(2), runs.starts.repeat(2), np.c_[runs.ends, starred].ravel())
        return both.take(np.c_[np.ones(len(starred), bool), starred > runs.ends].ravel())

    def normalised(self, spans: Spans) -> Tokens:
        """Each span, normalised on its own."""
        lengths = spans.ends - spans.starts
        shifts = (spans.ends - lengths.cumsum()).repeat(lengths)
        codes = self.codes.take(shifts + np.arange(len(shifts)))
        return tokenize_codes(codes, lengths, self.tables)


@kernel
def _cut(
    codes: np.ndarray,
    lengths: np.ndarray,
    is_letter: np.ndarray,
    is_inside: np.ndarray,
    cells: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """The plain lines and their ends, and then the pieces' rows, starts and ends."""
    rows, starts, ends, line_ends = np.empty((4, (len(codes) + len(lengths)) // 2), np.int64)
    plain = np.empty(len(codes) + len(lengths), np.int32)
    count = size = end = 0
    for row in range(len(lengths)):
        position = first = end
        end += lengths[row]
        while position < end:
            start = position
            while position < end:
                code = codes[np.uint64(position)]
                if not is_inside[code] and not (
                    code == _APOSTROPHE
                    and first < position < end - 1
                    and is_letter[codes[position - 1]] & is_letter[codes[position + 1]]
                ):
                    break
                cell = cells[code] if code < ch.TABLE_SIZE else SPACE
                is_plain = cell != SPACE and not cell & (ch.EXPANDS | ch.COMBINES)
                plain[np.uint64(size)] = cell if is_plain else _NO_LETTER
                size, position = size + (cell != ch.DROPPED), position + 1
            if position == start:
                position += 1
                continue
            rows[count], starts[count], ends[count], line_ends[count] = row, start, position, size
            plain[size], count, size = NEWLINE, count + 1, size + 1
    return plain[:size], line_ends[:count], rows[:count], starts[:count], ends[:count]


@cache
def _kinds() -> tuple[np.ndarray, np.ndarray]:
    """For each code point, whether it may stand beside a word's apostrophe, and inside a word."""
    is_inside = np.strings.isalnum(np.arange(0x110000, dtype=np.uint32).view("U1"))
    is_letter = is_inside.copy()
    is_letter[ord("_")] = True
    for first, last in _INNER_MARKS:
        is_inside[first : last + 1] = True
    return is_letter, is_inside
