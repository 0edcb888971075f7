"""Adding up a text's judgements, as a whole and for each aspect that it mentions."""

from typing import NamedTuple

from arabsent.lexicon.aspects import links
from arabsent.lexicon.entries import Entry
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
    return _score(_judgements(sentences(matches)))


def analyze(matches: list[Match]) -> Analysis:
    """The polarity of a text and of its aspects, with the words that decided them."""
    text = sentences(matches)
    # For each aspect: the words by their position, and the judgements.
    about: dict[str, tuple[dict[int, str], list[Judgement]]] = {}
    for sentence in text:
        for aspect, link in links(sentence):
            words, judged = about.get(aspect) or about.setdefault(aspect, ({}, []))
            if isinstance(link, Judgement):
                words[link.match.start] = link.words
                judged.append(link)
            else:
                words[link.start] = link.words
    aspects = {}
    for aspect, (words, judged) in about.items():
        score = _score(judged)
        in_order = dict.fromkeys(map(words.__getitem__, sorted(words)))
        aspects[aspect] = Opinion(label_of(score), score, tuple(in_order))
    judgements = _judgements(text)
    score = _score(judgements)
    deciding = tuple(dict.fromkeys([judgement.words for judgement in judgements]))
    return Analysis(label_of(score) if judgements else None, score, deciding, aspects)


def _judgements(text: list[list[Clause]]) -> list[Judgement]:
    return [j for sentence in text for clause in sentence for j in clause.judgements if j.score]


def _score(judgements: list[Judgement]) -> float:
    score = 0.0
    uses: dict[tuple[Entry, bool], int] = {}
    for judgement in judgements:
        key = (judgement.match.entry, judgement.score > 0)
        uses[key] = times = uses.get(key, 0) + 1
        if times <= MOST_REPEATS:
            score += judgement.score
    return round(score, 6)  # So that opinions which cancel out give exactly zero.
