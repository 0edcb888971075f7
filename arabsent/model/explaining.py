"""Which words pushed a text's label, and which words a model holds strongest."""

from itertools import pairwise

import numpy as np

from arabsent.compiled import kernel
from arabsent.features.key_index import MISSING, KeyIndex
from arabsent.features.ngram_kernel import NONE, ngrams
from arabsent.features.term_table import length_scale
from arabsent.model.scorer import TextScorer
from arabsent.text.characters import MARK
from arabsent.text.normalizing import Tokens, tokens_of
from arabsent.text.spans import RawTexts, Spans, quoted

Weighted = list[tuple[str, float]]

_ROW_STEP = np.uint64(0xC2B2AE3D27D4EB4F)


def explain(
    scorer: TextScorer, raw: RawTexts, tokens: Tokens, contrasts: np.ndarray, top: int | None
) -> list[Weighted]:
    """Each text's words as they were typed, by their pushes times the text's row of `contrasts`."""
    words = ngrams(tokens, (1, 1), NONE, with_spans=True)
    rows = np.repeat(np.arange(len(tokens.ends)), np.diff(words.bounds))
    index = KeyIndex()
    numbers = index.add(_in_rows(words.keys, rows))
    most = len(index) if top is None else max(top, 0)
    pushes = scorer.pushes_along(tokens, contrasts)
    kept, totals = _strongest_words(numbers, words.bounds, pushes, most)

    is_word = tokens.cells[words.spans[kept, 0]] & MARK != 0
    typed = _as_typed(raw, index, numbers[kept], np.where(is_word, rows[kept], MISSING))

    # A token that was not found is quoted in its normal form.
    whole = np.concatenate([raw.codes.view(np.int32), tokens.cells])
    starts, ends = np.where(typed == MISSING, words.spans[kept] + len(raw.codes), typed).T.copy()
    pairs = list(zip(quoted(whole, starts, ends), totals.tolist(), strict=True))
    bounds = np.searchsorted(rows[kept], np.arange(len(tokens.ends) + 1)).tolist()
    return [pairs[first:end] for first, end in pairwise(bounds)]


def _as_typed(raw: RawTexts, words: KeyIndex, wanted: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Where each wanted word was first typed. `rows` has the text of each that has letters."""
    pieces = raw.pieces
    found = words.find(_in_rows(ngrams(raw.plain, (1, 1), NONE).keys, pieces.rows))
    if len(odd := np.flatnonzero(found == MISSING)):
        found[odd] = _read_as(raw, pieces.take(odd), words)
    typed = _first_typed(pieces, found, len(words), wanted)
    in_doubt = rows[(typed[:, 0] == MISSING) & (rows != MISSING)]
    if raw.tables.featuriser == 1 or not len(in_doubt):  # The first reads no disguises.
        return typed
    # The pieces of a disguised word are no words, stand beside such a piece, or are one letter.
    is_part = found == MISSING
    is_part |= np.roll(is_part, 1) | np.roll(is_part, -1) | (pieces.ends - pieces.starts == 1)
    is_part &= np.isin(pieces.rows, in_doubt)
    for runs in raw.runs(pieces.take(is_part)):
        lacking = np.flatnonzero(typed[:, 0] == MISSING)
        typed[lacking] = _first_typed(runs, _read_as(raw, runs, words), len(words), wanted[lacking])
    return typed


def _in_rows(keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Keys that tell a word in one text from the same word in another."""
    return keys + rows.astype(np.uint64) * _ROW_STEP


@kernel
def _strongest_words(
    numbers: np.ndarray, bounds: np.ndarray, pushes: np.ndarray, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Where each text's strongest words first stand, and their total pushes.

    `numbers` are equal for the repeats of a word in a text, and count up in order of appearance.
    """
    totals, firsts = np.zeros(len(numbers)), np.empty(len(numbers), np.int64)
    kept, size, distinct = np.empty(len(numbers), np.int64), 0, 0
    for text in range(len(bounds) - 1):
        own = distinct
        for word in range(bounds[text], bounds[text + 1]):
            if numbers[word] == distinct:
                firsts[distinct], distinct = word, distinct + 1
            totals[numbers[word]] += pushes[word]
        for place in np.argsort(-totals[own:distinct], kind="mergesort")[:most]:
            kept[size], size = own + place, size + 1
    return firsts[kept[:size]], totals[kept[:size]]


def _read_as(raw: RawTexts, spans: Spans, words: KeyIndex) -> np.ndarray:
    """The word of its text that each span is read as, or `MISSING`."""
    read, found = ngrams(raw.normalised(spans), (1, 1), NONE), np.full(len(spans.rows), MISSING)
    single = np.flatnonzero(np.diff(read.bounds) == 1)
    found[single] = words.find(_in_rows(read.keys[read.bounds[single]], spans.rows[single]))
    return found


def _first_typed(spans: Spans, found: np.ndarray, count: int, wanted: np.ndarray) -> np.ndarray:
    """Where the first span that was `found` to be each wanted word starts and ends."""
    firsts = np.full(count + 1, len(found))  # The last is for spans that match nothing.
    np.minimum.at(firsts, found, np.arange(len(found)))
    places = [np.append(column, MISSING)[firsts[wanted]] for column in (spans.starts, spans.ends)]
    return np.column_stack(places)


def word_margins(scorer: TextScorer, words: list[str], contrasts: np.ndarray) -> np.ndarray:
    """(class, word): how far each normalised word, on its own, speaks for each class."""
    return contrasts @ scorer.pushes(tokens_of(words)).T / length_scale(np.ones(1))


def strongest(margins: np.ndarray, count: int) -> list[np.ndarray]:
    """For each class, the numbers of the words that speak most for it."""
    return [np.argsort(-row)[: min(count, np.count_nonzero(row > 0))] for row in margins]
