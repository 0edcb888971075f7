"""How likely a writer is to spell an Arabic word in a given way.

A word is spelt in *steps*: one for each letter, and one for each place where a short vowel may be
heard. Each step follows a *rule*, such as `ح -> 7` or `short vowel -> e`. A rule's chance is its
share in the writer's habits, tilted by what the surrounding letters say about its *kind*: that the
second consonant of this pattern is doubled, or that no vowel comes before this suffix.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64

from arabsent.archive.checks import checked_array
from arabsent.compiled import helper
from arabsent.text.arabizi.alphabet import AIN, EDGE, HA, HABITS, HAMZA, LETTERS, QAF

SILENT, CONSONANT, DOUBLED, LIKE_A, LIKE_E, LIKE_I, LIKE_O, ENDING = range(8)
KINDS = 8
START, MIDDLE, END = range(3)
PLACES = 3
SHORT_VOWEL = EDGE  # What a rule spells, if not a letter.
LONGEST_RULE = 3
CONTEXTS = 14
TILT_UNIT = 1 / 16  # Tilts are stored as bytes.
# Whether the word's last letter is usually written ة or ى, which folding hides.
PLAIN_END, MARKED_END, UNKNOWN_END = range(3)

_AFFIX_LETTERS = sum(1 << LETTERS.index(letter) for letter in "اويمتبنلهك")
_LONG_VOWELS = sum(1 << LETTERS.index(letter) for letter in "اوي\n")
_UNWRITTEN_CONSONANTS = 1 << AIN | 1 << QAF | 1 << HAMZA | 1 << HA
_LATIN_VOWELS = sum(1 << ord(letter) - ord("a") for letter in "aeiou")
_BEFORE_H = sum(1 << ord(letter) - ord("a") for letter in "cdgkst")
_A, _H, _Y, _APOSTROPHE = map(ord, "ahy'")
_STEEPEST = 320
_POWERS = np.exp(np.arange(-_STEEPEST, _STEEPEST + 1) * TILT_UNIT).astype(np.float32)
_WHOLE_SHARE = 1.001  # With room for rounding. The search relies on scores that never rise.
_OTHER = 2  # Stands for any letter that a word's pattern does not name.


class SpellingRules(NamedTuple):
    """The rules, sorted by the letter that they spell."""

    letters: np.ndarray
    kinds: np.ndarray
    texts: np.ndarray  # The Latin bytes of each, padded with zeros.
    shares: np.ndarray  # By habit, place and rule. A letter's rules sum to one.
    tilts: np.ndarray  # By hashed context and kind.
    # Worked out from those:
    first: np.ndarray  # Where each letter's rules begin.
    kind_shares: np.ndarray  # By habit, place, letter and kind.
    log_shares: np.ndarray  # By place and rule, for a writer of unknown habits.

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "SpellingRules":
        """Check the stored arrays, and work out the others."""
        letters = checked_array(state["letters"], np.uint8, (None,))
        count = len(letters)
        kinds = checked_array(state["kinds"], np.uint8, (count,))
        texts = checked_array(state["texts"], np.uint8, (count, LONGEST_RULE + 1))
        shares = checked_array(state["shares"], np.float32, (len(HABITS), PLACES, count))
        tilts = checked_array(state["tilts"], np.int8, (None, KINDS))
        first = np.searchsorted(letters, np.arange(len(LETTERS) + 1))
        if (
            (np.diff(letters.astype(int)) < 0).any()
            or not np.diff(first).all()
            or first[-1] != count
            or kinds.max() >= KINDS
            or texts[:, -1].any()
            or texts.max() > 127
            or not 0 < shares.min() <= shares.max() <= _WHOLE_SHARE
            or len(tilts).bit_count() != 1
        ):
            raise ValueError("the spelling rules are inconsistent")
        kind_shares = np.zeros((len(HABITS), PLACES, len(LETTERS), KINDS), dtype=np.float32)
        np.add.at(kind_shares.T, (kinds, letters), shares.T)
        log_shares = np.log(shares.mean(axis=0))
        return cls(letters, kinds, texts, shares, tilts, first, kind_shares, log_shares)


def workspace() -> tuple[np.ndarray, np.ndarray]:
    """Room for the contexts of one step, and for their tilt of each kind."""
    return np.zeros(CONTEXTS, dtype=np.int64), np.zeros(KINDS, dtype=np.float32)


@helper
def length_of(row: np.ndarray) -> int:
    """The length of a word that is padded with zeros."""
    length = 0
    while row[length]:
        length += 1
    return length


@helper
def match(texts: np.ndarray, rule: int, latin: np.ndarray, position: int) -> int:
    """Where the rule's text ends if it stands at that position, or -1."""
    size = 0
    while texts[rule, size]:
        if texts[rule, size] != latin[position + size]:
            return -1
        size += 1
    return position + size


@helper
def takes_vowel(letter: int, kind: int) -> bool:
    """Whether a short vowel's step follows a letter that is spelt so."""
    if kind == SILENT:
        return _UNWRITTEN_CONSONANTS >> letter & 1 != 0
    return kind <= DOUBLED


@helper
def place_of(position: int, length: int, is_vowel: bool) -> int:
    """The place of a letter, or of the short vowel after it. One may come before letter 0."""
    if position + is_vowel == 0:
        return START
    return END if position == length - 1 else MIDDLE


@helper
def count_vowels(latin: np.ndarray) -> int:
    """How many of a word's letters are vowels."""
    count = 0
    for position in range(length_of(latin)):
        count += _is_vowel(latin, position)
    return count


@helper
def is_terse(latin: np.ndarray) -> bool:
    """Whether the writer drops vowels: the word has none, or has three consonants in a row."""
    run = before = 0
    for position in range(length_of(latin)):
        code = int64(latin[position])
        if _is_vowel(latin, position):
            run = 0
        elif not (code == _H and before >= _A and _BEFORE_H >> before - _A & 1):
            run += code != before and code != _APOSTROPHE
            if run == 3:
                return True
        before = code
    return not count_vowels(latin)


@helper
def _is_vowel(latin: np.ndarray, position: int) -> bool:
    code = int64(latin[position])
    if code == _Y:
        return not latin[position + 1]
    return code >= _A and _LATIN_VOWELS >> code - _A & 1 != 0


@helper
def extend_trail(trail: int, kind: int) -> int:
    """Remember a step: the last three kinds, the last vowel, and the consonants since it."""
    vowel, run = trail >> 9 & 7, trail >> 12
    if LIKE_A <= kind <= LIKE_O:
        vowel, run = kind, 0
    elif kind != SILENT:
        run = min(run + 1, 3)
    return run << 12 | vowel << 9 | (trail << 3 | kind) & 511


@helper
def find_contexts(
    word: np.ndarray, length: int, position: int, step: int, trail: int, out: np.ndarray
) -> None:
    """Hash the `CONTEXTS` views of a step. `step` packs `is_vowel`, `terse << 1`, `ending << 2`."""
    whole = pattern = opening = rest = rhythm = 1
    for index in range(length):
        letter = int64(word[index])
        may_be_affix = index < 2 or index == length - 1
        named = _AFFIX_LETTERS if may_be_affix else _LONG_VOWELS
        whole = whole * 37 + letter
        pattern = pattern * 37 + (letter if named >> letter & 1 else _OTHER + 32)
        if index <= position + 1 and position < 3:
            opening = whole
        if index >= position and length - position <= 4:
            rest = rest * 37 + letter
        if position < index <= position + 5:
            rhythm = rhythm * 37 + _sound_class(letter)

    here = int64(word[position]) if position >= 0 else 0
    before = int64(word[position - 1]) if position >= 1 else 0
    earlier = int64(word[position - 2]) if position >= 2 else 0
    after = int64(word[position + 1])
    later = int64(word[position + 2]) if after else 0
    is_vowel, terse, ending = step & 1, step >> 1 & 1, step >> 2
    left = min(length - position, 4)
    three = (before * 32 + here) * 32 + after
    coming = _sound_class(after) * 32 + _sound_class(later)
    subject = 0 if is_vowel else _sound_class(here) + 32 * (here == HA)

    out[0] = (((trail >> 12) * 5 + left) * 32 + _sound_class(after)) * 128 + subject * 2 + terse
    out[1] = (here * 32 + after) * 8 + (trail & 7)
    out[2] = three
    out[3] = (here * 32 + after) * 32 + later
    out[4] = (three * 32 + earlier) * 32 + later
    out[5] = (pattern * 32 + position) * 2 + terse
    out[6] = (pattern * 32 + position) * 4096 + (trail & 0xE3F)
    out[7] = ((rhythm * 64 + subject) * 64 + (trail & 63)) * 2 + terse
    out[8] = ((opening * 32 + position) * 8 + (trail & 7)) * 2 + terse
    out[9] = rest * 4 + ending
    out[10] = whole * 32 + position
    out[11] = ((here * 5 + left) * 4096 + (trail & 0xE07)) * 4 + (ending if left <= 2 else 3)
    out[12] = ((coming * 64 + subject) * 512 + (trail & 511)) * 2 + terse
    out[13] = ((three >> 5) * 5 + min(position + 1, 4)) * 64 + (trail & 63)
    for view in range(CONTEXTS):
        out[view] = scramble(out[view] * 32 + view * 2 + is_vowel)


@helper
def _sound_class(letter: int) -> int:
    return letter if _LONG_VOWELS >> letter & 1 else _OTHER


@helper
def scramble(key: int) -> int:
    """A well-mixed hash of 31 bits."""
    mixed: Any = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return int64(mixed >> np.uint64(33))


@helper
def tilt_kinds(tilts: np.ndarray, contexts: np.ndarray, out: np.ndarray) -> None:
    """By how much these contexts multiply the chance of each kind."""
    for kind in range(KINDS):
        tilt = _STEEPEST
        for view in range(CONTEXTS):
            tilt += tilts[np.uint64(contexts[view] & len(tilts) - 1), kind]
        out[kind] = _POWERS[np.uint64(min(max(tilt, 0), 2 * _STEEPEST))]
