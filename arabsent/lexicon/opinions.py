"""Adding up a text's judgements, as a whole and for each aspect that it mentions."""

from collections import Counter
from typing import NamedTuple

from arabsent.lexicon.aspects import links
from arabsent.lexicon.grammar import Clause, Judgement, sentences
from arabsent.lexicon.matching import Match

MOST_REPEATS = 2  # A row of twenty hearts is not twenty opinions.


class Opinion(NamedTuple):
    """What a text says about one aspect. A mention without a judgement is neutral."""

    label: str
    score: float
    words: tuple[str, ...]


class Analysis(NamedTuple):
    """What the rules make of a text. The label is None where they abstain."""

    label: str | None
    score: float
    words: tuple[str, ...]
    aspects: dict[str, Opinion]


def label_of(score: float) -> str:
    """The name of a score's sign."""
    return "positive" if score > 0 else "negative" if score < 0 else "neutral"


def total(matches: list[Match]) -> float:
    """The score of a text."""
    return _score(_judgements([clause for sentence in sentences(matches) for clause in sentence]))


def analyze(matches: list[Match]) -> Analysis:
    """The polarity of a text and of its aspects, with the words that decided them."""
    clauses: list[Clause] = []
    words: dict[str, dict[int, str]] = {}
    about: dict[str, dict[int, Judgement]] = {}
    for sentence in sentences(matches):
        clauses += sentence
        for aspect, mention, judgement in links(sentence):
            judged, said = about.setdefault(aspect, {}), words.setdefault(aspect, {})
            if mention:
                said[mention.start] = mention.words
            if judgement:
                judged[judgement.match.start] = judgement
                said[judgement.match.start] = judgement.words
    aspects = {}
    for aspect, judged in about.items():
        score = _score(list(judged.values()))
        in_order = (said for _, said in sorted(words[aspect].items()))
        aspects[aspect] = Opinion(label_of(score), score, tuple(dict.fromkeys(in_order)))
    judgements = _judgements(clauses)
    score = _score(judgements)
    deciding = tuple(dict.fromkeys(judgement.words for judgement in judgements))
    return Analysis(label_of(score) if judgements else None, score, deciding, aspects)


def _judgements(clauses: list[Clause]) -> list[Judgement]:
    return [judgement for clause in clauses for judgement in clause.judgements if judgement.score]


def _score(judgements: list[Judgement]) -> float:
    if len(judgements) > MOST_REPEATS:
        uses = Counter(judgement.match.entry for judgement in judgements)
        return round(
            sum(j.score * min(1, MOST_REPEATS / uses[j.match.entry]) for j in judgements), 6
        )
    return round(sum(judgement.score for judgement in judgements), 6)
