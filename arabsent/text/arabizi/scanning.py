"""Finding the Latin words of texts, past links, mentions, markup and numbers."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import int64

from arabsent.compiled import helper, kernel
from arabsent.text import markup
from arabsent.text.arabizi.alphabet import LONGEST_WORD
from arabsent.text.characters import (
    ARABIC,
    CODE,
    DIGIT,
    EXPANDS,
    JOINER,
    LATIN,
    MARK,
    TABLE_SIZE,
    CharacterTables,
)
from arabsent.text.normalizing import code_points

# How a word is written.
CAPITALISED, ALL_CAPITALS, ACCENTED = 1, 2, 4
# What lies between a word and the one before it.
AFTER_SPACE, AFTER_HYPHEN, AFTER_BREAK, AFTER_ARABIC, FIRST = range(5)
GAPS = 5

_APOSTROPHE, _DOLLAR, _HYPHEN, _DOT, _COMMA, _COLON, _SPACE, _ONE = map(ord, "'$-.,: 1")
_NO_BREAK_SPACE = 0xA0
_MARKED_DIGITS = tuple(map(ord, "3679"))  # With an apostrophe, these are غ ظ خ ض.
_LONGEST_QUOTATION = 200
# A word is read once in a batch however often it occurs, so batches are large.
_BATCH_CHARACTERS = 1_000_000


class LatinWords(NamedTuple):
    """The words of several texts, in order."""

    rows: np.ndarray  # Their texts.
    starts: np.ndarray  # Within their texts.
    ends: np.ndarray
    styles: np.ndarray
    gaps: np.ndarray
    latin: np.ndarray  # Rows of lower-case bytes, without accents or drawn-out letters.
    has_arabic: np.ndarray  # For each text.


def batches(texts: list[str]) -> Iterator[list[str]]:
    """New lists that together hold the texts, each of a size that bounds the memory in use."""
    sizes = np.cumsum(np.fromiter(map(len, texts), dtype=np.int64, count=len(texts)))
    firsts = np.flatnonzero(np.diff(sizes // _BATCH_CHARACTERS, prepend=-1))
    return (texts[first:last] for first, last in pairwise([*firsts, len(texts)]))


def find_words(texts: list[str], characters: CharacterTables) -> LatinWords:
    """Every word that could be Arabizi, English or French."""
    codes, lengths = code_points(texts)
    room = (len(codes) + len(texts)) // 2 + 1
    columns = np.empty((5, room), dtype=np.int32)
    latin = np.zeros((room, LONGEST_WORD + 1), dtype=np.uint8)
    has_arabic = np.zeros(len(texts), dtype=np.bool_)
    count = _scan(codes, lengths, characters.cells, characters.entities, columns, latin, has_arabic)
    rows, starts, ends, styles, gaps = columns[:, :count]
    return LatinWords(rows, starts, ends, styles, gaps, latin[:count], has_arabic)


@kernel
def _scan(
    codes: np.ndarray,
    lengths: np.ndarray,
    cells: np.ndarray,
    entities: np.ndarray,
    columns: np.ndarray,
    latin: np.ndarray,
    has_arabic: np.ndarray,
) -> int:
    count = offset = 0
    for row in range(len(lengths)):
        text = codes[offset : offset + lengths[row]]
        offset += len(text)
        position, gap = 0, FIRST
        while position < len(text) and count < len(latin):
            cell = _cell_at(text, position, cells)
            if cell & MARK == ARABIC:
                position, gap, has_arabic[row] = position + 1, max(gap, AFTER_ARABIC), True
                continue
            end = markup.markup_at(text, position, entities)[0]
            if end == position and _opens_word(text, position, cells):
                end, style = _read_word(text, position, cells, latin[count])
                if style >= 0:
                    found = columns[:, count]
                    found[0], found[1], found[2], found[3], found[4] = (
                        row,
                        position,
                        end,
                        style,
                        gap,
                    )
                    count, position, gap = count + 1, end, AFTER_SPACE
                    continue
                latin[count] = 0
            if cell & CODE == _HYPHEN and gap == AFTER_SPACE:
                gap = AFTER_HYPHEN
            elif cell & CODE and text[position] not in (_SPACE, _NO_BREAK_SPACE):
                gap = max(gap, AFTER_BREAK)
            position = max(end, position + 1)
    return count


@helper
def _cell_at(text: np.ndarray, position: int, cells: np.ndarray) -> int:
    code = markup.at(text, position) if position >= 0 else _SPACE
    cell = int64(cells[code]) if code < TABLE_SIZE else EXPANDS
    return _SPACE if cell & EXPANDS else cell


@helper
def _opens_word(text: np.ndarray, position: int, cells: np.ndarray) -> bool:
    cell, following = _cell_at(text, position, cells), _cell_at(text, position + 1, cells)
    if cell & CODE == _DOLLAR:
        return following & MARK == LATIN
    if cell & CODE == _APOSTROPHE and following & CODE in _MARKED_DIGITS:
        for later in range(position + 2, min(len(text), position + _LONGEST_QUOTATION)):
            closes = _cell_at(text, later + 1, cells) & MARK != LATIN
            if closes and _cell_at(text, later, cells) & CODE == _APOSTROPHE:
                return False  # It opens a quotation.
        return True
    return cell & MARK == LATIN


@helper
def _read_word(text: np.ndarray, start: int, cells: np.ndarray, out: np.ndarray) -> tuple[int, int]:
    """Copy a word. Returns its end, and its style or -1 if it cannot be Arabizi."""
    before = _cell_at(text, start - 1, cells) & CODE
    is_plain = not (before in (_DOT, _COMMA, _COLON) and _in_number(text, start - 1, cells))
    size = letters = capitals = style = run = last = 0
    end = start
    for position in range(start, len(text)):
        cell, written = _cell_at(text, position, cells), int64(text[position])
        code = cell & CODE
        if not code or code == JOINER:  # An accent typed apart, or an invisible mark.
            end += end == position and written < 0x370
            continue
        if code == _APOSTROPHE and position > start:
            is_inner = _cell_at(text, position + 1, cells) & MARK == LATIN
            if not is_inner and not (last in _MARKED_DIGITS and before != _APOSTROPHE):
                break
        elif not cell & LATIN and code != _DOLLAR and position > start:
            break
        end = position + 1
        is_plain &= code < 128 and not (cell & DIGIT and code <= _ONE)
        if markup.is_letter(code):
            is_capital = 65 <= written <= 90
            style |= CAPITALISED * (is_capital and not letters) | ACCENTED * (written > 127)
            letters, capitals = letters + 1, capitals + is_capital
        run, last = run + 1 if code == last else 1, code
        if run == 3 and size > 2:
            size -= 1  # Three or more of a letter are one, except in laughter.
        elif run < 3:
            is_plain &= size < LONGEST_WORD
            if is_plain:
                out[size] = code
                size += 1
    out[size] = 0
    style |= ALL_CAPITALS * (capitals == letters > 1)
    return end, style if is_plain and letters else -1


@helper
def _in_number(text: np.ndarray, position: int, cells: np.ndarray) -> bool:
    return _cell_at(text, position - 1, cells) & _cell_at(text, position + 1, cells) & DIGIT != 0
