"""The normaliser's first pass: code points become cells, and markup is dropped or kept.

Saved models rely on what it does. A change in behaviour needs a new `FEATURISER_VERSION`.
"""

import numpy as np

from arabsent.compiled import helper, inlined
from arabsent.text import characters as ch
from arabsent.text import disguise_kernel as disguises
from arabsent.text import markup
from arabsent.text.characters import CODE, EMOJI, EMOJI_PART, LATIN, MARK, SPACE
from arabsent.text.known_words import LONGEST_WORD, KnownWords

SLACK = 18  # Cells past a text's end that the normaliser may read or write.
_AT, _AMPERSAND, _LESS, _COLON = map(ord, "@&<:")
_DOLLAR, _STAR = (ord(mark) | ch.PUNCTUATION for mark in "$*")
_UNUSUAL = ch.EXPANDS | ch.COMBINES | ch.MAY_OPEN_MARKUP | EMOJI_PART


@helper
def fold(
    text: np.ndarray,
    cells: np.ndarray,
    expansions: np.ndarray,
    compositions: np.ndarray,
    entities: np.ndarray,
    switches: int,
    known: KnownWords,
    folded: np.ndarray,
) -> int:
    """Turn characters into cells, and deal with markup while it is still as it was written.

    `folded` has two cells a character and `SLACK`. Returns the count, or -1 if ligatures need more.
    """
    size = position = address = sign = 0
    while True:
        position, size = _fold_usual(text, position, len(text), cells, 0, folded, size)
        if position == len(text):
            return size
        code = markup.at(text, position)
        if markup.is_alphanumeric(code):  # Asking at each Latin word would take most of the time.
            if position >= sign:
                address, sign = markup.next_address(text, position)
            end, size = _fold_usual(text, position, address, cells, LATIN, folded, size)
            if end > position:
                position = end
                continue
        cell = np.int64(cells[code]) if code < ch.TABLE_SIZE else _rare_cell(code)
        position += 1
        if cell & ch.MAY_OPEN_MARKUP:
            start = position - 1
            if code == _AMPERSAND:
                while code == _AMPERSAND and switches & ch.HTML:  # `&amp;amp;` is common.
                    position, meant = markup.entity(text, position, entities)
                    if not meant:
                        break
                    code, cell = meant, np.int64(cells[meant])
            elif (
                code == _AT
                and switches & ch.DISGUISES
                and _is_letter(text, start, cells, known, folded, size)
            ):
                pass
            elif not (
                start and cell & LATIN and markup.is_alphanumeric(markup.at(text, start - 1))
            ):
                end, size = _fold_markup(text, start, cells, switches, folded, size)
                if end > start:
                    position = end
                    continue
            cell &= ~ch.MAY_OPEN_MARKUP

        before = np.int64(folded[size - 1]) if size else SPACE
        if cell & ch.COMBINES:
            cell &= ~ch.COMBINES
            merged = markup.find(compositions, (before & CODE) << 21 | code)
            if merged:
                size, cell = size - 1, merged
        if cell & ch.EXPANDS:
            if size + ch.LONGEST_EXPANSION + 2 * (len(text) - position) + SLACK > len(folded):
                return -1
            for column in range(ch.LONGEST_EXPANSION):
                folded[size] = expansions[cell & CODE, column]
                size += folded[size] != ch.DROPPED
            continue
        if cell & EMOJI_PART:
            follows_emoji = before & (EMOJI | EMOJI_PART) and before & CODE > 127
            cell &= ~(MARK | EMOJI) if follows_emoji else ~EMOJI_PART
        folded[size] = cell
        size += 1 if cell > CODE or cell == SPACE else 0


@inlined
def _fold_usual(
    text: np.ndarray,
    start: int,
    end: int,
    cells: np.ndarray,
    plain: int,
    folded: np.ndarray,
    size: int,
) -> tuple[int, int]:
    """Fold up to a character that depends on its neighbours. `plain` cells open no markup here."""
    for position in range(np.uint64(start), np.uint64(end)):
        if text[position] >= ch.TABLE_SIZE:
            return int(np.int64(position)), size
        cell = cells[text[position]]
        cell &= ~ch.MAY_OPEN_MARKUP if cell & plain else -1
        if cell & _UNUSUAL:
            return int(np.int64(position)), size
        folded[np.uint64(size)] = cell
        size += cell != ch.DROPPED
    return end, size


@helper
def _rare_cell(code: int) -> int:
    return code | LATIN if code < markup.TAG_CHARACTERS else (code | EMOJI_PART) * (code < 0xE0080)


@helper
def _is_letter(
    text: np.ndarray, at: int, cells: np.ndarray, known: KnownWords, folded: np.ndarray, size: int
) -> bool:
    """Whether this `@` is part of a known word, as in `k@lb`, rather than opening a mention."""
    start = size
    while start > max(0, size - LONGEST_WORD) and (
        folded[start - 1] & MARK or folded[start - 1] in (_AT | ch.PUNCTUATION, _DOLLAR, _STAR)
    ):
        start -= 1
    if start == size:
        return False
    end = size
    for position in range(at, min(at + LONGEST_WORD, len(text))):  # A draft, soon written over.
        code = markup.at(text, position)
        cell = cells[code] & ~ch.MAY_OPEN_MARKUP if code < ch.TABLE_SIZE else SPACE
        folded[end] = SPACE if cell & _UNUSUAL else cell
        end += cell != ch.DROPPED
    folded[end] = folded[end + 1] = SPACE
    word, _, stem_end = disguises.find_word(folded, start, 0, known)
    return word != disguises.NO_MATCH and stem_end > size and folded[stem_end - 1] != folded[size]


@helper
def _fold_markup(
    text: np.ndarray, start: int, cells: np.ndarray, switches: int, folded: np.ndarray, size: int
) -> tuple[int, int]:
    """Drop or keep the markup that starts here, if any. Returns its end and the new size."""
    code = markup.at(text, start)
    if code == _AT:
        end, step = markup.mention_end(text, start), ch.MENTIONS
        if end > start and switches & step and markup.at(text, end) == _COLON:
            end += markup.emoticon_end(text, end) == end  # The colon of `RT @name:`.
    elif markup.is_alphanumeric(code):
        link, email, retweet = markup.address_ends(text, start)
        end = max(link, email, retweet)
        step = ch.LINKS if link > start else ch.EMAILS if email > start else ch.RETWEETS
    else:
        end, step = start, ch.HTML
        if code == _LESS and switches & step:
            end = markup.tag_end(text, start)
        if end == start:
            end = markup.emoticon_end(text, start)
            if end > start:
                folded[size] = code | EMOJI
                folded[size + 1] = cells[text[end - 1]] & CODE | EMOJI_PART
                return end, size + 2
    if end == start:
        return start, size
    if not switches & step:
        for position in range(start, end):
            folded[size] = np.int64(text[position]) | ch.VERBATIM
            size += 1
    folded[size] = SPACE
    return end, size + 1
