"""What becomes of each character: the tables that drive the normalising kernel.

A *cell* is a code point in its low 21 bits, with flags above them that give its kind.
"""

import unicodedata
from dataclasses import asdict, dataclass
from functools import lru_cache
from html.entities import name2codepoint
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from arabsent.archive.checks import checked_array
from arabsent.word_lists import letter_changes

CODE = (1 << 21) - 1
ARABIC = 1 << 21
LATIN = 1 << 22  # Any other script too, and digits, which are letters in Arabizi.
MARK = ARABIC | LATIN  # Continues a word in either.
DIGIT = 1 << 23
EMOJI = 1 << 24
EMOJI_PART = 1 << 25  # Continues an emoji: a skin tone, a joiner, a variation selector.
PUNCTUATION = 1 << 26
VERBATIM = 1 << 27  # Part of a link or mention that is kept as written.
EXPANDS = 1 << 28  # The low bits number a row of `expansions`.
COMBINES = 1 << 29  # May merge with the letter before it.
MAY_OPEN_MARKUP = 1 << 30
DROPPED = 0
SPACE = ord(" ")

TABLE_SIZE = 0x20000
LONGEST_EXPANSION = 18  # The ligature U+FDFA.
JOINER, EMOJI_STYLE = 0x200D, 0xFE0F

_HAMZA = str.maketrans(dict(letter_changes("hamza")))
_LOOKALIKES = str.maketrans(dict(letter_changes("lookalikes")))
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u034f"
_EMOJI = {*range(0x2300, 0x2400), *range(0x25A0, 0x27C0), *range(0x2B00, 0x2C00),
          *range(0x1F000, 0x1FB00), *map(ord, "™‼⁉")}  # fmt: skip
_DIACRITICS = {*range(0x300, 0x370), *range(0x610, 0x700), *range(0x898, 0x900)}
# All that lies outside these blocks is ideographs, syllables and historic scripts: plain letters.
_VARIED_BLOCKS = (range(0x3400), range(0xFB00, 0x10000), range(0x1D400, 0x1D800),
                  range(0x1EE00, 0x1FC00))  # fmt: skip


@dataclass(frozen=True)
class Steps:
    """The normalising steps; `ArabicNormalizer` documents each."""

    unicode_forms: bool = True
    invisible: bool = True
    diacritics: bool = True
    tatweel: bool = True
    hamza: bool = True
    lookalikes: bool = True
    digits: bool = True
    elongation: bool = True
    spaced_letters: bool = True
    disguises: bool = True
    lowercase: bool = True
    links: bool = True
    mentions: bool = True
    retweets: bool = True
    emails: bool = True
    html: bool = True
    hashtags: bool = True
    remove_emoji: bool = False
    remove_punctuation: bool = False
    remove_numbers: bool = False


# The steps that depend on a character's neighbours reach the kernel as bits, in this order.
_SWITCHED = ("elongation", "spaced_letters", "links", "mentions", "retweets", "emails", "html",
             "remove_emoji", "remove_punctuation", "remove_numbers", "disguises")  # fmt: skip
(ELONGATION, SPACED_LETTERS, LINKS, MENTIONS, RETWEETS, EMAILS, HTML,
 REMOVE_EMOJI, REMOVE_PUNCTUATION, REMOVE_NUMBERS,
 DISGUISES) = (1 << n for n in range(11))  # fmt: skip


class CharacterTables(NamedTuple):
    """Everything that the kernel knows. A saved model carries its own copy."""

    cells: np.ndarray  # Code point to cell.
    expansions: np.ndarray  # The cells of characters that become several, padded with zeros.
    compositions: np.ndarray  # Two rows: sorted `letter << 21 | mark`, and the merged cell.
    entities: np.ndarray  # Two rows: sorted HTML names, a byte a letter, and the code point.
    switches: int

    @property
    def featuriser(self) -> int:
        """The version that computes what these tables ask for. The second added `disguises`."""
        return 2 if self.switches & DISGUISES else 1

    def export_state(self) -> dict[str, Any]:
        """Most characters stay themselves, so the difference is stored, which packs to little."""
        return self._asdict() | {"cells": self.cells ^ np.arange(TABLE_SIZE, dtype=np.int32)}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "CharacterTables":
        """Restore the tables, if the kernel can safely follow them."""
        cells = checked_array(state["cells"], np.int32, (TABLE_SIZE,))
        cells = cells ^ np.arange(TABLE_SIZE, dtype=np.int32)
        expansions = checked_array(state["expansions"], np.int32, (None, LONGEST_EXPANSION))
        compositions = checked_array(state["compositions"], np.int64, (2, None))
        entities = checked_array(state["entities"], np.int64, (2, None))
        expands = cells & EXPANDS != 0
        plain = np.concatenate([cells[~expands], expansions.ravel(), compositions[1]])
        if (
            (cells[expands] & CODE >= len(expansions)).any()
            or not _are_printable(plain).all()
            or ((entities[1] < 0) | (entities[1] >= TABLE_SIZE)).any()
            or state["switches"] not in range(1 << len(_SWITCHED))
        ):
            raise ValueError("the character tables are inconsistent")
        return cls(cells, expansions, compositions, entities, int(state["switches"]))

    def same_as(self, other: "CharacterTables") -> bool:
        """Whether both normalise every text alike."""
        pairs: Any = zip(self, other, strict=True)
        return self is other or all(np.array_equal(*pair) for pair in pairs)


def only(**switched_on: bool) -> Steps:
    """The steps with all but the given ones off."""
    return Steps(**dict.fromkeys(asdict(Steps()), False) | switched_on)


@lru_cache(maxsize=32)
def character_tables(steps: Steps) -> CharacterTables:
    """Work out the tables for these steps."""
    cells = np.arange(TABLE_SIZE, dtype=np.int32) | LATIN
    cells[0xD800:0xF900] = SPACE  # Lone surrogates and private use.
    expansions: list[list[int]] = []
    for code in chain(*_VARIED_BLOCKS):
        result = [_cell(character, steps) for character in _fold(chr(code), steps)]
        if len(result) > 1:
            cells[code] = EXPANDS | len(expansions)
            expansions.append(result + [DROPPED] * (LONGEST_EXPANSION - len(result)))
        else:
            cells[code] = result[0] if result else DROPPED

    compositions = _compositions(cells) if steps.unicode_forms else {}
    for pair in compositions:
        cells[pair & CODE] |= COMBINES
    for code in range(0x21, 0x7F):
        if chr(code).isalnum() or chr(code) in "@&<:;=":
            cells[code] |= MAY_OPEN_MARKUP
    names = name2codepoint | {"apos": ord("'")}
    entities = {int.from_bytes(name.encode()): code for name, code in names.items()}
    return CharacterTables(
        cells,
        np.array(expansions, dtype=np.int32).reshape(-1, LONGEST_EXPANSION),
        _sorted_columns(compositions),
        _sorted_columns(entities),
        sum(getattr(steps, name) << bit for bit, name in enumerate(_SWITCHED)),
    )


def _fold(text: str, steps: Steps) -> str:
    """Apply the steps that need no context, until they change nothing more."""
    folded = text
    if steps.unicode_forms and ord(text) not in _EMOJI:
        folded = unicodedata.normalize("NFKC", folded)
        if "\ufc00" <= text <= "\ufeff" and text.isalpha():
            folded = folded.lstrip()  # A diacritic's presentation form expands with a space.
    if steps.lowercase:
        folded = folded.lower()
    if steps.hamza:
        folded = folded.translate(_HAMZA)
    if steps.lookalikes:
        folded = folded.translate(_LOOKALIKES)
    folded = "".join([_simplify(character, steps) for character in folded])
    return text if folded == text else "".join([_fold(character, steps) for character in folded])


def _simplify(character: str, steps: Steps) -> str:
    code, category = ord(character), unicodedata.category(character)
    if steps.digits and category == "Nd":
        return str(unicodedata.digit(character))
    if steps.tatweel and character == "ـ":
        return ""
    if steps.diacritics and category in ("Mn", "Lm") and code in _DIACRITICS:
        return character if character == "ـ" else ""
    if steps.diacritics and category in ("Ll", "Lu") and (code < 0x250 or 0x1E00 <= code < 0x1F00):
        return unicodedata.normalize("NFD", character)[0]
    return character


def _cell(character: str, steps: Steps) -> int:
    code, category = ord(character), unicodedata.category(character)
    if code in (JOINER, EMOJI_STYLE):
        return code | EMOJI_PART | (0 if steps.invisible else MARK)
    if category in ("Cf", "Me") or character in _BLANK_LETTERS or 0xFE00 <= code < 0xFE0F:
        return DROPPED if steps.invisible else code | MARK
    if code in _EMOJI or character in "©®":
        return code | EMOJI | (EMOJI_PART if 0x1F3FB <= code <= 0x1F3FF else 0)
    if character in "#_":
        return SPACE if steps.hashtags else code | MARK
    if category[0] in "ZC" or character == "\ufffd":
        return SPACE
    if category[0] == "M":
        return code | MARK
    if category == "Nd":
        return code | LATIN | DIGIT
    if category[0] == "L":
        is_arabic = 0x600 <= code < 0x900 or 0xFB50 <= code < 0xFF00
        return code | (ARABIC if is_arabic else LATIN)
    return code | PUNCTUATION


def _compositions(cells: np.ndarray) -> dict[int, int]:
    """The letters that, with a mark typed after them, end as another letter than without it."""
    merged: dict[int, int] = {}
    for code in range(0xC0, 0x700):
        parts = unicodedata.normalize("NFD", chr(code))
        if len(parts) == 2:
            letter, whole = int(cells[ord(parts[0])]), int(cells[code])
            if letter != whole and not (letter | whole) & EXPANDS:
                merged.setdefault((letter & CODE) << 21 | ord(parts[1]), whole)
    return merged


def _are_printable(cells: np.ndarray) -> np.ndarray:
    """The kernels take every code up to a space for the end of a token, and size arrays by that."""
    codes = cells & CODE
    is_character = (codes > SPACE) & (codes <= 0x10FFFF) & (cells > CODE) & (cells & EXPANDS == 0)
    return is_character | (cells == SPACE) | (cells & ~COMBINES == DROPPED)


def _sorted_columns(mapping: dict[int, int]) -> np.ndarray:
    return np.array(sorted(mapping.items()), dtype=np.int64).reshape(-1, 2).T.copy()
