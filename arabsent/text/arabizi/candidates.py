"""The few readings that the search finds for a word, with the evidence for each."""

from typing import NamedTuple

import numpy as np
from numba import int64

from arabsent.compiled import helper, kernel
from arabsent.text.arabizi import search, spelling
from arabsent.text.arabizi.alphabet import HA, HABITS, LONGEST_WORD, TA
from arabsent.text.arabizi.search import BEAM, FINISHED
from arabsent.text.arabizi.spelling import SHORT_VOWEL, SpellingRules
from arabsent.text.arabizi.vocabulary import (
    FREQUENCY_UNIT,
    HISTORY,
    NOWHERE,
    PREFIX,
    SUFFIX,
    Vocabulary,
    child,
    ending_of,
    word_number,
)

EVIDENCE = (
    "search", "fourgrams", "known", "frequency", "paired", "stem_known", "stem_frequency", "length",
)  # fmt: skip
CLUE_KINDS = 2**15

_CLUES = 64
_HABITS = len(HABITS)
_MARGIN = 5.0  # A reading this far behind the search's best almost never wins.


class Candidates(NamedTuple):
    """For each word, up to `BEAM` readings. The unused ones have no letters."""

    letters: np.ndarray
    numbers: np.ndarray  # In the vocabulary.
    evidence: np.ndarray  # In the order of `EVIDENCE`.
    spelling: np.ndarray  # By habit, the logarithm of the chance of spelling it so.
    clues: np.ndarray  # Hashes of the rules that it uses and of its affixes, padded with zeros.


def find_candidates(latin: np.ndarray, rules: SpellingRules, vocabulary: Vocabulary) -> Candidates:
    """Read rows of lower-case bytes."""
    shape = (len(latin), BEAM)
    found = Candidates(
        np.zeros((*shape, LONGEST_WORD + 1), dtype=np.uint8),
        np.full(shape, NOWHERE, dtype=np.int32),
        np.zeros((*shape, len(EVIDENCE)), dtype=np.float32),
        np.zeros((*shape, _HABITS)),
        np.zeros((*shape, _CLUES), dtype=np.int16),
    )
    steps = np.zeros(2 * LONGEST_WORD + 1, dtype=np.int64)
    _read_all(latin, rules, vocabulary, found, *search.workspace(), steps, *spelling.workspace())
    return found


@kernel
def _read_all(
    latin: np.ndarray,
    rules: SpellingRules,
    vocabulary: Vocabulary,
    found: Candidates,
    guesses: np.ndarray,
    pools: np.ndarray,
    moves: np.ndarray,
    room: np.ndarray,
    contexts: np.ndarray,
    tilted: np.ndarray,
) -> None:
    for row in range(len(latin)):
        search.search(latin[row], rules, vocabulary, guesses, pools, moves)
        terse = spelling.is_terse(latin[row])
        for rank in range(pools[FINISHED].size):
            guess = FINISHED * BEAM + rank
            if guesses[guess].score < pools[FINISHED].best - _MARGIN:
                continue
            word = found.letters[row, rank]
            steps = room[search.trace_back(guesses, guess, rules.letters, word, room) :]
            number = found.numbers[row, rank] = word_number(vocabulary, word)
            found.evidence[row, rank, 0] = guesses[guess].score
            _weigh_as_word(vocabulary, word, number, found.evidence[row, rank])
            style = terse << 1 | ending_of(vocabulary, number) << 2
            _weigh_spelling(rules, word, steps, style, contexts, tilted, found.spelling[row, rank])
            _find_clues(latin[row], word, steps, number != NOWHERE, found.clues[row, rank])


@helper
def _find_clues(
    latin: np.ndarray, word: np.ndarray, steps: np.ndarray, is_known: bool, out: np.ndarray
) -> None:
    size, length = spelling.length_of(latin), spelling.length_of(word)
    voicing = min(7 * spelling.count_vowels(latin) // size, 3)
    opening = closing = 0
    for index in range(min(length, 3)):
        opening, closing = opening << 5 | word[index], closing << 5 | word[length - 1 - index]
        out[3 * index] = _clue(0, opening)
        out[3 * index + 1] = _clue(1, closing)
        out[3 * index + 2] = _clue(2, closing << 8 | latin[size - 1])
    for index in range(min(len(steps), len(out) // 3 - 3)):
        rule = steps[index]
        out[3 * index + 9] = _clue(3, rule << 1 | is_known)
        out[3 * index + 10] = _clue(4, rule << 2 | voicing)
        out[3 * index + 11] = _clue(5, rule << 16 | (steps[index - 1] + 1 if index else 0))


@helper
def _clue(view: int, key: int) -> int:
    return 1 + spelling.scramble(key * 8 + view) % (CLUE_KINDS - 1)


@helper
def _weigh_spelling(
    rules: SpellingRules,
    word: np.ndarray,
    steps: np.ndarray,
    style: int,
    contexts: np.ndarray,
    tilted: np.ndarray,
    out: np.ndarray,
) -> None:
    length, position, trail = spelling.length_of(word), -1, 0
    out[:] = 1
    for rule in steps:
        letter, kind = rules.letters[rule], int64(rules.kinds[rule])
        is_vowel = letter == SHORT_VOWEL
        position += not is_vowel
        place = spelling.place_of(position, length, is_vowel)
        spelling.find_contexts(word, length, position, style | is_vowel, trail, contexts)
        spelling.tilt_kinds(rules.tilts, contexts, tilted)
        for habit in range(_HABITS):
            total = np.float32(0)
            for other in range(spelling.KINDS):
                total += rules.kind_shares[habit, place, letter, other] * tilted[other]
            out[habit] *= rules.shares[habit, place, rule] * tilted[kind] / total
        trail = spelling.extend_trail(trail, kind)
    for habit in range(_HABITS):
        out[habit] = np.log(max(out[habit], 1e-300))


@helper
def _weigh_as_word(vocabulary: Vocabulary, word: np.ndarray, number: int, out: np.ndarray) -> None:
    length, history = spelling.length_of(word), 0
    for position in range(length + 1):
        out[1] += vocabulary.fourgrams[history & HISTORY, word[position]]
        history = history << 5 | word[position]
    if number != NOWHERE:
        frequency = vocabulary.frequencies[number] * FREQUENCY_UNIT
        out[2], out[3], out[4] = 1, frequency, np.log1p(np.float32(vocabulary.paired[number]))
    else:
        stem = _stem_frequency(vocabulary, word, length)
        out[5], out[6] = stem >= 0, max(stem, 0) * FREQUENCY_UNIT
    out[7] = length


@helper
def _stem_frequency(vocabulary: Vocabulary, word: np.ndarray, length: int) -> int:
    """The frequency of the commonest known word that affixes turn into this one, or -1."""
    best, prefix = -1, 0
    for start in range(min(4, length - 2)):
        node = 0 if vocabulary.affixes[PREFIX, prefix] else NOWHERE
        prefix = prefix << 5 | word[start]
        for end in range(start + 1, length + 1):
            letter, parent = word[end - 1], node
            node = child(vocabulary.branches, vocabulary.first_child, parent, letter)
            suffix = 0
            for position in range(end, length):
                suffix = suffix << 5 | word[position]
            if end - start >= 3 and length - end <= 3 and vocabulary.affixes[SUFFIX, suffix]:
                best = max(best, _frequency_at(vocabulary, node))
                if letter == TA and suffix:  # ة becomes ت before a suffix.
                    feminine = child(vocabulary.branches, vocabulary.first_child, parent, HA)
                    best = max(best, _frequency_at(vocabulary, feminine))
    return best


@helper
def _frequency_at(vocabulary: Vocabulary, node: int) -> int:
    if node == NOWHERE or vocabulary.word_numbers[node] == NOWHERE:
        return -1
    return int64(vocabulary.frequencies[vocabulary.word_numbers[node]])
