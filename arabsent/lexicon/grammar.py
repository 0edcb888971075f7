"""How the words around a sentiment word change its force."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from arabsent.lexicon.matching import COMMA, EXCLAMATION_MARK, FULL_STOP, QUESTION_MARK, Match

BLAME = 1.2  # Politeness makes praise cheap, so blame counts for more.
DENIED_BLAME = 0.5  # "Not bad" is faint praise.
EMPHASIS = 1.5  # A superlative, or stretched spelling.
EXCLAIMED = 1.2
CONCEDED = 0.5  # What comes before "but", or after "although".
WISHED_FOR = -0.5  # "If only it were cleaner" is a mild complaint.
WISH_REACH = 4

_SENTENCE_ENDS = (FULL_STOP, QUESTION_MARK, EXCLAMATION_MARK)
_STRETCHED = re.compile(r"(\w)\1\1|ــ")


@dataclass(slots=True)
class Judgement:
    """A sentiment word, once its context has acted on it."""

    match: Match
    score: float
    words: str  # As written, with its negator and intensifier.


@dataclass(slots=True)
class Clause:
    """What lies between two marks or conjunctions."""

    opener: str  # The role of the word or mark before it.
    judgements: list[Judgement] = field(default_factory=list)
    mentions: list[Match] = field(default_factory=list)  # Of aspects.


def sentences(matches: list[Match]) -> Iterator[list[Clause]]:
    """Weigh the sentiment words of a text, a sentence at a time."""
    start = 0
    for end, match in enumerate(matches):
        if match.entry.role in _SENTENCE_ENDS:
            if end > start:
                yield _sentence(matches[start:end], match.entry.role)
            start = end + 1
    if start < len(matches):
        yield _sentence(matches[start:], FULL_STOP)


def _sentence(matches: list[Match], mark: str) -> list[Clause]:
    clauses = [clause := Clause(FULL_STOP)]
    negator: Match | None = None
    negated_until = wished_until = last_contrast = 0
    is_asked = False
    for position, match in enumerate(matches):
        entry = match.entry
        role = entry.role
        if role in (COMMA, "and", "contrast", "concession") or match.joined:
            clauses.append(clause := Clause(role if role in _OPENERS else "and"))
            negator = None
            if role == "contrast":
                last_contrast = len(clauses) - 1
            if role in (COMMA, "contrast"):
                wished_until, is_asked = 0, False
        if role == "question":
            is_asked = True
        elif role == "wish":
            wished_until = match.end + WISH_REACH
        if entry.reach:
            negator, negated_until = match, match.end + entry.reach
        elif entry.factor != 1:
            negated_until += 1  # مش كتير طيب
        elif (entry.score or entry.abuse_score) and not is_asked:
            if match.start >= negated_until:
                negator = None
            judgement = _judge(matches, position, negator)
            negator = None
            if judgement.score > 0 and match.start < wished_until and entry.score > 0:
                judgement.score *= WISHED_FOR if entry.forms & _QUALITIES else 0
            clause.judgements.append(judgement)
        if entry.aspect:
            clause.mentions.append(match)

    for number, clause in enumerate(clauses):
        weight = CONCEDED if number < last_contrast or clause.opener == "concession" else 1
        for judgement in clause.judgements:
            if mark == EXCLAMATION_MARK:
                judgement.score *= EXCLAIMED
            elif mark == QUESTION_MARK and judgement.score > 0 and number >= last_contrast:
                judgement.score = 0
            judgement.score *= weight * (BLAME if judgement.score < 0 else 1)
    return clauses


_OPENERS = (COMMA, "contrast", "concession")
_QUALITIES = {"adjective", "comparative"}


def _judge(matches: list[Match], position: int, negator: Match | None) -> Judgement:
    match = matches[position]
    score, words = match.entry.score or match.entry.abuse_score, match.words
    before = matches[position - 1] if position else None
    after = matches[position + 1] if position + 1 < len(matches) else None
    is_negated = match.negated or negator is not None

    factor = EMPHASIS if _STRETCHED.search(words) else 1
    if after and after.start == match.end and after.entry.factor != 1 and not after.joined:
        factor, words = factor * after.entry.factor, f"{words} {after.words}"
    elif before and before.end == match.start and before.entry.factor != 1 and not match.joined:
        factor, words = factor * before.entry.factor, f"{before.words} {words}"

    if "comparative" in match.entry.forms:
        compared = after.entry.role if after and after.start <= match.end + 1 else ""
        if compared.startswith("than") and is_negated:  # ما في أطيب من: nothing beats it.
            factor, is_negated = factor * EMPHASIS, False
        elif compared == "than you" and score > 0:  # غيركم أحسن منكم
            score = -score
        elif not compared.startswith("than"):  # أحسن مطعم
            factor *= EMPHASIS

    if is_negated:  # "Not very good" is no stronger than "not good".
        score = -score if score > 0 else -score * DENIED_BLAME
    else:
        score *= factor
    return Judgement(match, score, f"{negator.words} {words}" if negator else words)
