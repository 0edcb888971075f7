"""Texts as numbered tokens in their writers' spelling, so that what is found can be quoted."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from arabsent.compiled import inlined, kernel
from arabsent.text.characters import CODE, SPACE, Steps
from arabsent.text.normalizing import (
    FEATURISER_VERSION,
    Tokens,
    decode,
    map_tokens,
    tables_for,
    tokenize_codes,
)
from arabsent.text.normalizing_kernel import NEWLINE

# The steps that cut a text into tokens and drop its markup, but change no word's spelling.
AS_WRITTEN = Steps(
    diacritics=False, tatweel=False, hamza=False, lookalikes=False, elongation=False,
    lowercase=False,
)  # fmt: skip
END_OF_TEXT = 0
LONGEST_WORD = 40  # Letters. A longer token names nothing.


@dataclass(frozen=True)
class WrittenTokens:
    """A batch of texts as one sequence of tokens. A *word* is a distinct token."""

    sequence: np.ndarray  # Each token's word. `END_OF_TEXT` follows each text.
    starts: np.ndarray  # Where each token lies in `cells`.
    ends: np.ndarray
    cells: np.ndarray
    words: Tokens  # As written, one a line. The first is the empty `END_OF_TEXT`.
    featuriser: int

    @classmethod
    def read(
        cls, texts: list[str], steps: Steps = AS_WRITTEN, featuriser: int = FEATURISER_VERSION
    ) -> Self:
        """Cut texts into tokens. A line break becomes a full stop."""
        lines = [text.replace("\n", " . ") if "\n" in text else text for text in texts]
        chunks = map_tokens(lambda tokens: tokens.cells, lines, tables_for(featuriser, steps))
        return cls.of_cells(np.concatenate(list(chunks)), featuriser)

    @classmethod
    def of_cells(cls, cells: np.ndarray, featuriser: int = FEATURISER_VERSION) -> Self:
        """Number the tokens that the normaliser wrote."""
        sequence, starts, ends, firsts = _number(cells)
        lengths = np.append(0, ends[firsts] - starts[firsts])
        lines = _lines(cells, np.append(0, starts[firsts]), lengths)
        words = Tokens(lines, np.cumsum(lengths + 1) - 1, lengths > 0)
        return cls(sequence, starts, ends, cells, words, featuriser)

    @cached_property
    def normalised(self) -> Tokens:
        """The words, each normalised on its own."""
        codes = (self.words.cells[self.words.cells != NEWLINE] & CODE).view(np.uint32)
        codes.flags.writeable = False  # As a text's are, so that the kernel is compiled once.
        lengths = np.diff(self.words.ends, prepend=-1) - 1
        return tokenize_codes(codes, lengths, tables_for(self.featuriser))

    @cached_property
    def text_ends(self) -> np.ndarray:
        """The position of the token that closes each text."""
        return np.flatnonzero(self.sequence == END_OF_TEXT)

    @cached_property
    def text_starts(self) -> np.ndarray:
        """The position of each text's first token."""
        return np.append(0, self.text_ends + 1)[:-1]

    def spans(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        """The tokens from each start up to its end, with spaces between them."""
        return self.joined(np.arange(len(starts)), starts, ends, len(starts), "")

    def joined(
        self, groups: np.ndarray, starts: np.ndarray, ends: np.ndarray, n_groups: int, between: str
    ) -> list[str]:
        """For each group, its spans in one string. `groups` must be in order."""
        glue = np.array([ord(letter) for letter in between], np.int32)
        cells = _join(self.cells, groups, self.starts[starts], self.ends[ends - 1], n_groups, glue)
        return decode(cells).split("\n")[:-1]


def begin_with(words: Tokens, prefixes: Iterable[str]) -> np.ndarray:
    """Whether each word opens with one of some prefixes."""
    prefixes = list(prefixes)
    letters = first_letters(words, max(map(len, prefixes)))
    found = np.zeros(len(words.ends), bool)
    for prefix in prefixes:
        found |= np.logical_and.reduce([letters[n] == ord(own) for n, own in enumerate(prefix)])
    return found


def first_letters(words: Tokens, count: int) -> np.ndarray:
    """A row of code points for each of the first places. Past a word's end it is a newline."""
    starts = np.append(0, words.ends + 1)[:-1]
    return words.cells[np.minimum(starts + np.arange(count)[:, None], words.ends)] & CODE


def take_words(words: Tokens, chosen: np.ndarray) -> list[str]:
    """The words with these numbers."""
    starts = np.append(0, words.ends + 1)[chosen]
    return decode(_lines(words.cells, starts, words.ends[chosen] - starts)).split("\n")[:-1]


def exact_span(text: str, tokens: list[str], start: int, end: int) -> str:
    """The stretch of a raw text that holds its written tokens from `start` up to `end`.

    Where the normaliser changed one of the outer two, the stretch reaches to the nearest token
    that it left alone.
    """
    first = position = 0
    for number, token in enumerate(tokens):
        # A line break became a full stop, which must not be sought far ahead.
        found = text.find(token, position) if token != "." else -1
        if found < 0:
            continue
        position = found + len(token)
        if number <= start:
            first = found if number == start else position
        if number >= end - 1:
            return text[first : position if number == end - 1 else found].strip()
    return text[first:].strip()


@kernel
def _number(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each token's word, start and end; and the first token of each word after `END_OF_TEXT`."""
    most = 1
    for cell in cells:
        most += (cell == SPACE) + 2 * (cell == NEWLINE)
    sequence, starts, ends = np.empty((3, most), np.int64)
    firsts, hashes = np.empty(most + 1, np.int64), np.empty(most + 1, np.uint64)
    slots = np.zeros(1 << 12, np.int32)
    count = start = n_words = 0
    key = np.uint64(0)
    for position in range(len(cells)):
        cell = cells[position]
        if cell != SPACE and cell != NEWLINE:
            key = (key + np.uint64(cell & CODE)) * np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
            continue
        if position > start:
            slot = _slot(slots, hashes, key)
            word = slots[slot]
            if not word:
                n_words += 1
                word = slots[slot] = n_words
                firsts[word], hashes[word] = count, key
                if 2 * n_words > len(slots):
                    slots = np.zeros(4 * len(slots), np.int32)
                    for known in range(1, n_words + 1):
                        slots[_slot(slots, hashes, hashes[known])] = known
            sequence[count], starts[count], ends[count] = word, start, position
            count += 1
        if cell == NEWLINE:
            sequence[count], starts[count], ends[count] = END_OF_TEXT, position, position
            count += 1
        start, key = position + 1, np.uint64(0)
    return sequence[:count], starts[:count], ends[:count], firsts[1 : n_words + 1]


@inlined
def _slot(slots: np.ndarray, hashes: np.ndarray, key: np.uint64) -> np.uint64:
    """The slot of the word with this hash, or the empty one where it belongs."""
    mask = np.uint64(len(slots) - 1)
    slot = key & mask
    while slots[slot] and hashes[slots[slot]] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


def _lines(cells: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    count = len(starts)
    return _join(cells, np.arange(count), starts, starts + lengths, count, np.empty(0, np.int32))


@kernel
def _join(
    cells: np.ndarray,
    groups: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    n_groups: int,
    glue: np.ndarray,
) -> np.ndarray:
    """A line for each group, which holds its stretches of `cells` with the glue between them."""
    room = n_groups
    for span in range(len(groups)):
        room += max(ends[span] - starts[span], 0) + len(glue)
    lines = np.empty(room, np.int32)
    size = span = 0
    for group in range(n_groups):
        opening = span
        while span < len(groups) and groups[span] == group:
            if span > opening:
                size = _append(lines, size, glue, 0, len(glue))
            size = _append(lines, size, cells, starts[span], ends[span])
            span += 1
        lines[size] = NEWLINE
        size += 1
    return lines[:size]


@inlined
def _append(lines: np.ndarray, size: int, cells: np.ndarray, start: int, end: int) -> int:
    for position in range(start, end):
        lines[np.uint64(size + position - start)] = cells[np.uint64(position)]
    return size + max(end - start, 0)
