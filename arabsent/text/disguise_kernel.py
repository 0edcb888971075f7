"""Reading a stretched or disguised word as the known word that it is, inside the normaliser.

These read folded cells that end in two spaces. Each looks at a bounded number of runs of cells, so
time stays linear. Saved models rely on them: a change needs a new `FEATURISER_VERSION`.
"""

import numpy as np

from arabsent.compiled import helper, inlined
from arabsent.text import known_words as known
from arabsent.text.characters import (
    ARABIC,
    CODE,
    DIGIT,
    ELONGATION,
    LATIN,
    MARK,
    PUNCTUATION,
    SPACE,
    SPACED_LETTERS,
)
from arabsent.text.known_words import KnownWords

STAR = ord("*") | PUNCTUATION
_DOT, _COMMA, _QUESTION, _APOSTROPHE, _DOLLAR = (ord(mark) | PUNCTUATION for mark in ".,?'$")
_HIGHEST_STAND_IN = ord("4")  # The higher digits stand only for Arabic letters.
_LONGEST_AFFIX = 4
_LONGEST_GAP = 3
MOST_STARS = 12
NO_MATCH = -1
# How a word was hidden, as bits. A *pause*, such as a space, also parts ordinary words, and a
# *doubtful* disguise, such as a closing star, is also put to honest use.
_STRETCHED, _ALTERED, _PAUSED, _DOUBTFUL, _SURPLUS = 1, 2, 4, 8, 16

_cut_bits, _letter_bit = inlined(known.cut_bits), inlined(known.letter_bit)


@inlined
def may_go_on(folded: np.ndarray, start: int, end: int, cuts: np.ndarray) -> bool:
    """Whether a known word could run on past the word that ends here."""
    following = end + 1
    if folded[np.uint64(end)] != SPACE:
        if folded[end + 1] == SPACE:  # What a comma or a full stop ends is whole.
            return folded[end] == STAR or folded[end] & MARK != 0
        following = _gap_end(folded, end)
        if folded[end] in (STAR, _DOLLAR) or (following <= end + 1 and folded[following] & MARK):
            return True
    first = folded[np.uint64(following)]
    if not first & MARK:
        return False
    second = folded[np.uint64(following + 1)]
    opening, last = folded[np.uint64(start)], folded[np.uint64(end - 1)]
    earlier = folded[np.uint64(max(start, end - 2))]
    row, bits = _cut_bits(end - start, opening, earlier, last, first, second * (second & MARK != 0))
    return cuts[np.uint64(row)] & bits == bits


@helper
def has_stand_in(folded: np.ndarray, start: int, end: int) -> bool:
    """Whether a Latin word holds a digit or a sign that could stand for a letter."""
    for position in range(start + 1, end):
        if folded[np.uint64(position)] & CODE <= _HIGHEST_STAND_IN:
            return folded[position - 1] & DIGIT == 0
    return folded[start] == _DOLLAR


@helper
def unmask(folded: np.ndarray, suspects: np.ndarray, switches: int, table: KnownWords) -> bool:
    """Write over each hidden word that starts at one of these places. Returns whether any did."""
    done = 0
    for start in suspects:
        if start < done:
            continue
        word, stem, end = find_word(folded, start, switches, table)
        if word == NO_MATCH:
            continue
        # From the end, so that it still touches its suffix, and spaces take up the slack.
        position = done = end
        for letter in range(known.LONGEST_WORD - 1, -1, -1):
            if table.words[word, letter]:
                position -= 1
                folded[position] = table.words[word, letter]
        for source in range(stem - 1, start - 1, -1):
            position -= 1
            folded[position] = folded[source]
        folded[start:position] = SPACE
    return done > 0


@helper
def find_word(
    folded: np.ndarray, start: int, switches: int, table: KnownWords
) -> tuple[int, int, int]:
    """The known word hidden from here on: its number, and where its stem starts and ends.

    The reading that covers most wins, then one with no surplus stars, then the first listed.
    """
    best, best_start, best_end, best_score = NO_MATCH, 0, 0, 0
    stem, key, words, seconds = start, 0, table.words, table.second_letters
    stretched = _stretched_letters(folded, start) if switches & ELONGATION else 0
    for _ in range(_LONGEST_AFFIX + 1):
        prefix = _kind(table.kinds, key) if key else known.PREFIX | known.ARTICLE
        slot, second, script = _opening(folded, stem) if prefix & known.PREFIX else (0, 0, 0)
        for index in range(table.first_candidate[slot], table.first_candidate[slot + 1]):
            expected = seconds[np.uint64(index)]
            if expected != second and expected != folded[stem] and expected & script:
                continue
            needed = table.doubled_letters[np.uint64(index)]
            if needed and not needed & stretched:
                continue
            word = table.candidates[index]
            end, hidden = _match(folded, stem, table, word)
            if not hidden or (hidden == _STRETCHED and not switches & ELONGATION):
                continue
            last = _suffix_end(folded, end, table.kinds, words[word, 0] & MARK)
            score = 2 * (last - start) - (hidden & _SURPLUS != 0)
            if last == NO_MATCH or score <= best_score:
                continue
            # With every affix allowed, far too many pairs of words would spell an insult.
            if hidden & _PAUSED and (
                not switches & SPACED_LETTERS
                or not prefix & known.ARTICLE
                or (last > end and _is_gap(folded[end - 2]))
            ):
                continue
            is_doubtful = hidden & (_PAUSED | _DOUBTFUL) != 0 or hidden == _STRETCHED
            if is_doubtful and _is_ordinary(folded, start, last, table.kinds):
                continue
            if not _is_among_spaced_letters(folded, start, last):
                best, best_start, best_end, best_score = word, stem, end, score
        if not folded[stem] & MARK:
            break
        key, stem = _add_letter(key, folded, stem)
        if folded[stem] == SPACE:
            break
    return best, best_start, best_end


@helper
def _stretched_letters(folded: np.ndarray, position: int) -> int:
    letters = 0
    for _ in range(known.LONGEST_WORD):
        if not folded[position] & MARK:
            break
        end = _letter_end(folded, position)
        letters |= _letter_bit(np.int64(folded[position])) * (end > position + 1)
        position = end
    return letters


@helper
def _opening(folded: np.ndarray, start: int) -> tuple[int, int, int]:
    """The slot of the words that may start here, the next letter, and its script if it is plain."""
    slot, after = _slot(folded[start]), _letter_end(folded, start)
    if folded[after] in (SPACE, _DOT) and folded[after + 1] & MARK:
        after += 1
    if slot < known.INTO_ARABIC:
        for position in range(after, after + _LONGEST_AFFIX):
            if folded[position] == SPACE:
                break
            if folded[position] & ARABIC:
                return slot + known.INTO_ARABIC, 0, 0
    second = int(np.int64(folded[after]))
    return slot, second, MARK if second == SPACE else 0 if second & DIGIT else second & MARK


@inlined
def _match(folded: np.ndarray, position: int, table: KnownWords, word: int) -> tuple[int, int]:
    """Where the word ends, and how it was hidden: 0 if it is not there, or is there plainly."""
    words, is_arabic = table.words, table.words[word, 0] & ARABIC != 0
    letter = hidden = shown = stars = stand_ins = 0
    while words[word, letter]:
        cell, wanted = folded[position], words[word, letter]
        is_double = words[word, letter + 1] == wanted
        if cell == wanted:
            end = _letter_end(folded, position)
            if end > position + 1 and is_double:
                hidden, letter = hidden | _STRETCHED, letter + 1
            position, letter, shown, stars = end, letter + 1, shown + (cell & DIGIT == 0), 0
        elif not table.is_abusive[word]:
            return 0, 0
        elif table.stands_for[_slot(cell), _slot(wanted)]:
            if is_arabic and cell & DIGIT and folded[position + 1] & DIGIT:
                return 0, 0
            if letter == 0:  # It may be a number before a word, as in 8حبات.
                hidden |= _DOUBTFUL
            position, letter, stand_ins = position + 1, letter + 1, stand_ins + 1
            hidden |= _ALTERED
        elif letter == 0:
            return 0, 0
        elif cell == STAR:
            end = position
            while folded[end] == STAR and end < position + MOST_STARS:
                end += 1
            if folded[end] == wanted and not is_double:  # حم*ار
                position, hidden = end, hidden | _ALTERED | _SURPLUS
            else:  # حم*ر
                position, letter, stars = position + 1, letter + 1, stars + 1
                hidden |= _ALTERED
        elif is_arabic and table.stands_for[_slot(cell), 0]:  # A vowel, or the h of kh.
            if not folded[position - 1] & MARK or cell in (
                folded[position - 1],
                folded[position + 1],
            ):
                return 0, 0
            position, hidden = position + 1, hidden | _ALTERED
        else:
            end = _gap_end(folded, position)
            if folded[end] != wanted or cell == _APOSTROPHE or not shown:
                return 0, 0
            is_pause = end > position + 1 or cell in (SPACE, _COMMA, _QUESTION)
            if is_pause and not words[word, letter + 1] and folded[end + 1] == wanted:
                return 0, 0  # الكلب ههههه
            position, hidden = end, hidden | (_PAUSED if is_pause else _ALTERED)
    if not shown or (is_arabic and stand_ins and (shown < 2 or hidden & _PAUSED)):
        return 0, 0
    # A closing star may mark a footnote or emphasis, unless what is shown leaves little doubt.
    if stars and shown < 3 and (is_arabic or stars < 2):
        return 0, 0
    return position, hidden | (_DOUBTFUL if stars else 0)


@helper
def _kind(kinds: np.ndarray, key: int) -> int:
    row = key % known.KIND_ROWS
    while kinds[row] and kinds[row] >> 8 != key:
        row = (row + 1) % known.KIND_ROWS
    return kinds[row] & 255


@helper
def _slot(cell: int) -> int:
    code = cell & CODE
    return code if code < 128 else code - 0x500 if code >> 8 == 6 else 255


@helper
def _is_gap(cell: int) -> bool:
    return cell == SPACE or cell & PUNCTUATION != 0


@helper
def _gap_end(folded: np.ndarray, start: int) -> int:
    """The end of a few marks and single spaces. Two spaces may be the end of the text."""
    end = start
    while end < start + _LONGEST_GAP and _is_gap(folded[end]):
        if folded[end] == SPACE and folded[end + 1] == SPACE:
            break
        end += 1
    return end


@helper
def _letter_end(folded: np.ndarray, position: int) -> int:
    """Three or more of a letter count as one."""
    end = position + 1
    while folded[end] == folded[position]:
        end += 1
    return end if end > position + 2 and not folded[position] & DIGIT else position + 1


@helper
def _add_letter(key: int, folded: np.ndarray, position: int) -> tuple[int, int]:
    code = folded[position] & CODE
    return (key * known.KEY_FACTOR + code) & known.KEY_BITS, _letter_end(folded, position)


@helper
def _suffix_end(folded: np.ndarray, position: int, kinds: np.ndarray, script: int) -> int:
    """The end of the word, if all that is left of it is a suffix."""
    key = 0
    for _ in range(_LONGEST_AFFIX + 1):
        if not folded[position] & script:
            is_inner_mark = folded[position] in (_APOSTROPHE, _DOLLAR) and script == LATIN
            if folded[position + is_inner_mark] & folded[position - 1] & MARK:
                return NO_MATCH  # It ends in the middle of a token.
            return position if key == 0 or _kind(kinds, key) & known.SUFFIX else NO_MATCH
        key, position = _add_letter(key, folded, position)
    return NO_MATCH


@helper
def _is_ordinary(folded: np.ndarray, position: int, end: int, kinds: np.ndarray) -> bool:
    """Whether this is listed as meaning just what it says, as كل اب is."""
    key = 0
    while position < end:
        if not _is_gap(folded[position]):
            key, position = _add_letter(key, folded, position)
            continue
        if not _is_gap(folded[position - 1]):
            key = (key * known.KEY_FACTOR + SPACE) & known.KEY_BITS
        position += 1
    return _kind(kinds, key) & known.ORDINARY != 0


@helper
def _is_among_spaced_letters(folded: np.ndarray, start: int, end: int) -> bool:
    """Whether it takes only some letters of a spaced word, as ز ب would of ز ب ا د ي."""
    if _is_lone_letter(folded, end - 1) and _is_lone_letter(folded, _gap_end(folded, end)):
        return True
    preceding = start - 2
    while preceding > max(0, start - 1 - _LONGEST_GAP) and _is_gap(folded[preceding]):
        preceding -= 1
    is_spaced = _is_lone_letter(folded, start) and _is_lone_letter(folded, start + 2)
    return is_spaced and _is_lone_letter(folded, preceding)


@helper
def _is_lone_letter(folded: np.ndarray, position: int) -> bool:
    return (
        position >= 0
        and folded[position] & MARK != 0
        and not folded[position + 1] & MARK
        and (position == 0 or not folded[position - 1] & MARK)
    )
