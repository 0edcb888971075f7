"""Arabic words with their frequencies, and how likely each letter is after those before it."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64

from arabsent.archive.checks import checked_array
from arabsent.compiled import helper, kernel
from arabsent.text.arabizi.alphabet import DIALECTS, EDGE, HA, LETTERS, YA
from arabsent.text.arabizi.spelling import MARKED_END, PLAIN_END, UNKNOWN_END
from arabsent.word_lists import particles

NOWHERE = -1  # The node of a beginning that no known word has, and the number of an unknown word.
FREQUENCY_UNIT = 1 / 3  # Logarithms are stored as bytes.
AFFINITY_UNIT = 1 / 2
ALEF_FORMS = "اأإآ"
HISTORY = 32**3 - 1  # Masks the last three letters.
PREFIX, SUFFIX = range(2)

# The search meets rare words more often than running text does, so counts are flattened.
_FLATTENING = 0.5
_DISCOUNT = 0.7
_CHARACTERS = np.array([0, *map(ord, LETTERS[1:])], dtype=np.uint32)


class Vocabulary(NamedTuple):
    """A trie in breadth-first order. Words are numbered in the order of their last nodes."""

    branches: np.ndarray  # For each node, a bit for each letter that follows. Bit 0 ends a word.
    frequencies: np.ndarray  # For each word, the logarithm of its count.
    paired: np.ndarray  # How many Latin spellings of it the rules were learnt from.
    affinities: np.ndarray  # By dialect and word, the logarithm of how much more common it is.
    marked_ends: np.ndarray  # Whether it usually ends in ة or ى.
    hamzas: np.ndarray  # Its usual alef with a hamza: position * 4 + its place in ALEF_FORMS.
    # Worked out from those:
    first_child: np.ndarray
    word_numbers: np.ndarray
    log_chances: np.ndarray  # For each node: of reaching it, of ending there, of leaving the trie.
    fourgrams: np.ndarray  # By the last three letters and the next, for words outside the trie.
    affixes: np.ndarray  # By PREFIX or SUFFIX, and by three letters or fewer: whether they are one.

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Vocabulary":
        """Check the stored arrays, and work out the others."""
        branches = checked_array(state["branches"], np.uint32, (None,))
        children = np.bitwise_count(branches >> 1).astype(np.int32)
        is_word = (branches & 1).astype(np.int32)
        if children.sum() != len(branches) - 1:
            raise ValueError("the vocabulary is inconsistent")
        count = int(is_word.sum())
        frequencies = checked_array(state["frequencies"], np.uint8, (count,))
        first_child = np.cumsum(children, dtype=np.int32) - children + 1
        word_numbers = np.where(is_word, np.cumsum(is_word, dtype=np.int32) - 1, NOWHERE)

        weights = np.zeros(len(branches), dtype=np.float32)
        weights[is_word == 1] = np.exp(frequencies * (FREQUENCY_UNIT * _FLATTENING))
        histories = np.zeros(len(branches), dtype=np.int32)
        counts = np.zeros((HISTORY + 1, len(LETTERS)), dtype=np.float32)
        _count_fourgrams(branches, histories, counts)
        fourgrams = _smoothed(counts)
        chances = np.ones((len(branches), 3), dtype=np.float32)
        _share_out(branches, first_child, histories, weights, weights.copy(), fourgrams, chances)
        return cls(
            branches,
            frequencies,
            checked_array(state["paired"], np.uint8, (count,)),
            checked_array(state["affinities"], np.int8, (len(DIALECTS), count)),
            checked_array(state["marked_ends"], np.bool_, (count,)),
            checked_array(state["hamzas"], np.uint8, (count,)),
            first_child,
            word_numbers,
            np.log(chances),
            np.log(fourgrams),
            _affixes(),
        )

    def find(self, words: np.ndarray) -> np.ndarray:
        """The number of each row of letters, or `NOWHERE`."""
        numbers = np.empty(len(words), dtype=np.int32)
        _find_all(self, words, numbers)
        return numbers

    def written(self, words: np.ndarray) -> list[str]:
        """Rows of letters as strings, with the hamza, ة and ى that each word usually has."""
        numbers = self.find(words)
        characters = _CHARACTERS[words]
        known = np.flatnonzero(numbers != NOWHERE)
        position, form = np.divmod(self.hamzas[numbers[known]], len(ALEF_FORMS))
        forms = np.array([*map(ord, ALEF_FORMS)])
        has_hamza = (form > 0) & (position < words.shape[1])
        characters[known[has_hamza], position[has_hamza]] = forms[form[has_hamza]]
        marked = known[self.marked_ends[numbers[known]]]
        last = np.count_nonzero(words[marked], axis=1) - 1
        for letter, mark in ((HA, "ة"), (YA, "ى")):
            ends_so = words[marked, last] == letter
            characters[marked[ends_so], last[ends_so]] = ord(mark)
        return characters.view(f"U{words.shape[1]}")[:, 0].tolist()


@helper
def child(branches: np.ndarray, first_child: np.ndarray, node: int, letter: int) -> int:
    """The node that a letter leads to, or `NOWHERE`."""
    if node == NOWHERE or not branches[node] >> letter & 1:
        return NOWHERE
    return first_child[node] + _count_bits(branches[node] & (1 << letter) - 2)


@helper
def word_number(vocabulary: Vocabulary, word: np.ndarray) -> int:
    """The number of a row of letters, or `NOWHERE`."""
    node = position = 0
    while word[position] and node != NOWHERE:
        node = child(vocabulary.branches, vocabulary.first_child, node, word[position])
        position += 1
    return NOWHERE if node == NOWHERE else vocabulary.word_numbers[node]


@helper
def ending_of(vocabulary: Vocabulary, number: int) -> int:
    """What is known of how a word's last letter is written."""
    if number == NOWHERE:
        return UNKNOWN_END
    return MARKED_END if vocabulary.marked_ends[number] else PLAIN_END


@helper
def _count_bits(bits: int) -> int:
    bits -= bits >> 1 & 0x55555555
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24 & 0xFF


@helper
def _lowest_bit(bits: int) -> int:
    return _count_bits((bits & -bits) - 1)


@kernel
def _find_all(vocabulary: Vocabulary, words: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(words)):
        out[row] = word_number(vocabulary, words[row])


@kernel
def _count_fourgrams(branches: np.ndarray, histories: np.ndarray, counts: np.ndarray) -> None:
    """Count each branch once, however many words pass through it: a new word makes a new branch."""
    newest = 0
    for node in range(len(branches)):
        bits = int64(branches[node])
        while bits:
            letter = _lowest_bit(bits)
            bits &= bits - 1
            counts[histories[node], letter] += 1
            if letter != EDGE:
                newest += 1
                histories[newest] = (histories[node] << 5 | letter) & HISTORY


def _affixes() -> np.ndarray:
    """Kernels take this as an argument: their cache would keep a global after the table changed."""
    is_affix = np.zeros((2, HISTORY + 1), dtype=np.bool_)
    for side, group in ((PREFIX, "arabizi_prefix"), (SUFFIX, "arabizi_suffix")):
        for affix in ("", *particles(group)):
            is_affix[side, sum(LETTERS.index(c) << 5 * n for n, c in enumerate(affix[::-1]))] = True
    return is_affix


def _smoothed(counts: np.ndarray) -> np.ndarray:
    """Kneser-Ney chances from counts by history and letter."""
    size = len(LETTERS)
    seen = counts > 0
    if len(counts) == 1:
        return (counts + 1) / (counts.sum() + size)
    shorter = _smoothed(seen.reshape(size, -1, size).sum(axis=0, dtype=np.float32))
    spare = _DISCOUNT * seen.sum(axis=1, keepdims=True, dtype=np.float32) + 1
    kept = np.maximum(counts - _DISCOUNT, 0)
    return (kept + spare * np.tile(shorter, (size, 1))) / (counts.sum(axis=1, keepdims=True) + 1)


@kernel
def _share_out(
    branches: np.ndarray,
    first_child: np.ndarray,
    histories: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    fourgrams: np.ndarray,
    chances: np.ndarray,
) -> None:
    """Divide each node's chance among its branches by weight, keeping some for unknown words."""
    for node in range(len(branches) - 1, -1, -1):
        bits = int64(branches[node])
        first = first_child[node]
        for branch in range(first, first + _count_bits(bits >> 1)):
            totals[node] += totals[branch]
        whole = totals[node] + 1
        spare = (_DISCOUNT * _count_bits(bits) + 1) / whole
        chances[node, 2] = spare
        own = max(weights[node] - _DISCOUNT, 0) / whole
        chances[node, 1] = own + spare * fourgrams[histories[node], EDGE]
        bits &= ~1
        while bits:
            own = max(totals[first] - _DISCOUNT, 0) / whole
            chances[first, 0] = own + spare * fourgrams[histories[node], _lowest_bit(bits)]
            bits &= bits - 1
            first += 1
