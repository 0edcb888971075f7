"""The one normalising kernel: code points in, tokens separated by single spaces out.

It compiles `folding_kernel`, `disguise_kernel` and the known words into itself, and so its cache
must be renewed when they change.

Saved models rely on what it does. A change in behaviour needs a new `FEATURISER_VERSION`.
"""

import numpy as np

from arabsent import lanes
from arabsent.compiled import helper, inlined, kernel
from arabsent.text import characters as ch
from arabsent.text import disguise_kernel as disguises
from arabsent.text import markup
from arabsent.text.characters import ARABIC, CODE, DIGIT, EMOJI, EMOJI_PART, LATIN, MARK, SPACE
from arabsent.text.folding_kernel import SLACK, fold
from arabsent.text.known_words import known_words

NEWLINE = ord("\n")
_APOSTROPHE, _DOLLAR, _DOT, _COMMA, _STAR, _HYPHEN = (
    ord(mark) | ch.PUNCTUATION for mark in "'$.,*-"
)
_FIRST_FLAG_LETTER, _LAST_FLAG_LETTER = 0x1F1E6, 0x1F1FF
# The most cells that one code point becomes, each followed by a space.
GROWTH = 2 * ch.LONGEST_EXPANSION
_RUN = SLACK - 2  # Letters that are copied at once, while looking two ahead.


@kernel
def normalize_codes(
    codes: np.ndarray,
    lengths: np.ndarray,
    cells: np.ndarray,
    expansions: np.ndarray,
    compositions: np.ndarray,
    entities: np.ndarray,
    switches: int,
    out: np.ndarray,
    ends: np.ndarray,
    has_text: np.ndarray,
) -> int:
    """Normalise texts that lie end to end into `out`, each followed by a newline.

    Returns the count of cells written, or -1 if `out` is too small.
    """
    known, longest = known_words(), 0
    for length in lengths:
        longest = max(longest, length)
    folded = np.empty(min(GROWTH * longest + SLACK, len(out)), np.int32)
    suspects = np.empty(len(folded), np.int64)
    start = size = 0
    for row in range(len(lengths)):
        text = codes[start : start + lengths[row]]
        start += lengths[row]
        count = fold(text, cells, expansions, compositions, entities, switches, known, folded)
        if count < 0 or size + 2 * count + SLACK > len(out):
            return -1
        while True:
            end, lone_letters, has_text[row], found = _split(
                folded, count, switches, known.cuts, suspects, out, size
            )
            if found and disguises.unmask(folded, suspects[:found], switches, known):
                continue
            if lone_letters < 3 or not switches & ch.SPACED_LETTERS:
                break
            count = _join_spaced_letters(out[size:end], folded)
            if count == end - size:
                break
        out[end] = NEWLINE
        ends[row] = end
        size = end + 1
    return size


@helper
def _split(
    folded: np.ndarray,
    count: int,
    switches: int,
    cuts: np.ndarray,
    suspects: np.ndarray,
    out: np.ndarray,
    first: int,
) -> tuple[int, int, bool, int]:
    """Write the tokens, and note in `suspects` where a known word may be hidden.

    Returns the tokens' end, the count of lone letters, whether there is text, and of suspects.
    """
    folded[count] = folded[count + 1] = SPACE  # So that no look ahead needs a bounds check.
    size, position, lone_letters, has_text = first, 0, 0, False
    last_token, repeats, found = first, 0, 0
    while position < count:
        cell = folded[np.uint64(position)]
        if cell == SPACE:
            position += 1
            continue
        token = size
        if cell & MARK or (cell == _DOLLAR and folded[position + 1] & (LATIN | DIGIT) == LATIN):
            start = position
            position, size, is_number, flags = _copy_word(folded, start, switches, out, size)
            if switches & ch.DISGUISES and (
                position - start != size - token
                or disguises.may_go_on(folded, start, position, cuts)
                or (
                    flags & (DIGIT | ch.PUNCTUATION)
                    and disguises.has_stand_in(folded, start, position)
                )
            ):
                suspects[found], found = start, found + 1
            wanted = not (is_number and switches & ch.REMOVE_NUMBERS)
            has_text |= not is_number
            lone_letters += size == token + 1 and not is_number
        elif cell & ch.VERBATIM:
            while folded[position] & ch.VERBATIM:
                out[size] = folded[position]
                size, position = size + 1, position + 1
            wanted = True
        else:
            position, size = _copy_symbol(folded, position, out, size)
            is_emoji = cell & EMOJI != 0
            wanted = cell & (EMOJI | ch.PUNCTUATION) != 0 and not switches & (
                ch.REMOVE_EMOJI if is_emoji else ch.REMOVE_PUNCTUATION
            )
            has_text |= is_emoji and wanted
            if wanted and switches & ch.ELONGATION:
                repeats = repeats + 1 if _is_repeat(out, last_token, token, size) else 0
                wanted = repeats <= is_emoji  # One `!` stays of a run, and two of an emoji.
        if wanted:
            out[np.uint64(size)] = SPACE
            size, last_token = size + 1, token
        else:
            size = token
    return max(first, size - 1), lone_letters, has_text, found


@inlined
def _copy_word(
    folded: np.ndarray, position: int, switches: int, out: np.ndarray, size: int
) -> tuple[int, int, bool, int]:
    """Copy letters of one script. Returns both new positions, if it was a number, and any flags."""
    start, first, script, all_digits = position, size, MARK, DIGIT
    before = earlier = flags = np.int32(0)
    plain = _copy_plain_letters(folded, position, out, size)
    if plain:
        position, size, before = (
            position + plain,
            size + plain,
            folded[np.uint64(start + plain - 1)],
        )
        script, all_digits = before & MARK, 0
    while True:
        cell = folded[np.uint64(position)]
        if cell & script:
            script &= cell
            all_digits &= cell
        elif cell & ch.PUNCTUATION and _stays_inside(before, cell, folded[position + 1], script):
            script = LATIN
        else:
            break
        position, flags = position + 1, flags | cell
        if cell == before and cell == earlier and switches & ch.ELONGATION and not cell & DIGIT:
            while folded[position] == cell:
                position += 1
            size -= 1  # Three or more of a letter are one; two may be the right spelling.
            continue
        out[np.uint64(size)] = cell
        size, earlier, before = size + 1, before, cell
    if size == first + 1 and position > start + 1:  # A word of one repeated letter is laughter.
        out[size] = before
        size += 1
    return position, size, all_digits != 0, int(flags)


@inlined
def _copy_plain_letters(folded: np.ndarray, position: int, out: np.ndarray, size: int) -> int:
    """Copy up to a digit, a stretched letter or another script, at once. Returns how many."""
    cells, following = lanes.load(folded, position, _RUN), lanes.load(folded, position + 1, _RUN)
    lanes.store(out, size, cells)
    script = ARABIC if folded[np.uint64(position)] & ARABIC else LATIN
    is_stretched = (cells == following) & (cells == lanes.load(folded, position + 2, _RUN))
    return lanes.first_true((cells & (MARK | DIGIT) != script) | is_stretched)


@helper
def _stays_inside(before: int, mark: int, after: int, script: int) -> bool:
    """The marks of `3'ali`, `ma$i` and `2.5` belong to their words."""
    if mark == _DOLLAR:
        is_letter = LATIN in (before & (LATIN | DIGIT), after & (LATIN | DIGIT))
        return is_letter and script != ARABIC
    if mark == _APOSTROPHE:
        return before & MARK == LATIN and after & MARK == LATIN
    return mark in (_DOT, _COMMA) and before & after & DIGIT != 0


@helper
def _copy_symbol(folded: np.ndarray, position: int, out: np.ndarray, size: int) -> tuple[int, int]:
    """Copy a punctuation mark, or an emoji with its tone, its joined parts or its flag's half."""
    first = size
    out[size] = folded[position]
    size, position = size + 1, position + 1
    if not out[first] & EMOJI:
        return position, size
    if _is_flag_letter(out[first]) and _is_flag_letter(folded[position]):
        out[size] = folded[position]
        return position + 1, size + 1
    while True:
        cell = folded[position]
        is_joined = cell & EMOJI and cell & CODE > 127 and out[size - 1] & CODE == ch.JOINER
        if not (cell & EMOJI_PART or is_joined):
            break
        out[size] = cell
        size, position = size + 1, position + 1
    while size > first + 1 and out[size - 1] & CODE == ch.JOINER:
        size -= 1
    if size == first + 2 and out[size - 1] & CODE == ch.EMOJI_STYLE:  # Two ways to type one heart.
        size -= 1
    return position, size


@helper
def _is_flag_letter(cell: int) -> bool:
    return _FIRST_FLAG_LETTER <= cell & CODE <= _LAST_FLAG_LETTER


@helper
def _is_repeat(out: np.ndarray, previous: int, token: int, end: int) -> bool:
    if token - 1 - previous != end - token:
        return False
    offset = 0
    while token + offset < end and out[previous + offset] == out[token + offset]:
        offset += 1
    return token + offset == end


@helper
def _join_spaced_letters(tokens: np.ndarray, folded: np.ndarray) -> int:
    """Copy tokens back, closing up `غ ب ي` and `ح . م . ا . ر`. Returns the new length."""
    size = position = 0
    while position < len(tokens):
        script = tokens[position] & MARK
        letters, last, following = 0, position, position
        while _is_lone_letter(tokens, following, script):
            folded[size + letters] = tokens[following]
            letters, last, following = letters + 1, following, following + 2
            if markup.at(tokens, following) in (_DOT, _COMMA, _STAR, _HYPHEN):
                following += 2
        # Arabizi has true runs of three, such as `w b l`.
        if letters >= (3 if script == ARABIC else 4):
            size, position = size + letters, last + 1
        else:
            folded[size] = tokens[position]
            size, position = size + 1, position + 1
    return size


@helper
def _is_lone_letter(tokens: np.ndarray, position: int, script: int) -> bool:
    return (
        script in (ARABIC, LATIN)
        and markup.at(tokens, position) & (MARK | DIGIT) == script
        and (position == 0 or tokens[position - 1] == SPACE)
        and markup.at(tokens, position + 1) <= SPACE
    )
