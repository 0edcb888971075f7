"""From a normalised word back to the stretch of the raw text that it was read from."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from arabsent.compiled import kernel
from arabsent.text import characters as ch
from arabsent.text.characters import SPACE, CharacterTables
from arabsent.text.known_words import LONGEST_WORD
from arabsent.text.normalizing import Tokens, decode, tokenize_codes
from arabsent.text.normalizing_kernel import NEWLINE
from arabsent.text.written import lines_of

# What the normaliser sees through inside a word: accents, diacritics, invisible marks and `$`.
_INNER_MARKS = ((0x300, 0x36F), (0x64B, 0x65F), (0x670, 0x670), (0x200B, 0x200F), (0x24, 0x24))
_LONGEST_SPAN = 4 * LONGEST_WORD
_MOST_STARS = 12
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

    `plain` is one line with a word for each piece: its characters, each folded on its own. That is
    how most pieces are normalised, and far quicker to find.
    """

    def __init__(self, codes: np.ndarray, lengths: np.ndarray, tables: CharacterTables) -> None:
        self.codes, self.tables = codes, tables
        self._text_ends = np.cumsum(lengths)
        *pieces, cells = _cut(codes, lengths, *_kinds(), tables.cells)
        self.pieces = Spans(*pieces)
        self.plain = Tokens(cells, np.array([len(cells) - 1]), np.ones(1, bool))

    def runs(self, pieces: Spans) -> Iterator[Spans]:
        """Neighbours among some pieces together, and with their stars: ح.مار, or حم**."""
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
        starred, limits = runs.ends.copy(), self._text_ends[runs.rows]
        for _ in range(_MOST_STARS):
            starred += (self.codes.take(starred, mode="clip") == _STAR) & (starred < limits)
        both = Spans(runs.rows.repeat(2), runs.starts.repeat(2), np.c_[runs.ends, starred].ravel())
        return both.take(np.c_[np.ones(len(starred), bool), starred > runs.ends].ravel())

    def normalised(self, spans: Spans) -> Tokens:
        """Each span, normalised on its own."""
        lengths = spans.ends - spans.starts
        shifts = np.repeat(spans.ends - np.cumsum(lengths), lengths)
        codes = self.codes.take(shifts + np.arange(len(shifts)))
        codes.flags.writeable = False  # As a text's are, so that the kernel is compiled once.
        return tokenize_codes(codes, lengths, self.tables)


def quoted(cells: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[str]:
    """Stretches of cells as strings. A line break inside one becomes a space."""
    lines = lines_of(np.where(cells == NEWLINE, np.int32(SPACE), cells), starts, ends - starts)
    return decode(lines).split("\n")[:-1]


@kernel
def _cut(
    codes: np.ndarray,
    lengths: np.ndarray,
    is_letter: np.ndarray,
    is_inside: np.ndarray,
    cells: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The pieces, and their plain line."""
    rows, starts, ends = np.empty((3, len(codes) + 1), np.int64)
    plain = np.empty(2 * len(codes) + 2, np.int32)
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
            rows[count], starts[count], ends[count], plain[size] = row, start, position, SPACE
            count, size = count + 1, size + 1
    plain[max(size - 1, 0)] = NEWLINE
    return rows[:count], starts[:count], ends[:count], plain[: max(size, 1)]


@cache
def _kinds() -> tuple[np.ndarray, np.ndarray]:
    """For each code point, whether it may stand beside a word's apostrophe, and inside a word."""
    is_inside = np.strings.isalnum(np.arange(0x110000, dtype=np.uint32).view("U1"))
    is_letter = is_inside.copy()
    is_letter[ord("_")] = True
    for first, last in _INNER_MARKS:
        is_inside[first : last + 1] = True
    return is_letter, is_inside
