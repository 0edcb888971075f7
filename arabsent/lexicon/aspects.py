"""Which aspect each judgement in a sentence is about."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import attrgetter

from arabsent.lexicon.grammar import Clause, Judgement
from arabsent.lexicon.matching import Match

OVERALL = "overall"
_LIST_GAP = 2  # Tokens between the items of a list, as in "akel w l jaw".
_START = attrgetter("start")


def links(sentence: list[Clause]) -> Iterator[tuple[str, Match | Judgement]]:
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


def _heads(mentions: list[Match]) -> list[Match]:
    """Of nouns in a row the first names the subject: أسعار المطعم is about price."""
    if len(mentions) < 2:
        return mentions
    ends = {mention.end for mention in mentions}
    return [mention for mention in mentions if mention.start not in ends]


def _nearest(word: Match, mentions: list[Match]) -> Match:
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
