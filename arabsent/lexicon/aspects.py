"""Which aspect each judgement in a sentence is about."""

from bisect import bisect_left
from collections.abc import Iterator

from arabsent.lexicon.grammar import Clause, Judgement
from arabsent.lexicon.matching import Match

OVERALL = "overall"
_LIST_GAP = 2  # Tokens between the items of a list, as in "akel w l jaw".

Link = tuple[str, Match | None, Judgement | None]


def links(sentence: list[Clause]) -> Iterator[Link]:
    """Each aspect, with a word that names it, a judgement of it, or both."""
    subjects: list[str] = []  # What was last spoken of.
    waiting: list[Match] = []  # Named but not yet judged: "the food and..."
    carried: Judgement | None = None  # A judgement that came before its aspect: "I loved the..."
    last_end = 0
    for clause in sentence:
        mentions = _heads(clause.mentions)
        yield from ((mention.entry.aspect, mention, None) for mention in mentions)
        if mentions:
            in_list = clause.opener != "contrast" and mentions[0].start - last_end <= _LIST_GAP
            if not in_list:
                waiting, carried = [], None
            if not clause.judgements and carried:
                yield from ((mention.entry.aspect, None, carried) for mention in mentions)
            elif not clause.judgements:
                waiting += mentions
            subjects, last_end = _aspects(mentions[-1:]), mentions[-1].end

        starts = [mention.start for mention in mentions]
        for judgement in clause.judgements:
            carried = None
            if mentions:
                target = _nearest(judgement.match, mentions, starts)
                subjects, waiting = _aspects([*waiting, target]), []
                if (
                    target.start > judgement.match.start
                    and not judgement.match.entry.implied_aspect
                ):
                    carried = judgement
            if judgement.score:
                implied = judgement.match.entry.implied_aspect
                for aspect in [implied] if implied else subjects or [OVERALL]:
                    yield aspect, None, judgement


def _heads(mentions: list[Match]) -> list[Match]:
    """Of nouns in a row the first names the subject: أسعار المطعم is about price."""
    ends = {mention.end for mention in mentions}
    return [mention for mention in mentions if mention.start not in ends]


def _aspects(mentions: list[Match]) -> list[str]:
    return list(dict.fromkeys(mention.entry.aspect for mention in mentions))


def _nearest(word: Match, mentions: list[Match], starts: list[int]) -> Match:
    """An Arabic adjective follows its noun; verbs, superlatives and English ones lead."""
    following = bisect_left(starts, word.start)
    if following in (0, len(mentions)):
        return mentions[following - bool(following)]
    before, after = mentions[following - 1], mentions[following]
    lead = (word.start - before.end) - (after.start - word.end)
    follows_its_noun = "adjective" in word.entry.forms
    return before if lead < 0 or (follows_its_noun and lead <= 1) else after
