"""The Arabic words that a Latin word may spell, with the evidence for each.

A beam search reads the word from left to right under context-free rules. The few candidates that
it finds are then weighed in full: by the rules in context for each set of habits, and as words.
"""

from typing import NamedTuple

import numpy as np

from arabsent.compiled import helper, kernel
from arabsent.text.arabizi import spelling
from arabsent.text.arabizi.alphabet import EDGE, HA, HABITS, LETTERS, LONGEST_WORD, TA
from arabsent.text.arabizi.spelling import END, MIDDLE, SHORT_VOWEL, START, SpellingRules
from arabsent.text.arabizi.vocabulary import (
    FREQUENCY_UNIT,
    HISTORY,
    NOWHERE,
    Vocabulary,
    child,
    ending_of,
    word_number,
)

CANDIDATES = 10
EVIDENCE = (
    "search", "fourgrams", "known", "frequency", "rare", "stem_known", "stem_frequency", "length",
)  # fmt: skip

_BEAM = CANDIDATES
_MARGIN = 8.0  # Guesses this far below the best, in natural logarithms, are dropped.
_LETTER_WEIGHT = 0.8  # Of the letter model against the rules, during the search.
_IMPOSSIBLE = -1e9
_NO_RULE = -1
# Guesses are pooled by the Latin letters read, and by whether the last Arabic letter was silent.
_FINISHED = 2 * (LONGEST_WORD + 1)
_GUESS = np.dtype(
    [("score", "f4"), ("node", "i4"), ("letters", "i8"), ("parent", "i2"), ("rule", "i2"),
     ("vowel", "i2"), ("length", "i2")], align=True,
)  # fmt: skip
_POOL = np.dtype([("floor", "f4"), ("best", "f4"), ("size", "i4")], align=True)


def _packed(affixes: str) -> np.ndarray:
    numbers = [[LETTERS.index(letter) for letter in affix] for affix in ["", *affixes.split()]]
    return np.unique([sum(n << 5 * i for i, n in enumerate(reversed(row))) for row in numbers])


_PREFIXES = _packed("و ب ل ف ع ح ه ك م ا ت ي ن ال وال بال عال فال هال لل وب ول ما يا بت بي بن")
_SUFFIXES = _packed(
    "ي ك ه و ا ت ش ني نا ها هم هن كم كن كو كي ين ات وا تي تو لي لك له لو لنا لها لهم لكم"
)


class Candidates(NamedTuple):
    """For each word, up to `CANDIDATES` readings. The unused ones have no letters."""

    letters: np.ndarray
    numbers: np.ndarray  # In the vocabulary.
    evidence: np.ndarray  # In the order of `EVIDENCE`.
    spelling: np.ndarray  # By habit, the logarithm of the chance of spelling it so.


def find_candidates(latin: np.ndarray, rules: SpellingRules, vocabulary: Vocabulary) -> Candidates:
    """Decode rows of lower-case bytes."""
    shape = (len(latin), CANDIDATES)
    found = Candidates(
        np.zeros((*shape, LONGEST_WORD + 1), dtype=np.uint8),
        np.full(shape, NOWHERE, dtype=np.int32),
        np.zeros((*shape, len(EVIDENCE)), dtype=np.float32),
        np.zeros((*shape, len(HABITS)), dtype=np.float32),
    )
    scratch = (
        np.zeros((_FINISHED + 1) * _BEAM, dtype=_GUESS),
        np.zeros(_FINISHED + 1, dtype=_POOL),
        np.zeros(2 * LONGEST_WORD + 1, dtype=np.int64),
        np.zeros(spelling.CONTEXTS, dtype=np.int64),
        np.zeros(spelling.KINDS, dtype=np.float32),
    )
    _decode_all(latin, rules, vocabulary, found, *scratch)
    return found


@kernel
def _decode_all(
    latin: np.ndarray,
    rules: SpellingRules,
    vocabulary: Vocabulary,
    found: Candidates,
    guesses: np.ndarray,
    pools: np.ndarray,
    steps: np.ndarray,
    contexts: np.ndarray,
    tilted: np.ndarray,
) -> None:
    for row in range(len(latin)):
        _search(latin[row], rules, vocabulary, guesses, pools)
        terse = spelling.is_terse(latin[row])
        for rank in range(pools[_FINISHED].size):
            guess = _FINISHED * _BEAM + rank
            if guesses[guess].score < pools[_FINISHED].floor:
                continue
            word = found.letters[row, rank]
            first_step = _trace_back(guesses, guess, rules.letters, word, steps)
            number = found.numbers[row, rank] = word_number(vocabulary, word)
            found.evidence[row, rank, 0] = guesses[guess].score
            _weigh_as_word(vocabulary, word, number, found.evidence[row, rank])
            style = terse << 1 | ending_of(vocabulary, number) << 2
            out = found.spelling[row, rank]
            _weigh_spelling(rules, word, steps[first_step:], style, contexts, tilted, out)


@helper
def _search(
    latin: np.ndarray,
    rules: SpellingRules,
    vocabulary: Vocabulary,
    guesses: np.ndarray,
    pools: np.ndarray,
) -> None:
    for pool in pools:
        pool.size, pool.floor, pool.best = 0, _IMPOSSIBLE, _IMPOSSIBLE
    texts, vowels = rules.texts, rules.first[SHORT_VOWEL + 1]
    for vowel in range(vowels):
        end = spelling.match(texts, vowel, latin, 0)
        place = (
            _make_room(guesses, pools, 2 * end, 0, rules.log_shares[START, vowel])
            if end >= 0
            else -1
        )
        if place >= 0:
            guess = guesses[place]
            guess.node, guess.length, guess.vowel = 0, 0, vowel

    for position in range(spelling.length_of(latin) + 1):
        for is_silent in (True, False):
            for rule in range(vowels, len(texts)):
                if texts[rule, 0] and (is_silent or texts[rule, 0] != latin[position]):
                    continue
                middle = spelling.match(texts, rule, latin, position)
                if middle < 0:
                    continue
                takes_vowel = spelling.takes_vowel(rules.letters[rule], rules.kinds[rule])
                for vowel in range(vowels) if takes_vowel else range(_NO_RULE, 0):
                    end = spelling.match(texts, vowel, latin, middle) if takes_vowel else middle
                    if end >= 0 and is_silent == (end == position):
                        move = (rule, vowel, position, end, not latin[end])
                        _advance(move, rules, vocabulary, guesses, pools)


@helper
def _advance(
    move: tuple[int, int, int, int, bool],
    rules: SpellingRules,
    vocabulary: Vocabulary,
    guesses: np.ndarray,
    pools: np.ndarray,
) -> None:
    """Extend each guess that has read up to a position by one letter and its short vowel."""
    rule, vowel, position, end, reads_all = move
    letter, log_shares = np.int64(rules.letters[rule]), rules.log_shares
    is_silent = end == position
    for finishes in range(1 + reads_all):
        target = _FINISHED if finishes else 2 * end + is_silent
        where = END if finishes else MIDDLE
        vowel_cost = 0.0 if vowel == _NO_RULE else log_shares[where, vowel]
        for source in range(2 * position, 2 * position + 2 - is_silent):
            for parent in range(source * _BEAM, source * _BEAM + pools[source].size):
                old = guesses[parent]
                score = old.score + vowel_cost + log_shares[where if old.length else START, rule]
                if score <= pools[target].floor or old.score < pools[source].floor:
                    continue
                letters = old.letters << 5 | letter
                node = child(vocabulary.branches, vocabulary.first_child, old.node, letter)
                if node != NOWHERE:
                    cost = vocabulary.log_chances[node, 0]
                else:
                    cost = vocabulary.fourgrams[old.letters & HISTORY, letter]
                    if old.node != NOWHERE:
                        cost += vocabulary.log_chances[old.node, 2]
                if finishes and node != NOWHERE:
                    cost += vocabulary.log_chances[node, 1]
                elif finishes:
                    cost += vocabulary.fourgrams[letters & HISTORY, EDGE]
                score += _LETTER_WEIGHT * cost
                if score <= pools[target].floor or old.length == LONGEST_WORD:
                    continue
                place = _make_room(guesses, pools, target, letters, score)
                if place >= 0:
                    new = guesses[place]
                    new.node, new.length, new.parent = node, old.length + 1, parent
                    new.rule, new.vowel = rule, vowel


@helper
def _make_room(
    guesses: np.ndarray, pools: np.ndarray, target: int, letters: int, score: float
) -> int:
    """Enter a guess in place of a worse one with the same letters, or of a full pool's worst."""
    pool, first = pools[target], target * _BEAM
    place = worst = first
    while place < first + pool.size and guesses[place].letters != letters:
        if guesses[place].score < guesses[worst].score:
            worst = place
        place += 1
    if place == first + _BEAM:
        place = worst
        pool.floor = max(pool.floor, guesses[worst].score)
    if place == first + pool.size:
        pool.size += 1
    elif guesses[place].score >= score:
        return -1
    guesses[place].score, guesses[place].letters = score, letters
    pool.best = max(pool.best, score)
    pool.floor = max(pool.floor, pool.best - _MARGIN)
    return place


@helper
def _trace_back(
    guesses: np.ndarray, place: int, rule_letters: np.ndarray, word: np.ndarray, steps: np.ndarray
) -> int:
    """Write out a guess's letters, and its rules at the end of `steps`. Returns their start."""
    first = len(steps)
    while True:
        guess = guesses[place]
        if guess.vowel != _NO_RULE:
            first -= 1
            steps[first] = guess.vowel
        if not guess.length:
            return first
        first -= 1
        steps[first] = guess.rule
        word[guess.length - 1] = rule_letters[guess.rule]
        place = guess.parent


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
    for rule in steps:
        letter, kind = rules.letters[rule], np.int64(rules.kinds[rule])
        is_vowel = letter == SHORT_VOWEL
        position += not is_vowel
        place = spelling.place_of(position, length, is_vowel)
        spelling.find_contexts(word, length, position, style | is_vowel, trail, contexts)
        spelling.tilt_kinds(rules.tilts, contexts, tilted)
        for habit in range(len(out)):
            total = np.float32(0)
            for other in range(spelling.KINDS):
                total += rules.kind_shares[habit, place, letter, other] * tilted[other]
            out[habit] += np.log(rules.shares[habit, place, rule] * tilted[kind] / total)
        trail = spelling.extend_trail(trail, kind)


@helper
def _weigh_as_word(vocabulary: Vocabulary, word: np.ndarray, number: int, out: np.ndarray) -> None:
    length, history = spelling.length_of(word), 0
    for position in range(length + 1):
        out[1] += vocabulary.fourgrams[history & HISTORY, word[position]]
        history = history << 5 | word[position]
    if number != NOWHERE:
        frequency = vocabulary.frequencies[number] * FREQUENCY_UNIT
        out[2], out[3], out[4] = 1, frequency, min(frequency, 3)
    else:
        stem = _stem_frequency(vocabulary, word, length)
        out[5], out[6] = stem >= 0, max(stem, 0) * FREQUENCY_UNIT
    out[7] = length


@helper
def _stem_frequency(vocabulary: Vocabulary, word: np.ndarray, length: int) -> int:
    """The frequency of the commonest known word that affixes turn into this one, or -1."""
    best, prefix = -1, 0
    for start in range(min(4, length - 2)):
        node = 0 if _is_among(_PREFIXES, prefix) else NOWHERE
        prefix = prefix << 5 | word[start]
        for end in range(start + 1, length + 1):
            letter, parent = word[end - 1], node
            node = child(vocabulary.branches, vocabulary.first_child, parent, letter)
            suffix = 0
            for position in range(end, length):
                suffix = suffix << 5 | word[position]
            if end - start >= 3 and length - end <= 3 and _is_among(_SUFFIXES, suffix):
                best = max(best, _frequency_at(vocabulary, node))
                if letter == TA and suffix:  # ة becomes ت before a suffix.
                    feminine = child(vocabulary.branches, vocabulary.first_child, parent, HA)
                    best = max(best, _frequency_at(vocabulary, feminine))
    return best


@helper
def _frequency_at(vocabulary: Vocabulary, node: int) -> int:
    if node == NOWHERE or vocabulary.word_numbers[node] == NOWHERE:
        return -1
    return np.int64(vocabulary.frequencies[vocabulary.word_numbers[node]])


@helper
def _is_among(affixes: np.ndarray, packed: int) -> bool:
    index = 0
    while index < len(affixes) - 1 and affixes[index] < packed:
        index += 1
    return affixes[index] == packed
