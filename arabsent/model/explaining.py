"""Which words pushed a text's label, and which words a model holds strongest."""

from itertools import pairwise

import numpy as np

from arabsent.compiled import inlined, kernel
from arabsent.features.key_index import MISSING, KeyIndex
from arabsent.features.ngram_kernel import word_keys, word_room
from arabsent.features.term_table import length_scale
from arabsent.model.scorer import TextScorer
from arabsent.text.characters import CODE, MARK, SPACE
from arabsent.text.normalizing import Tokens, decode, tokens_of
from arabsent.text.normalizing_kernel import NEWLINE
from arabsent.text.spans import RawTexts, Spans

Weighted = list[tuple[str, float]]

_ROW_STEP = np.uint64(0xC2B2AE3D27D4EB4F)


def explain(
    scorer: TextScorer, raw: RawTexts, tokens: Tokens, contrasts: np.ndarray, top: int | None
) -> list[Weighted]:
    """Each text's words as they were typed, by their pushes times the text's row of `contrasts`."""
    keys, starts, bounds = _words(tokens.cells, tokens.ends)
    index = KeyIndex()
    numbers = index.add(keys)
    most = len(index) if top is None else min(max(top, 0), len(index))
    pushes = scorer.pushes_along(tokens, contrasts)
    kept, totals, bounds = _strongest_words(numbers, bounds, pushes, most)

    numbers, starts, typed = numbers[kept], starts[kept], np.full((len(index), 2), MISSING)
    found = index.find(_line_keys(raw.plain, raw.plain_ends, raw.pieces.rows))
    if len(odd := (found == MISSING).nonzero()[0]):
        found[odd] = _normalised_as(raw, raw.pieces.take(odd), index)
    _note_firsts(typed, found, raw.pieces.starts, raw.pieces.ends)
    lacking = ((typed[numbers, 0] == MISSING) & (tokens.cells[starts] & MARK != 0)).nonzero()[0]
    if len(lacking) and raw.tables.featuriser > 1:  # The first one reads no disguises.
        for runs in raw.runs(bounds.searchsorted(lacking, "right") - 1, found == MISSING):
            _note_firsts(typed, _normalised_as(raw, runs, index), runs.starts, runs.ends)

    quotes = decode(_quotes(raw.codes, typed[numbers], tokens.cells, starts)).split("\n")[:-1]
    pairs = list(zip(quotes, totals.tolist(), strict=True))
    return [pairs[first:end] for first, end in pairwise(bounds.tolist())]


@inlined
def _in_row(key: np.uint64, row: int) -> np.uint64:
    """A key that tells a word in one text from the same word in another."""
    return key + np.uint64(row) * _ROW_STEP


@kernel
def _words(cells: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's key in its row, where it starts, and the texts' bounds."""
    room = word_room(cells)
    keys, starts = np.empty(room, np.uint64), np.empty(room, np.int64)
    bounds = np.zeros(len(ends) + 1, np.int64)
    for row in range(len(ends)):
        first, start = bounds[row], ends[row - 1] + 1 if row else 0
        bounds[row + 1] = word_keys(cells, start, ends[row], keys, starts, first)
        for word in range(first, bounds[row + 1]):
            keys[word] = _in_row(keys[word], row)
    return keys[: bounds[-1]], starts, bounds


@kernel
def _strongest_words(
    numbers: np.ndarray, bounds: np.ndarray, pushes: np.ndarray, most: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each text's strongest words first stand, their total pushes, and the texts' bounds.

    `numbers` are equal for the repeats of a word in a text, and count up in order of appearance.
    """
    totals, firsts = np.zeros(len(numbers)), np.empty(len(numbers), np.int64)
    kept, size, distinct = np.empty(len(numbers), np.int64), 0, 0
    kept_bounds = np.zeros(len(bounds), np.int64)
    for text in range(len(bounds) - 1):
        own = distinct
        for word in range(bounds[text], bounds[text + 1]):
            if numbers[word] == distinct:
                firsts[distinct], distinct = word, distinct + 1
            totals[numbers[word]] -= pushes[word]  # So that the strongest sort first.
        for place in np.argsort(totals[own:distinct], kind="mergesort")[:most]:
            kept[size], size = own + place, size + 1
        kept_bounds[text + 1] = size
    return firsts[kept[:size]], 0 - totals[kept[:size]], kept_bounds


def _normalised_as(raw: RawTexts, spans: Spans, words: KeyIndex) -> np.ndarray:
    """The word of its text that each span is read as, or `MISSING`."""
    cells, ends, _ = raw.normalised(spans)
    return words.find(_line_keys(cells, ends, spans.rows))


@kernel
def _line_keys(cells: np.ndarray, ends: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The key of each line that is one word, in its row. Any other gets a key of no row."""
    room = word_room(cells)
    keys, starts = np.zeros(room, np.uint64), np.empty(room, np.int64)
    count, word = word_keys(cells, 0, len(cells) - 1, keys, starts, 0), 0
    for line in range(len(ends)):
        first = word
        while word < count and starts[word] <= ends[line]:
            word += 1
        keys[line] = _in_row(keys[first], rows[line] if word == first + 1 else -1)
    return keys[: len(ends)]


@kernel
def _note_firsts(
    typed: np.ndarray, found: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> None:
    """Give each word that has no place yet the first span that was `found` to be it."""
    for span, word in enumerate(found):
        if word != MISSING and typed[word, 0] == MISSING:
            typed[word, 0], typed[word, 1] = starts[span], ends[span]


@kernel
def _quotes(
    codes: np.ndarray, typed: np.ndarray, cells: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    """A line for each word: as it was typed or, if that was not found, in its normal form."""
    room = len(cells) + len(starts)
    for word in range(len(starts)):
        room += typed[word, 1] - typed[word, 0]
    lines, size = np.empty(room, np.int32), 0
    for word in range(len(starts)):
        for position in range(typed[word, 0], typed[word, 1]):
            lines[size], size = SPACE if codes[position] == NEWLINE else codes[position], size + 1
        position = starts[word]
        while typed[word, 0] == MISSING and cells[position] & CODE > SPACE:
            lines[size], size, position = cells[position], size + 1, position + 1
        lines[size], size = NEWLINE, size + 1
    return lines[:size]


def word_margins(scorer: TextScorer, words: list[str], contrasts: np.ndarray) -> np.ndarray:
    """(class, word): how far each normalised word, on its own, speaks for each class."""
    return contrasts @ scorer.pushes(tokens_of(words)).T / length_scale(np.ones(1))


def strongest(margins: np.ndarray, count: int) -> list[np.ndarray]:
    """For each class, the numbers of the words that speak most for it."""
    return [np.argsort(-row)[: min(count, np.count_nonzero(row > 0))] for row in margins]
