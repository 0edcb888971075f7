"""Rapid Automatic Keyword Extraction (Rose, Engel, Cramer and Cowley, 2010), for Arabic."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from arabsent.errors import ArabsentError, Setting, check_choice
from arabsent.inputs import Texts, as_texts
from arabsent.text.normalizing import normalize
from arabsent.text.stop_words import stop_words
from arabsent.topics.words import BREAK, NEGATOR, Words

METRICS = ("degree", "frequency", "ratio")


class Phrase(NamedTuple):
    """A candidate phrase."""

    text: str  # Its commonest spelling.
    score: float
    uses: int
    terms: tuple[int, ...]


@dataclass(frozen=True)
class Rake:
    """Find key phrases: runs of words between stop words and punctuation.

    A phrase scores the sum of its words' scores. `السعر`, `والسعر` and `سعر` are one word. A
    negator stays with the phrase that follows it, and phrases come back as people spelled them.

    Parameters
    ----------
    metric : {"degree", "frequency", "ratio"}, default "degree"
        A word's score. Its degree is the total length of the phrases that it occurs in, and
        "ratio" is degree over frequency.
    stop_words : collection of str, optional
        Words that end a phrase, in any spelling, in place of the shipped dialect list.
    min_words, max_words : int, default 1 and 6
        The lengths of phrase to consider.

    Examples
    --------
    >>> Rake().extract(["السعر غالي، والتوصيل سريع", "والسعر غالي!"], top=1)
    [('السعر غالي', 8.0)]
    """

    metric: str = "degree"
    stop_words: Collection[str] | None = None
    min_words: int = 1
    max_words: int = 6

    def __post_init__(self) -> None:
        check_choice("metric", self.metric, METRICS)
        if not 1 <= self.min_words <= self.max_words:
            raise ArabsentError(
                "{least} must lie between 1 and {most}.",
                "bad_value",
                least=Setting("min_words"),
                most=Setting("max_words"),
            )

    def extract(self, texts: Texts, top: int | None = 10) -> list[tuple[str, float]]:
        """The best phrases of the texts taken together, with their scores. `None` gives all."""
        stops = stop_words() if self.stop_words is None else frozenset(normalize(self.stop_words))
        words = Words.read(as_texts(texts), stops)
        return [(phrase.text, phrase.score) for phrase in self.rank(words)[:top]]

    def rank(self, words: Words) -> list[Phrase]:
        """Score every candidate phrase, best first."""
        lengths = range(self.min_words, self.max_words + 1)
        runs = Counter(run for run in _candidates(words) if len(run[0]) in lengths)
        uses: Counter[tuple[int, ...]] = Counter()
        spelling: dict[tuple[int, ...], str] = {}
        frequency: dict[int, float] = defaultdict(int)
        degree: dict[int, float] = defaultdict(int)
        # The commonest spelling comes last, or the shortest of several.
        for (terms, text), times in sorted(runs.items(), key=lambda run: (run[1], -len(run[0][1]))):
            uses[terms] += times
            spelling[terms] = text
            for term in terms:
                frequency[term] += times
                degree[term] += times * len(terms)
        ratio = {term: degree[term] / frequency[term] for term in degree}
        scores = {"degree": degree, "frequency": frequency, "ratio": ratio}[self.metric]
        phrases = [
            Phrase(
                spelling[terms],
                float(sum(map(scores.__getitem__, set(terms) - {NEGATOR}))),
                times,
                terms,
            )
            for terms, times in uses.items()
        ]
        return sorted(phrases, key=lambda phrase: (-phrase.score, -phrase.uses))


def topic_phrases(ranked: list[Phrase], keywords: set[int]) -> list[str]:
    """The best phrases that hold a keyword: of average length, a word shorter and a word longer."""
    kept = [p for p in ranked if len(p.terms) >= 2 and not keywords.isdisjoint(p.terms)]
    if not kept:
        return []
    average = round(fmean(len(phrase.terms) for phrase in kept))
    # Frequent words that met once by chance score well, so phrases that recur come first.
    kept.sort(key=lambda phrase: phrase.uses == 1)
    best = {len(phrase.terms): phrase.text for phrase in reversed(kept)}
    return [best[length] for length in (average, average - 1, average + 1) if length in best]


def _candidates(words: Words) -> Iterator[tuple[tuple[int, ...], str]]:
    """Each run of words between breaks: its terms, and how it was spelled."""
    tokens = zip(words.term_of_token.tolist(), words.tokens.tolist(), strict=True)
    for is_break, group in groupby(tokens, key=lambda token: token[0] == BREAK):
        run = [] if is_break else list(group)
        while run and run[-1][0] == NEGATOR:
            run.pop()
        if run:
            terms, spellings = zip(*run, strict=True)
            yield terms, " ".join(map(words.spellings.__getitem__, spellings))
