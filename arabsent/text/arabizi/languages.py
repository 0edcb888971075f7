"""Which words are Arabizi: a conditional random field over each text's Latin words.

A word's letters and its neighbours' identities vote for a language, and a writer's reluctance to
change language carries the sure words' verdicts to the doubtful ones: `we`, `men`, `la`.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64

from arabsent.archive.checks import checked_array
from arabsent.compiled import helper, kernel
from arabsent.text.arabizi.alphabet import LONGEST_WORD
from arabsent.text.arabizi.scanning import AFTER_ARABIC, FIRST, GAPS, LatinWords
from arabsent.text.arabizi.spelling import length_of, scramble

ARABIZI, ENGLISH, FRENCH = range(3)
LANGUAGES = 3
VOTE_UNIT = 1 / 24  # Votes are stored as bytes.
_LONGEST_GRAM = 5
MOST_FEATURES = _LONGEST_GRAM * (LONGEST_WORD + 2) + 16


class LanguageModel(NamedTuple):
    """The field's weights."""

    votes: np.ndarray  # By hashed feature: for English and for French, against Arabizi.
    switches: np.ndarray  # By gap, the language before it and the language after it.

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "LanguageModel":
        """Check the stored arrays."""
        votes = checked_array(state["votes"], np.int8, (None, LANGUAGES - 1))
        if len(votes).bit_count() != 1:
            raise ValueError("the language model is inconsistent")
        return cls(
            votes, checked_array(state["switches"], np.float32, (GAPS, LANGUAGES, LANGUAGES))
        )

    def is_arabizi(self, words: LatinWords) -> np.ndarray:
        """Whether each word is more likely Arabizi than not."""
        votes = np.zeros((len(words.rows), LANGUAGES))
        _count_votes(words, self.votes, np.empty(MOST_FEATURES, dtype=np.int64), votes)
        odds, chances = np.exp((votes * VOTE_UNIT).clip(-50, 50)), np.empty_like(votes)
        spread(odds, words.gaps, np.exp(self.switches, dtype=float), chances, np.empty_like(votes))
        return chances[:, ARABIZI] > 0.5


@kernel
def _count_votes(
    words: LatinWords, table: np.ndarray, features: np.ndarray, out: np.ndarray
) -> None:
    for index in range(len(out)):
        for feature in features[: find_features(words, index, features)]:
            out[index, ENGLISH] += table[feature & len(table) - 1, 0]
            out[index, FRENCH] += table[feature & len(table) - 1, 1]


@helper
def find_features(words: LatinWords, index: int, out: np.ndarray) -> int:
    """Hash what is to be seen of a word. Returns the number of hashes."""
    latin, gap = words.latin[index], words.gaps[index]
    next_gap = words.gaps[index + 1] if index + 1 < len(words.gaps) else FIRST
    word, length = _identity(latin), length_of(latin)
    before = _identity(words.latin[index - 1]) if gap < AFTER_ARABIC else 0
    after = _identity(words.latin[index + 1]) if next_gap < AFTER_ARABIC else 0
    setting = 2 * (not before and not after) + words.has_arabic[words.rows[index]]
    # The word itself counts three times, so that it can outvote its letters despite collisions.
    keys = (
        word, word, word, word * 4 + setting, word * 31 + before, word * 31 + after, before, after,
        length * 4 + setting, setting, int64(words.styles[index]) * GAPS + gap,
    )  # fmt: skip
    count = 0
    for key in keys:
        out[count] = scramble(key * 16 + count)
        count += 1
    for start in range(-1, length):
        gram = 0
        for position in range(start, min(start + _LONGEST_GRAM, length + 1)):
            gram = gram << 8 | (int64(latin[position]) + 1 if position >= 0 else 1)
            if position >= 0:
                out[count] = scramble(gram * 16 + 15)
                count += 1
    return count


@helper
def _identity(latin: np.ndarray) -> int:
    key = 1
    for position in range(length_of(latin)):
        key = key * 131 + latin[position]
    return key


@kernel
def spread(
    odds: np.ndarray, gaps: np.ndarray, switches: np.ndarray, chances: np.ndarray, past: np.ndarray
) -> None:
    """Each word's chances given all its text's words, by the forward and backward passes.

    `past` receives each word's chances given only the words up to it.
    """
    for index in range(len(odds)):
        for language in range(LANGUAGES):
            past[index, language] = odds[index, language] * arriving(
                past, gaps, switches, index, language
            )
        total = past[index, ARABIZI] + past[index, ENGLISH] + past[index, FRENCH]
        for language in range(LANGUAGES):
            past[index, language] /= total
    for index in range(len(odds) - 1, -1, -1):
        is_last = index + 1 == len(odds) or gaps[index + 1] == FIRST
        for language in range(LANGUAGES):
            future = 1.0 * is_last
            for following in range(0 if is_last else LANGUAGES):
                share = chances[index + 1, following] / arriving(
                    past, gaps, switches, index + 1, following
                )
                future += share * switches[gaps[index + 1], language, following]
            chances[index, language] = past[index, language] * future


@helper
def arriving(
    past: np.ndarray, gaps: np.ndarray, switches: np.ndarray, index: int, language: int
) -> float:
    """The odds of a language at a word, from the words before it alone."""
    if gaps[index] == FIRST:
        return 1.0
    total = 0.0
    for previous in range(LANGUAGES):
        total += past[index - 1, previous] * switches[gaps[index], previous, language]
    return total
