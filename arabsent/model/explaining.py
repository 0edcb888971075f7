"""Which words pushed a text's label, and which words a model holds strongest."""

from itertools import pairwise

import numpy as np

from arabsent.compiled import kernel
from arabsent.features.key_index import MISSING, KeyIndex
from arabsent.features.ngram_kernel import NONE, ngrams
from arabsent.features.term_table import length_scale
from arabsent.model.scorer import TextScorer
from arabsent.text.characters import CharacterTables
from arabsent.text.normalizing import Tokens, decode, tokens_of
from arabsent.text.spans import RawTexts, Spans

Weighted = list[tuple[str, float]]

_ROW_STEP = np.uint64(0xC2B2AE3D27D4EB4F)


def explain(
    scorer: TextScorer, texts: list[str], tokens: Tokens, contrasts: np.ndarray, top: int | None
) -> list[Weighted]:
    """Each text's words as they were typed, by their pushes times the text's row of `contrasts`."""
    words = ngrams(tokens, (1, 1), NONE, with_spans=True)
    rows = np.repeat(np.arange(len(texts)), np.diff(words.bounds))
    index = KeyIndex()
    numbers = index.add(_in_rows(words.keys, rows))
    most = len(index) if top is None else max(top, 0)
    pushes = scorer.pushes_along(tokens, contrasts)
    kept, totals = _strongest_words(numbers, words.bounds, pushes, most)

    raw, normalised = RawTexts(texts), decode(tokens.cells)
    typed = _first_typed(raw, raw.pieces, index, scorer.characters)[numbers[kept]]
    if scorer.characters.featuriser > 1:  # The first one's explanations stay as they were released.
        lacking = np.flatnonzero(typed[:, 0] == MISSING)
        is_word = [normalised[a:b].isalnum() for a, b in words.spans[kept[lacking]].tolist()]
        for runs in raw.runs(rows[kept[lacking[is_word]]]):
            lacking = np.flatnonzero(typed[:, 0] == MISSING)
            found = _first_typed(raw, runs, index, scorer.characters)
            typed[lacking] = found[numbers[kept[lacking]]]

    whole = raw.whole + normalised  # A token that was not found is quoted in its normal form.
    spans = np.where(typed == MISSING, words.spans[kept] + len(raw.whole), typed)
    pairs = [
        (whole[start:end], total)
        for start, end, total in zip(*spans.T.tolist(), totals.tolist(), strict=True)
    ]
    bounds = np.searchsorted(rows[kept], np.arange(len(texts) + 1)).tolist()
    return [pairs[first:end] for first, end in pairwise(bounds)]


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


def _first_typed(
    raw: RawTexts, spans: Spans, words: KeyIndex, tables: CharacterTables
) -> np.ndarray:
    """For each word, where the first of the spans that is read as it starts and ends."""
    read = ngrams(raw.normalised(spans, tables), (1, 1), NONE)
    single = np.flatnonzero(np.diff(read.bounds) == 1)
    found = words.find(_in_rows(read.keys[read.bounds[single]], spans.rows[single]))
    firsts = np.full(len(words) + 1, len(spans.rows))  # The last is for spans that match nothing.
    np.minimum.at(firsts, found, single)
    places = [np.append(column, MISSING)[firsts[:-1]] for column in (spans.starts, spans.ends)]
    return np.column_stack(places)


def word_margins(scorer: TextScorer, words: list[str], contrasts: np.ndarray) -> np.ndarray:
    """(class, word): how far each normalised word, on its own, speaks for each class."""
    return contrasts @ scorer.pushes(tokens_of(words)).T / length_scale(np.ones(1))


def strongest(margins: np.ndarray, count: int) -> list[np.ndarray]:
    """For each class, the numbers of the words that speak most for it."""
    return [np.argsort(-row)[: min(count, np.count_nonzero(row > 0))] for row in margins]
