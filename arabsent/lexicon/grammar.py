"""How the words around a sentiment word change its force."""

import re
from dataclasses import dataclass

from arabsent.lexicon.matching import COMMA, FULL_STOP, QUESTION_MARK, TermMatch
from arabsent.word_lists import particles

BLAME = 1.4  # Politeness makes praise cheap, so blame counts for more.
DENIED_BLAME = 0.5  # "Not bad" is faint praise.
EMPHASIS = 1.5  # A superlative, or stretched spelling.
CONCEDED = 0.6  # What comes before "but", or after "although".
WISHED_FOR = -0.5  # "If only it were cleaner" is a mild complaint.
WISH_REACH = 4

_SENTENCE_ENDS = frozenset([FULL_STOP, QUESTION_MARK])
_CLAUSE_OPENERS = frozenset([COMMA, "and", "contrast", "concession"])
_QUALITIES = frozenset(["adjective", "comparative"])
_STRETCHED = re.compile(r"(\w)\1\1|ــ")
_DEFINITE = particles("definite")


@dataclass(slots=True)
class Judgement:
    """A sentiment word, once its context has acted on it."""

    match: TermMatch
    score: float
    words: str  # As written, with its negator and intensifier.


@dataclass(slots=True)
class Clause:
    """What lies between two marks or conjunctions."""

    opener: str  # The role of the word or mark before it.
    judgements: list[Judgement]
    mentions: list[TermMatch]  # Of aspects.


def sentences(matches: list[TermMatch]) -> list[list[Clause]]:
    """Weigh the sentiment words of a text, a sentence at a time."""
    found = []
    start = 0
    for end, match in enumerate(matches):
        if match.entry.role in _SENTENCE_ENDS:
            if end > start:
                found.append(_sentence(matches[start:end], match.entry.role))
            start = end + 1
    if start < len(matches):
        found.append(_sentence(matches[start:], FULL_STOP))
    return found


def _sentence(matches: list[TermMatch], mark: str) -> list[Clause]:
    clauses = [clause := Clause(FULL_STOP, [], [])]
    negator: TermMatch | None = None
    negated_until = wished_until = last_contrast = 0
    is_asked = False
    for position, match in enumerate(matches):
        entry = match.entry
        role = entry.role
        if match.joined or role in _CLAUSE_OPENERS:
            clauses.append(clause := Clause(role if role in _CLAUSE_OPENERS else "and", [], []))
            negator = None
            if role == "contrast":
                last_contrast = len(clauses) - 1
            if role in (COMMA, "contrast"):
                wished_until, is_asked = 0, False
        if entry.aspect:
            clause.mentions.append(match)
        if role == "question":
            is_asked = True
        elif role == "wish":
            wished_until = match.end + WISH_REACH
        elif entry.reach:
            negator, negated_until = match, match.end + entry.reach
        elif entry.factor != 1:
            negated_until += 1  # مش كتير طيب
        elif (entry.score or entry.abuse_score < -1) and not is_asked:
            judgement = _judge(matches, position, negator if match.start < negated_until else None)
            negator = None
            if match.start < wished_until and judgement.score > 0:
                judgement.score *= WISHED_FOR if entry.forms & _QUALITIES else 0
            clause.judgements.append(judgement)

    for number, clause in enumerate(clauses):
        for judgement in clause.judgements:
            if judgement.score < 0:
                judgement.score *= BLAME
            elif mark == QUESTION_MARK and number >= last_contrast:
                judgement.score = 0  # "Is it good?" praises nothing; "why so slow?" does blame.
            if number < last_contrast or clause.opener == "concession":
                judgement.score *= CONCEDED
    return clauses


def _judge(matches: list[TermMatch], position: int, negator: TermMatch | None) -> Judgement:
    match = matches[position]
    entry, words = match.entry, match.words
    score = entry.score or entry.abuse_score
    before = matches[position - 1] if position else None
    if before and (match.joined or before.end < match.start):
        before = None
    after = matches[position + 1] if position + 1 < len(matches) else None
    if after and (after.joined or after.start > match.end):
        after = None

    if score > 0 and "noun" in entry.forms and (_is_blame(before) or _is_blame(after)):
        return Judgement(match, 0, words)  # In جودة سيئة, the good noun only names what is bad.

    factor = EMPHASIS if _STRETCHED.search(words) else 1
    if after and after.entry.factor != 1:
        factor, words = factor * after.entry.factor, f"{words} {after.words}"
    elif before and before.entry.factor != 1:
        factor, words = factor * before.entry.factor, f"{before.words} {words}"

    if negator and not _is_negated_by(negator, match, score, before):
        negator = None
    is_negated = match.negated or negator is not None

    if "comparative" in entry.forms:
        compared = _comparison(matches, position)
        if compared and is_negated:  # مش أطيب من هيك: nothing beats it.
            factor, is_negated = factor * EMPHASIS, False
        elif compared == "than you" and score > 0:  # غيركم أحسن منكم
            score = -score
        elif not compared:  # أحسن مطعم
            factor *= EMPHASIS

    if is_negated:  # "Not very good" is no stronger than "not good".
        score = -score if score > 0 else -score * DENIED_BLAME
    else:
        score *= factor
    return Judgement(match, score, f"{negator.words} {words}" if negator else words)


def _is_blame(match: TermMatch | None) -> bool:
    return match is not None and match.entry.score < 0


def _is_negated_by(
    negator: TermMatch, match: TermMatch, score: float, before: TermMatch | None
) -> bool:
    """A negator turns praise from a distance, but blame and set phrases only from close by."""
    if match.entry.is_emoji:
        return False
    if match.entry.term.isascii():  # "Not a bad place": English and French put words between.
        return True
    is_close = before is not None and (before is negator or before.entry.factor != 1)
    if score < 0:  # In ما انحلت المشكلة, the problem is still there.
        return is_close and not match.words.startswith(_DEFINITE)
    return is_close or "fixed" not in match.entry.forms


def _comparison(matches: list[TermMatch], position: int) -> str:
    """The role of the "than" that follows within a word, if one does."""
    for match in matches[position + 1 : position + 3]:
        if match.entry.role.startswith("than") and match.start <= matches[position].end + 1:
            return match.entry.role
    return ""
