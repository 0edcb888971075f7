"""From a normalised word back to the stretch of the raw text that it was read from."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from arabsent.text.characters import CharacterTables
from arabsent.text.known_words import LONGEST_WORD
from arabsent.text.normalizing import Tokens, code_points, tokenize_codes

# What the normaliser sees through inside a word: accents, diacritics, invisible marks and `$`.
_INNER_MARKS = ((0x300, 0x36F), (0x64B, 0x65F), (0x670, 0x670), (0x200B, 0x200F), (0x24, 0x24))
_LONGEST_SPAN = 4 * LONGEST_WORD
_MOST_STARS = 12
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
    """Texts as they were typed, and their `pieces`: the runs of letters that may be words."""

    def __init__(self, texts: list[str]) -> None:
        self.whole = "\n".join(["", *texts, ""])
        self._codes = codes = code_points([self.whole])[0]
        is_letter, is_inside = _kinds()
        inside = is_inside.take(codes)
        marks = np.flatnonzero(codes == ord("'"))
        inside[marks] = is_letter[codes[marks - 1]] & is_letter[codes[marks + 1]]
        starts, ends = (np.flatnonzero(inside[1:] != inside[:-1]) + 1).reshape(-1, 2).T
        text_ends = np.cumsum([0, *map(len, texts)]) + np.arange(len(texts) + 1)
        rows = np.repeat(np.arange(len(texts)), np.diff(np.searchsorted(starts, text_ends)))
        self.pieces = Spans(rows, starts, ends)

    def runs(self, rows: np.ndarray) -> Iterator[Spans]:
        """Neighbouring pieces of some texts together, and with their stars: ح.مار, or حم**."""
        pieces = self.pieces.take(np.isin(self.pieces.rows, rows))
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
        starred = runs.ends.copy()
        for _ in range(_MOST_STARS):
            starred += self._codes[starred] == ord("*")
        both = Spans(runs.rows.repeat(2), runs.starts.repeat(2), np.c_[runs.ends, starred].ravel())
        return both.take(np.c_[np.ones(len(starred), bool), starred > runs.ends].ravel())

    def normalised(self, spans: Spans, tables: CharacterTables) -> Tokens:
        """Each span, normalised on its own."""
        lengths = spans.ends - spans.starts
        shifts = np.repeat(spans.ends - np.cumsum(lengths), lengths)
        codes = self._codes.take(shifts + np.arange(len(shifts)))
        codes.flags.writeable = False  # As a text's are, so that the kernel is compiled once.
        return tokenize_codes(codes, lengths, tables)


@cache
def _kinds() -> tuple[np.ndarray, np.ndarray]:
    """For each code point, whether it may stand beside a word's apostrophe, and inside a word."""
    is_inside = np.strings.isalnum(np.arange(0x110000, dtype=np.uint32).view("U1"))
    is_letter = is_inside.copy()
    is_letter[ord("_")] = True
    for first, last in _INNER_MARKS:
        is_inside[first : last + 1] = True
    return is_letter, is_inside
