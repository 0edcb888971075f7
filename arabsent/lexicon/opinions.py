"""Adding up a text's judgements, as a whole and for each aspect that it mentions."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from arabsent.lexicon.entries import Entry
from arabsent.lexicon.grammar import Clause, Judgement, sentences
from arabsent.lexicon.matching import TermMatch

MOST_REPEATS = 2  # A row of twenty hearts is not twenty opinions.
OVERALL = "overall"
_LIST_GAP = 2  # Tokens between the items of a list, as in "akel w l jaw".
_START = attrgetter("start")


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


def total(matches: list[TermMatch]) -> float:
    """The score of a text."""
    return _score(_judgements(sentences(matches)))


def analyze(matches: list[TermMatch]) -> Analysis:
    """The polarity of a text and of its aspects, with the words that decided them."""
    text = sentences(matches)
    # For each aspect: the words by their position, and the judgements.
    about: dict[str, tuple[dict[int, str], list[Judgement]]] = {}
    for sentence in text:
        for aspect, link in _links(sentence):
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


def _links(sentence: list[Clause]) -> Iterator[tuple[str, TermMatch | Judgement]]:
    """Each aspect with each word that names it, and with each judgement of it."""
    subjects: Iterable[str] = (OVERALL,)  # What was last spoken of.
    waiting: list[str] = []  # Named but not yet judged: "the food and..."
    carried: Judgement | None = None  # A judgement that came before its aspect: "I loved the..."
    last_end = 0
    for clause in sentence:
        mentions = _heads(clause.mentions)
        if mentions:
            if clause.opener == "contrast" or mentions[0].start - last_end > _LIST_GAP:
                waiting, carried = [], None
            for mention in mentions:
                aspect = mention.entry.aspect
                yield aspect, mention
                if not clause.judgements and carried:
                    yield aspect, carried
                elif not clause.judgements:
                    waiting.append(aspect)
            subjects, last_end = (aspect,), mention.end

        for judgement in clause.judgements:
            implied, carried = judgement.match.entry.implied_aspect, None
            if mentions:
                target = _nearest(judgement.match, mentions)
                subjects, waiting = dict.fromkeys([*waiting, target.entry.aspect]), []
                if target.start > judgement.match.start and judgement.score and not implied:
                    carried = judgement
            if judgement.score:
                for aspect in (implied,) if implied else subjects:
                    yield aspect, judgement


def _heads(mentions: list[TermMatch]) -> list[TermMatch]:
    """Of nouns in a row the first names the subject: أسعار المطعم is about price."""
    if len(mentions) < 2:
        return mentions
    ends = {mention.end for mention in mentions}
    return [mention for mention in mentions if mention.start not in ends]


def _nearest(word: TermMatch, mentions: list[TermMatch]) -> TermMatch:
    """An Arabic adjective follows its noun; verbs, superlatives and English adjectives lead."""
    following = bisect_left(mentions, word.start, key=_START)
    if following == 0:
        return mentions[0]
    if following == len(mentions):
        return mentions[-1]
    before, after = mentions[following - 1], mentions[following]
    lead = (word.start - before.end) - (after.start - word.end)
    follows_its_noun = "adjective" in word.entry.forms
    return before if lead < 0 or (follows_its_noun and lead <= 1) else after
