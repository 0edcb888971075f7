"""How the words around a sentiment word change its force. It works on `records.MATCH`."""

from typing import Any

import numpy as np

from arabsent.compiled import helper, kernel
from arabsent.lexicon.kernels import NONE
from arabsent.lexicon.records import (
    ADJECTIVE,
    AND,
    COMMA,
    COMPARATIVE,
    CONCESSION,
    CONTRAST,
    FIXED,
    FULL_STOP,
    NO_ROLE,
    NOUN,
    QUESTION,
    QUESTION_MARK,
    THAN,
    THAN_YOU,
    WISH,
)
from arabsent.text.characters import ARABIC, CODE, LATIN, MARK

BLAME = 1.4  # Politeness makes praise cheap, so blame counts for more.
DENIED_BLAME = 0.5  # "Not bad" is faint praise.
EMPHASIS = 1.5  # A superlative, or stretched spelling.
CONCEDED = 0.6  # What comes before "but", or after "although".
WISHED_FOR = -0.5  # "If only it were cleaner" is a mild complaint.
WISH_REACH = 4

_KASHIDA = ord("ـ")


@kernel
def weigh(matches: np.ndarray, cells: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> None:
    """Fill in what the grammar makes of each match. The rest are those of `WrittenTokens`."""
    first = clause = 0
    for position in range(len(matches)):
        match = matches[position]
        match.first, match.last, match.sentence = match.start, match.end, first
        is_mark = match.role in (FULL_STOP, QUESTION_MARK)
        if is_mark or position + 1 == len(matches) or matches[position + 1].text != match.text:
            sentence = matches[first : position + 1 - is_mark]
            is_question = match.role == QUESTION_MARK
            clause = _sentence(sentence, is_question, clause + 1, cells, starts, ends)
            match.clause, first = clause, position + 1


@helper
def _sentence(
    matches: np.ndarray,
    is_question: bool,
    clause: int,
    cells: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
) -> int:
    """Weigh the sentiment words of one sentence. Returns the number of its last clause."""
    negator, opener, last_contrast = NONE, FULL_STOP, clause
    negated_until = wished_until = 0
    is_asked = False
    for position in range(len(matches)):
        match = matches[position]
        role = match.role
        opens = role in (COMMA, AND, CONTRAST, CONCESSION)
        if match.joined or opens:
            clause, opener, negator = clause + 1, role if opens else AND, NONE
            if role == CONTRAST:
                last_contrast = clause
            if role in (COMMA, CONTRAST):
                wished_until, is_asked = 0, False
        match.clause, match.opener = clause, opener
        if role == QUESTION:
            is_asked = True
        elif role == WISH:
            wished_until = match.end + WISH_REACH
        elif match.reach:
            negator, negated_until = position, match.end + match.reach
        elif match.factor != 1:
            negated_until += 1  # مش كتير طيب
        elif (match.score or match.abuse_score < -1) and not is_asked:
            is_stretched = _is_stretched(cells, starts[match.start], ends[match.end - 1])
            _judge(
                matches, position, negator if match.start < negated_until else NONE, is_stretched
            )
            negator = NONE
            if match.start < wished_until and match.force > 0:
                match.force *= WISHED_FOR if match.forms & (ADJECTIVE | COMPARATIVE) else 0

    for position in range(len(matches)):
        match = matches[position]
        if match.force < 0:
            match.force *= BLAME
        elif is_question and match.clause >= last_contrast:
            match.force = 0  # "Is it good?" praises nothing; "why so slow?" does blame.
        if match.clause < last_contrast or match.opener == CONCESSION:
            match.force *= CONCEDED
    return clause


@helper
def _judge(matches: np.ndarray, position: int, negator: int, is_stretched: bool) -> None:
    match = matches[position]
    match.is_judgement = True
    score = match.score or match.abuse_score
    # The terms that touch it, or NONE.
    before = position - 1 if position and _touch(matches[position - 1], match) else NONE
    is_last = position + 1 == len(matches)
    after = NONE if is_last or not _touch(match, matches[position + 1]) else position + 1

    beside_blame = _is_blame(matches, before) or _is_blame(matches, after)
    if score > 0 and match.forms & NOUN and beside_blame:
        return  # In جودة سيئة, the good noun only names what is bad.

    factor = EMPHASIS if is_stretched else 1.0
    if after != NONE and matches[after].factor != 1:
        factor, match.last = factor * matches[after].factor, matches[after].end
    elif before != NONE and matches[before].factor != 1:
        factor, match.first = factor * matches[before].factor, matches[before].start

    is_close = before != NONE and (before == negator or matches[before].factor != 1)
    is_negated = match.negated
    if negator != NONE and _can_be_negated(match, score, is_close):
        is_negated, match.first = True, matches[negator].start

    if match.forms & COMPARATIVE:
        compared = _comparison(matches, position)
        if compared and is_negated:  # مش أطيب من هيك: nothing beats it.
            factor, is_negated = factor * EMPHASIS, False
        elif compared == THAN_YOU and score > 0:  # غيركم أحسن منكم
            score = -score
        elif not compared:  # أحسن مطعم
            factor *= EMPHASIS

    if is_negated:  # "Not very good" is no stronger than "not good".
        match.force = -score if score > 0 else -score * DENIED_BLAME
    else:
        match.force = score * factor


@helper
def _touch(first: Any, second: Any) -> bool:
    return first.end == second.start and not second.joined


@helper
def _is_blame(matches: np.ndarray, position: int) -> bool:
    return position != NONE and matches[position].score < 0


@helper
def _is_stretched(cells: np.ndarray, start: int, end: int) -> bool:
    """Whether it has three of a letter in a row, or two kashidas."""
    run = 1
    for position in range(start + 1, end):
        cell = cells[position]
        run = run + 1 if cell == cells[position - 1] else 1
        if (run == 3 and cell & MARK in (ARABIC, LATIN)) or (run == 2 and cell & CODE == _KASHIDA):
            return True
    return False


@helper
def _can_be_negated(match: Any, score: float, is_close: bool) -> bool:
    """A negator turns praise from a distance, but blame and set phrases only from close by."""
    if match.is_emoji:
        return False
    if match.is_latin:  # "Not a bad place": English and French put words between.
        return True
    if score < 0:  # In ما انحلت المشكلة, the problem is still there.
        return is_close and not match.is_definite
    return is_close or not match.forms & FIXED


@helper
def _comparison(matches: np.ndarray, position: int) -> int:
    """The role of the "than" that follows within a word, if one does."""
    for following in range(position + 1, min(position + 3, len(matches))):
        match = matches[following]
        if match.role in (THAN, THAN_YOU) and match.start <= matches[position].end + 1:
            return match.role
    return NO_ROLE
