"""Compiled recognisers of links, mentions, e-mail addresses, HTML and emoticons.

Each takes one text's code points and a position, and returns where its match ends, or the
position itself. None looks far ahead without matching, so time stays linear in the length.
"""

import numpy as np

from arabsent.compiled import helper, kernel
from arabsent.text.characters import EMOJI, EMOJI_PART, TABLE_SIZE

_LONGEST_NAME = 64
_LONGEST_TAG = 300


def _packed(word: str) -> int:
    return int.from_bytes(word.encode())


_HTTP, _HTTPS, _WWW, _RT = map(_packed, ("http", "https", "www", "rt"))
_COM, _NET, _ORG = map(_packed, ("com", "net", "org"))
_AT, _DOT, _SLASH, _COLON, _SEMICOLON, _EQUALS, _DASH, _SPACE = map(ord, "@./:;=- ")
_LESS, _GREATER, _OPEN, _CLOSE, _HASH, _UNDERSCORE, _PLUS, _AMPERSAND = map(ord, "<>()#_+&")

# What `mask_markup` writes over a link, an e-mail address or a mention, and over a tag, an emoticon
# or an emoji. Unicode keeps these two code points for such private use.
ADDRESS, SYMBOL = 0xFDD0, 0xFDD1
TAG_CHARACTERS = 0xE0000  # They spell the flags of Scotland and the like.


@helper
def at(text: np.ndarray, position: int) -> int:
    """The code point there, or 0 past the end."""
    return int(np.int64(text[position])) if position < len(text) else 0


@helper
def is_letter(code: int) -> bool:
    """Whether it is an ASCII letter."""
    return 97 <= (code | 32) <= 122


@helper
def is_alphanumeric(code: int) -> bool:
    """Whether it is an ASCII letter or digit."""
    return is_letter(code) or 48 <= code <= 57


@helper
def _is_word_character(code: int) -> bool:
    return is_alphanumeric(code) or code == _UNDERSCORE or 0x621 <= code <= 0x669


@helper
def _name(text: np.ndarray, start: int) -> tuple[int, int, int]:
    """Read `a.b-c`: its end, its count of dots, and its last part packed if that is letters."""
    end, dots, last = start, 0, 0
    while end - start < _LONGEST_NAME:
        code = at(text, end)
        if code == _DOT and is_alphanumeric(at(text, end + 1)):
            dots, last = dots + 1, 0
        elif is_letter(code):
            last = last << 8 | code | 32 if 0 <= last < 1 << 48 else -1
        elif is_alphanumeric(code) or code in (_DASH, _UNDERSCORE, _PLUS):
            last = -1
        else:
            break
        end += 1
    return end, dots, last


@helper
def address_ends(text: np.ndarray, start: int) -> tuple[int, int, int]:
    """From a word's first letter: the ends of a link, an e-mail address and a retweet mark."""
    end, dots, last = _name(text, start)
    following = at(text, end)
    if following == _AT:
        domain_end, domain_dots, _ = _name(text, end + 1)
        if domain_dots:
            return start, domain_end, start
    if not dots and last == _RT and _AT in (following, at(text, end + 1)):
        return start, start, end
    if dots:
        opening = (
            at(text, start) << 16 | at(text, start + 1) << 8 | at(text, start + 2)
        ) | 0x202020
        has_path = following == _SLASH and 1 << 8 <= last < 1 << 24
        is_link = has_path or last in (_COM, _NET, _ORG) or (opening == _WWW and dots > 1)
    else:
        is_link = last in (_HTTP, _HTTPS) and following == _COLON and at(text, end + 1) == _SLASH
    if not is_link:
        return start, start, start
    while _SPACE < at(text, end) < 127 and at(text, end) != _LESS:
        end += 1
        if at(text, end - 1) in (_SLASH, _DASH, _EQUALS):  # A path may be written in Arabic.
            while _is_word_character(at(text, end)):
                end += 1
    return end, start, start


@helper
def next_address(text: np.ndarray, start: int) -> tuple[int, int]:
    """The first place from here at which `address_ends` could find one, and a place past it.

    Every address has a dot, a colon or an `@` before its first space, or just after it in `RT @`.
    """
    word = earlier = start
    for position in range(start, len(text)):
        code = text[np.uint64(position)]
        if (code == _DOT) | (code == _COLON) | (code == _AT):
            return earlier if position == word else word, position + 1
        earlier, word = (word, position + 1) if code == _SPACE else (earlier, word)
    return len(text), len(text)


@helper
def mention_end(text: np.ndarray, start: int) -> int:
    """From `@`. A Latin handle ends where Arabic letters begin."""
    end = start + 1
    in_latin = at(text, end) < 128
    while True:
        code = at(text, end)
        inner_dot = code == _DOT and end > start + 1 and is_letter(at(text, end + 1))
        if not (inner_dot or (_is_word_character(code) and (code < 128 or not in_latin))):
            return end if end > start + 1 else start
        end += 1


@helper
def tag_end(text: np.ndarray, start: int) -> int:
    """From `<`: a bare name, or a name with attributes, so that `a<b and c>d` stays."""
    name = start + 1 + (at(text, start + 1) == _SLASH)
    if not is_letter(at(text, name)):
        return start
    end = _name(text, name)[0]
    is_tag = True
    for position in range(end, min(len(text), end + _LONGEST_TAG)):
        code = at(text, position)
        if code in (_GREATER, _LESS):
            return position + 1 if is_tag and code == _GREATER else start
        if code == _EQUALS:
            is_tag, end = True, -1
        elif end >= 0 and code not in (_SPACE, _SLASH):
            is_tag = False
    return start


@helper
def entity(text: np.ndarray, start: int, entities: np.ndarray) -> tuple[int, int]:
    """From just after `&`: the end of `amp;` or `#1575;`, and the code point that it means."""
    is_number = at(text, start) == _HASH
    is_hex = is_number and at(text, start + 1) | 32 == 120
    first = start + is_number + is_hex
    end, value = first, 0
    while end - first < 8 and is_alphanumeric(at(text, end)):
        code = at(text, end)
        if is_number:
            value = value * (16 if is_hex else 10) + ((code | 32) - 87 if code > 57 else code - 48)
        else:
            value = value << 8 | code
        end += 1
    if end > first and at(text, end) == _SEMICOLON:
        if is_number:
            return end + 1, value if value < TABLE_SIZE else _SPACE
        code = find(entities, value)
        if code:
            return end + 1, code
    return start, 0


@helper
def emoticon_end(text: np.ndarray, start: int) -> int:
    """From the eyes of `:)`, `;-(` or `:D`, or from `<3`."""
    end = start + 1
    if at(text, start) == _LESS:
        matches = at(text, end) == 51
    else:
        end += at(text, end) == _DASH
        matches = at(text, end) in (_OPEN, _CLOSE, 68, 80, 100, 112)  # ( ) D P d p
    return end + 1 if matches and not _is_word_character(at(text, end + 1)) else start


@helper
def markup_at(text: np.ndarray, start: int, entities: np.ndarray) -> tuple[int, int]:
    """The end of any markup that starts here, and `ADDRESS`, `SYMBOL`, or 0 for an entity."""
    code = at(text, start)
    if is_alphanumeric(code):
        link, email, retweet = address_ends(text, start)
        return max(link, email, retweet), ADDRESS
    if code == _AT:
        return mention_end(text, start), ADDRESS
    if code == _AMPERSAND:
        end, meant = entity(text, start + 1, entities)
        return end if meant else start, 0
    if code in (_LESS, _COLON, _SEMICOLON, _EQUALS):
        end = tag_end(text, start) if code == _LESS else start
        return end if end > start else emoticon_end(text, start), SYMBOL
    return start, 0


@kernel
def mask_markup(text: np.ndarray, cells: np.ndarray, entities: np.ndarray, out: np.ndarray) -> None:
    """In `out`, a copy of the text, write over what the normaliser takes for markup or emoji."""
    start = 0
    while start < len(text):
        code = at(text, start)
        end, mask = start, 0
        if not (start and is_alphanumeric(code) and is_alphanumeric(at(text, start - 1))):
            end, mask = markup_at(text, start, entities)
        if end == start:
            cell = cells[code] if code < TABLE_SIZE else EMOJI_PART * (code >= TAG_CHARACTERS)
            is_emoji = cell & EMOJI or (cell & EMOJI_PART and start and out[start - 1] == SYMBOL)
            end, mask = start + 1, SYMBOL if is_emoji else 0
        elif mask == SYMBOL:
            while at(text, end) == at(text, end - 1):  # :)))
                end += 1
        if mask:
            out[start:end] = mask
        start = end


@helper
def find(table: np.ndarray, key: int) -> int:
    """The value under `key` in a table of two rows with sorted keys, or 0."""
    low, high = 0, table.shape[1]
    while low < high:
        middle = (low + high) // 2
        if table[0, middle] == key:
            return table[1, middle]
        if table[0, middle] < key:
            low = middle + 1
        else:
            high = middle
    return 0
