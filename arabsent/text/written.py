"""Texts as numbered tokens in their writers' spelling, so that what is found can be quoted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from arabsent.compiled import in_threads, inlined, kernel, thread_count
from arabsent.lanes import prefetch
from arabsent.limits import MAX_TEXT_CHARACTERS
from arabsent.text.characters import CODE, SPACE, Steps
from arabsent.text.normalizing import (
    FEATURISER_VERSION,
    Tokens,
    chunks_of,
    decode,
    equal_parts,
    tables_for,
    tokenize,
    tokenize_codes,
    total_work,
)
from arabsent.text.normalizing_kernel import NEWLINE
from arabsent.word_lists import pattern_of

# The steps that cut a text into tokens and drop its markup, but change no word's spelling.
AS_WRITTEN = Steps(
    diacritics=False, tatweel=False, hamza=False, lookalikes=False, elongation=False,
    lowercase=False,
)  # fmt: skip
END_OF_TEXT = 0
LONGEST_WORD = 40  # Letters. A longer token names nothing.
PLACEHOLDER = re.compile(pattern_of("placeholder"))  # Nor does the URL or USER left for a real one.
_SMALLEST_BATCH, _LARGEST_BATCH = 200_000, 2_000_000  # Characters.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_AHEAD = 16  # Tokens, whose slots are fetched meanwhile.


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
        """Cut texts into tokens. A line break becomes a full stop.

        That lengthens a text, so the caller is the one to check it against the limit.
        """
        lines = [text.replace("\n", " . ") if "\n" in text else text for text in texts]
        lengths, tables = np.fromiter(map(len, lines), np.int64), tables_for(featuriser, steps)
        chunks = in_threads(lambda part: tokenize(lines[part], tables).cells, chunks_of(lengths))
        return cls.of_cells(np.concatenate(list(chunks)), featuriser)

    @classmethod
    def of_cells(cls, cells: np.ndarray, featuriser: int = FEATURISER_VERSION) -> Self:
        """Number the tokens that the normaliser wrote."""
        sequence, starts, ends = _cut(cells)
        firsts = _number(sequence, starts, ends)
        lengths = np.append(0, ends[firsts] - starts[firsts])
        lines = _lines(cells, np.append(0, starts[firsts]), lengths)
        words = Tokens(lines, np.cumsum(lengths + 1) - 1, lengths > 0)
        return cls(sequence, starts, ends, cells, words, featuriser)

    @cached_property
    def normalised(self) -> Tokens:
        """The words, each normalised on its own."""
        codes = (self.words.cells[self.words.cells != NEWLINE] & CODE).view(np.uint32)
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
        spans = self.joined(np.arange(len(starts)), starts, ends, len(starts), "")
        return [span[:MAX_TEXT_CHARACTERS] for span in spans]  # The spaces may double a text.

    def joined(
        self, groups: np.ndarray, starts: np.ndarray, ends: np.ndarray, n_groups: int, between: str
    ) -> list[str]:
        """For each group, its spans in one string. `groups` must be in order."""
        glue = np.array([ord(letter) for letter in between], np.int32)
        cells = join_cells(
            self.cells, groups, self.starts[starts], self.ends[ends - 1], n_groups, glue
        )
        return decode(cells).split("\n")[:-1]


def batches_of(lengths: np.ndarray, n_jobs: int | None = None) -> list[slice]:
    """Parts of equal work, as few as keep every thread busy: each looks its own words up."""
    total, threads = total_work(lengths), thread_count(n_jobs)
    count = min(threads * (total // (threads * _LARGEST_BATCH) + 1), total // _SMALLEST_BATCH)
    return equal_parts(lengths, count)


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
def _cut(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token's hash, start and end. That of an `END_OF_TEXT` has no letters."""
    most = 1
    for position in range(len(cells)):
        most += (cells[position] == SPACE) + 2 * (cells[position] == NEWLINE)
    hashes, starts, ends = np.empty((3, most), np.int64)
    count = start = key = 0
    for position in range(len(cells)):
        cell = cells[position]
        if cell != SPACE and cell != NEWLINE:
            mixed = np.uint64(key ^ (cell & CODE) + 1) * _MIXER
            key = int(np.int64(mixed ^ mixed >> np.uint64(29)))
            continue
        if position > start:
            hashes[count], starts[count], ends[count] = key, start, position
            count += 1
        if cell == NEWLINE:
            hashes[count], starts[count], ends[count] = 0, position, position
            count += 1
        start, key = position + 1, 0
    return hashes[:count], starts[:count], ends[:count]


@kernel
def _number(tokens: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Turn each token's hash into its word. Returns the first token of each after `END_OF_TEXT`."""
    size = 2
    while size < 1.25 * len(tokens):
        size *= 2
    slots = np.zeros(size, np.int32)
    firsts, hashes = np.empty((2, len(tokens) + 1), np.int64)
    n_words = 0
    for token in range(len(tokens)):
        prefetch(slots, tokens[min(token + _AHEAD, len(tokens) - 1)] & size - 1)
        if starts[token] == ends[token]:
            tokens[token] = END_OF_TEXT
            continue
        key = tokens[token]
        slot = key & size - 1
        while slots[slot] and hashes[slots[slot]] != key:
            slot = slot + 1 & size - 1
        if not slots[slot]:
            n_words += 1
            slots[slot], firsts[n_words], hashes[n_words] = n_words, token, key
        tokens[token] = slots[slot]
    return firsts[1 : n_words + 1]


def _lines(cells: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    count = len(starts)
    return join_cells(
        cells, np.arange(count), starts, starts + lengths, count, np.empty(0, np.int32)
    )


@kernel
def join_cells(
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
