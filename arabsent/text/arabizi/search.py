"""A beam search for the Arabic words that a Latin word may spell.

It reads the word from left to right under the rules' shares, without their context, and is guided
by how Arabic words begin.
"""

import numpy as np
from numba import int64

from arabsent.compiled import helper
from arabsent.text.arabizi import spelling
from arabsent.text.arabizi.alphabet import EDGE, LONGEST_WORD
from arabsent.text.arabizi.spelling import END, MIDDLE, SHORT_VOWEL, START, SpellingRules
from arabsent.text.arabizi.vocabulary import HISTORY, NOWHERE, Vocabulary, child

BEAM = 10
# Guesses are pooled by the Latin letters read, and by whether the last Arabic letter was silent.
FINISHED = 2 * (LONGEST_WORD + 1)

_MARGIN = 7.0  # Guesses this far below the best, in natural logarithms, are dropped.
_LETTER_WEIGHT = 0.8  # Of the vocabulary against the rules.
_IMPOSSIBLE = -1e9
_NO_RULE = -1
_MOST_MOVES = 96
_GUESS = np.dtype(
    [("letters", "i8"), ("score", "f4"), ("node", "i4"), ("parent", "i2"), ("rule", "i2"),
     ("vowel", "i2"), ("length", "i2")], align=True,
)  # fmt: skip
_POOL = np.dtype([("floor", "f4"), ("best", "f4"), ("size", "i4")], align=True)
# One Arabic letter with its short vowel: their rules, and where their Latin letters end.
_MOVE = np.dtype([("rank", "f4"), ("rule", "i4"), ("vowel", "i4"), ("end", "i4")], align=True)


def workspace() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Room for the guesses, the pools and the moves of one search at a time."""
    sizes = {_GUESS: (FINISHED + 1) * BEAM, _POOL: FINISHED + 1, _MOVE: _MOST_MOVES}
    guesses, pools, moves = (np.zeros(size, dtype) for dtype, size in sizes.items())
    return guesses, pools, moves


@helper
def search(
    latin: np.ndarray,
    rules: SpellingRules,
    vocabulary: Vocabulary,
    guesses: np.ndarray,
    pools: np.ndarray,
    moves: np.ndarray,
) -> None:
    """Leave the best readings of a row of lower-case bytes in the pool `FINISHED`."""
    for pool in pools:
        pool.size, pool.floor, pool.best = 0, _IMPOSSIBLE, _IMPOSSIBLE
    for vowel in range(rules.first[SHORT_VOWEL + 1]):
        end = spelling.match(rules.texts, vowel, latin, 0)
        if end >= 0:
            place = _make_room(guesses, pools, 2 * end, 0, rules.log_shares[START, vowel])
            if place >= 0:
                guesses[place].node, guesses[place].length, guesses[place].vowel = 0, 0, vowel

    length = spelling.length_of(latin)
    for position in range(length + 1):
        pools[2 * position + 1].floor = pools[2 * position].floor
        count = _find_moves(latin, position, rules, moves)
        _advance(moves[:count], position, length, rules, vocabulary, guesses, pools)


@helper
def _find_moves(latin: np.ndarray, position: int, rules: SpellingRules, moves: np.ndarray) -> int:
    """The silent moves, which others build on; then the likeliest first, to raise floors early."""
    texts, vowels, count = rules.texts, rules.first[SHORT_VOWEL + 1], 0
    for rule in range(vowels, len(texts)):
        opening = texts[np.uint64(rule), 0]
        if opening and opening != latin[position]:
            continue
        middle = spelling.match(texts, rule, latin, position)
        takes_vowel = spelling.takes_vowel(rules.letters[rule], rules.kinds[rule])
        for vowel in range(vowels) if takes_vowel else range(_NO_RULE, 0):
            end = (
                spelling.match(texts, vowel, latin, middle)
                if takes_vowel and middle >= 0
                else middle
            )
            if end < 0 or count == len(moves):
                continue
            rank = rules.log_shares[MIDDLE, rule] if end > position else 1
            place = count
            while place and moves[place - 1].rank < rank:
                moves[place] = moves[place - 1]
                place -= 1
            move = moves[place]
            move.rank, move.rule, move.vowel, move.end = rank, rule, vowel, end
            count += 1
    return count


@helper
def _advance(
    moves: np.ndarray,
    position: int,
    length: int,
    rules: SpellingRules,
    vocabulary: Vocabulary,
    guesses: np.ndarray,
    pools: np.ndarray,
) -> None:
    """Extend each guess that has read up to a position by each move."""
    log_shares, log_chances = rules.log_shares, vocabulary.log_chances
    for move in moves:
        letter, is_silent = int64(rules.letters[move.rule]), move.end == position
        for finishes in range(1 + (move.end == length)):
            target = FINISHED if finishes else 2 * move.end + is_silent
            where, pool = END if finishes else MIDDLE, pools[target]
            vowel_cost = np.float32(0) if move.vowel == _NO_RULE else log_shares[where, move.vowel]
            opening = log_shares[START, move.rule] + vowel_cost
            later = log_shares[where, move.rule] + vowel_cost
            for source in range(2 * position, 2 * position + 2 - is_silent):
                if pools[source].best + max(opening, later) <= pool.floor:
                    continue
                for parent in range(source * BEAM, source * BEAM + pools[source].size):
                    old = guesses[np.uint64(parent)]
                    score = old.score + (later if old.length else opening)
                    if score <= pool.floor or old.score < pools[source].floor:
                        continue
                    letters = old.letters << 5 | letter
                    node = child(vocabulary.branches, vocabulary.first_child, old.node, letter)
                    if node != NOWHERE:
                        cost = log_chances[node, 0] + finishes * log_chances[node, 1]
                    else:
                        cost = vocabulary.fourgrams[old.letters & HISTORY, letter]
                        if finishes:
                            cost += vocabulary.fourgrams[letters & HISTORY, EDGE]
                        if old.node != NOWHERE:
                            cost += log_chances[old.node, 2]
                    score += _LETTER_WEIGHT * cost
                    if score <= pool.floor or old.length == LONGEST_WORD:
                        continue
                    place = _make_room(guesses, pools, target, letters, score)
                    if place >= 0:
                        new = guesses[place]
                        new.node, new.length, new.parent = node, old.length + 1, parent
                        new.rule, new.vowel = move.rule, move.vowel


@helper
def _make_room(
    guesses: np.ndarray, pools: np.ndarray, target: int, letters: int, score: float
) -> int:
    """Enter a guess in place of a worse one with the same letters, or of a full pool's worst."""
    pool, first = pools[target], target * BEAM
    place = worst = first + pool.size
    lowest = next_lowest = -_IMPOSSIBLE
    for other in range(first, first + pool.size):
        guess = guesses[np.uint64(other)]
        place = other if guess.letters == letters else place
        worst = other if guess.score < lowest else worst
        lowest, next_lowest = min(lowest, guess.score), min(next_lowest, max(lowest, guess.score))
    if place == first + pool.size and pool.size < BEAM:
        pool.size += 1
    else:
        is_new = place == first + BEAM
        place = worst if is_new else place
        if guesses[place].score >= score:
            return -1
        if is_new:
            pool.floor = max(pool.floor, min(next_lowest, score) - 1e-3)
    guesses[place].score, guesses[place].letters = score, letters
    pool.best = max(pool.best, score)
    pool.floor = max(pool.floor, pool.best - _MARGIN)
    return place


@helper
def trace_back(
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
