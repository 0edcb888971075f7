"""The transliterator's language model: a conditional random field, fitted by AdaGrad."""

from typing import Any

import numpy as np

from arabsent.compiled import kernel
from arabsent.text.arabizi import languages
from arabsent.text.arabizi.languages import LANGUAGES, MOST_FEATURES, VOTE_UNIT
from arabsent.text.arabizi.scanning import FIRST, GAPS, LatinWords, find_words
from arabsent.text.characters import Steps, character_tables

VOTE_ROWS = 2**19
EPOCHS = 3
LEARNING_RATE = 0.1
# Hiding some of a word's features at random teaches the others, and the neighbours, to stand in.
DROPOUT = 0.2

# The languages that a stretch of text may be in, as bits.
ARABIZI, ENGLISH, FRENCH = (1 << language for language in range(LANGUAGES))
FOREIGN, UNKNOWN = ENGLISH | FRENCH, ARABIZI | ENGLISH | FRENCH
Sentence = list[tuple[str, int]]


def learn_languages(sentences: list[Sentence], seed: int) -> dict[str, Any]:
    """The stored form of `LanguageModel`."""
    texts = ["".join(f"{text} " for text, _ in sentence) for sentence in sentences]
    words = find_words(texts, character_tables(Steps()))
    stretches = [(len(text) + 1, label) for sentence in sentences for text, label in sentence]
    sizes, labels = np.array(stretches).T
    offsets = np.cumsum([0, *map(len, texts)])[words.rows] + words.starts
    allowed = labels[np.searchsorted(np.cumsum(sizes), offsets, side="right")]

    starts = np.flatnonzero(words.gaps == FIRST)
    spans = np.column_stack([starts, [*starts[1:], len(allowed)]])
    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(spans) for _ in range(EPOCHS)])
    votes, switches = _fit(words, allowed, order, seed)
    against_arabizi = (votes[:, 1:] - votes[:, :1]) * (1 - DROPOUT) / VOTE_UNIT
    return {
        "votes": np.round(against_arabizi).clip(-127, 127).astype(np.int8),
        "switches": switches.astype(np.float32),
    }


@kernel
def _fit(
    words: LatinWords, allowed: np.ndarray, order: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Move the weights from what the field expects towards what it expects given the labels."""
    np.random.seed(seed)
    table = np.zeros((VOTE_ROWS, 2, LANGUAGES), np.float32)  # Weights, and their squared slopes.
    switches = np.zeros((GAPS, LANGUAGES, LANGUAGES))
    switch_squares = np.ones_like(switches)
    for first, last in order:
        size, gaps = last - first, words.gaps[first:last]
        features, counts = np.empty((size, MOST_FEATURES), np.int64), np.zeros(size, np.int64)
        scores = np.zeros((size, LANGUAGES))
        for index in range(size):
            row = features[index]
            for feature in row[: languages.find_features(words, first + index, row)]:
                if np.random.random() >= DROPOUT:
                    row[counts[index]] = feature % VOTE_ROWS
                    for language in range(LANGUAGES):
                        scores[index, language] += table[feature % VOTE_ROWS, 0, language]
                    counts[index] += 1
        odds = np.exp(scores)
        free, free_switches = _expected(odds, gaps, np.exp(switches))
        for index in range(size):
            for language in range(LANGUAGES):
                odds[index, language] *= allowed[first + index] >> language & 1
        due, due_switches = _expected(odds, gaps, np.exp(switches))

        slope = due_switches - free_switches
        switch_squares += slope**2
        switches += LEARNING_RATE * slope / np.sqrt(switch_squares)
        for index in range(size):
            for language in range(LANGUAGES):
                error = due[index, language] - free[index, language]
                for feature in features[index, : counts[index] * (abs(error) > 1e-3)]:
                    table[feature, 1, language] += error**2
                    pace = LEARNING_RATE / np.sqrt(0.1 + table[feature, 1, language])
                    table[feature, 0, language] += pace * error
    return table[:, 0], switches


@kernel
def _expected(
    odds: np.ndarray, gaps: np.ndarray, switches: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's chances, and the expected number of each switch."""
    chances, past, counts = np.empty_like(odds), np.empty_like(odds), np.zeros_like(switches)
    languages.spread(odds, gaps, switches, chances, past)
    for index in range(1, len(odds)):
        for after in range(LANGUAGES):
            share = chances[index, after] / languages.arriving(past, gaps, switches, index, after)
            for before in range(LANGUAGES):
                step = past[index - 1, before] * switches[gaps[index], before, after]
                counts[gaps[index], before, after] += share * step
    return chances, counts
