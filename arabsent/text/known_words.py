"""The words that the normaliser knows when they are stretched or disguised, packed for its kernel.

Saved models rely on `lexicons/known_words.tsv`. A change to it needs a new `FEATURISER_VERSION`.
"""

from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from arabsent.compiled import constant
from arabsent.text.characters import ARABIC, DIGIT, LATIN
from arabsent.word_lists import cell_items, shipped_rows

LONGEST_WORD = 15
# What a string of letters is, as bits.
PREFIX, ARTICLE, SUFFIX, ORDINARY = 1, 2, 4, 8
KEY_FACTOR, KEY_BITS = 1_000_003, (1 << 40) - 1
CUT_ROWS = 1 << 12
KIND_ROWS = 1 << 13
SLOTS = 512  # One for each ASCII character and each letter of the main Arabic block.
INTO_ARABIC = 128  # Added to the slot of an ASCII character, for the Arabic words that it opens.


class KnownWords(NamedTuple):
    """The packed form. A character's *slot* is its low byte, plus 256 if it is Arabic."""

    words: np.ndarray  # A row of cells for each, padded with zeros.
    is_abusive: np.ndarray  # Any other word is known only when it is stretched.
    candidates: np.ndarray  # Numbers of words, in order of the slots that may open them.
    second_letters: np.ndarray  # Of the candidates, which rules most of them out quickly.
    doubled_letters: np.ndarray  # Of those that are known only when stretched, as `letter_bit`s.
    first_candidate: np.ndarray  # By slot.
    stands_for: np.ndarray  # By the slots of a character and of a letter, or 0 for no letter.
    kinds: np.ndarray  # A hash table of affixes and ordinary phrases: `key << 8 | what it is`.
    cuts: np.ndarray  # A Bloom filter of the places where a word may be cut.


def letter_bit(cell: Any) -> Any:
    """A bit for each letter of an alphabet."""
    return 1 << (cell & 63)


def cut_bits(length: Any, opening: Any, earlier: Any, last: Any, first: Any, second: Any) -> Any:
    """The row of `cuts` and its bits, for a piece of a word and the two letters after the cut.

    The piece is known by its length, its first letter and its last two. `second` may be 0.
    """
    piece = length << 24 | (opening & 255) << 16 | (earlier & 255) << 8 | last & 255
    mixed = (piece << 16 | (first & 255) << 8 | second & 255) * 0x2545F4914F6CDD1D
    return mixed >> 51 & CUT_ROWS - 1, 1 << (mixed >> 45 & 63) | 1 << (mixed >> 39 & 63) | 1 << (
        mixed >> 33 & 63
    )


@cache
def listed_words() -> dict[str, list[str]]:
    """The items of `known_words.tsv` by kind, in its order."""
    items: dict[str, list[str]] = defaultdict(list)
    for row in shipped_rows("known_words"):
        items[row["kind"]] += cell_items(row["items"])
    return dict(items)


@constant
def known_words() -> KnownWords:
    """Pack the table."""
    items = listed_words()
    words = list(dict.fromkeys(items["abusive"] + items["doubled"]))
    stands_for = np.zeros((SLOTS, SLOTS), dtype=np.bool_)
    for character, *letters in map(str.split, items["stand-in"]):
        stands_for[_slot(character), list(map(_slot, letters))] = True

    stands_for[list(map(_slot, items["silent"])), 0] = True

    is_abusive = np.arange(len(words)) < len(items["abusive"])
    first_slots = [_slot(word[0]) for word in words]
    is_arabic = np.array(first_slots) > 255
    opens = stands_for[:, first_slots] & is_abusive
    opens[ord("0") : ord("9") + 1] &= is_arabic  # 4yrs and 23rd are numbers.
    opens[first_slots, np.arange(len(words))] = True
    opens[INTO_ARABIC:256] = opens[:INTO_ARABIC] & is_arabic
    opens[:INTO_ARABIC] &= ~is_arabic
    slots, candidates = np.nonzero(opens)

    kinds = [0] * KIND_ROWS
    bits = {"prefix": PREFIX, "article": PREFIX | ARTICLE, "suffix": SUFFIX, "ordinary": ORDINARY}
    for name, bit in bits.items():
        for item in items[name]:
            row = (key := _key(item)) % KIND_ROWS
            while kinds[row] and kinds[row] >> 8 != key:
                row = (row + 1) % KIND_ROWS
            kinds[row] |= key << 8 | bit
    cells = _cells(words)
    is_double = (cells[:, 1:] == cells[:, :-1]) & (cells[:, 1:] != 0) & ~is_abusive[:, None]
    doubled = np.bitwise_or.reduce(letter_bit(cells[:, 1:].astype(np.int64)) * is_double, axis=1)
    return KnownWords(
        cells,
        is_abusive,
        candidates.astype(np.int32),
        cells[candidates, 1],
        doubled[candidates],
        np.searchsorted(slots, np.arange(SLOTS + 1)),
        stands_for,
        np.array(kinds, dtype=np.int64),
        _cuts(items),
    )


def _slot(character: str) -> int:
    return ord(character) & 255 | 256 * (not character.isascii())


def _key(text: str) -> int:
    key = 0
    for character in text.replace("*", " "):
        key = (key * KEY_FACTOR + ord(character)) & KEY_BITS
    return key


def _cells(words: list[str]) -> np.ndarray:
    codes = np.array(words, dtype=f"U{LONGEST_WORD + 1}").view(np.int32).reshape(len(words), -1)
    flags = np.select([codes > 127, codes > ord("9"), codes > 0], [ARABIC, LATIN, LATIN | DIGIT])
    return (codes | flags).astype(np.int32)


def _cuts(items: dict[str, list[str]]) -> np.ndarray:
    """With this, nearly every space is passed at the cost of one look-up."""
    around = set()
    for word in items["abusive"]:
        for article in ["", *(a for a in items["article"] if a.isascii() == word.isascii())]:
            codes = [*map(ord, article + word), 0]
            for cut in range(len(article) + 1, len(codes) - 1):
                piece = (cut, codes[0], codes[max(cut - 2, 0)], codes[cut - 1])
                around.add((*piece, codes[cut], codes[cut + 1]))
                if not article:
                    around.add((*piece, codes[cut], 0))  # The next piece is a single letter.
    cuts = np.zeros(CUT_ROWS, dtype=np.int64)
    np.bitwise_or.at(cuts, *cut_bits(*np.array(list(around), dtype=np.int64).T))
    return cuts
