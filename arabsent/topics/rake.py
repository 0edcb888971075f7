"""Rapid Automatic Keyword Extraction (Rose, Engel, Cramer and Cowley, 2010), for Arabic."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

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

    def rank(self, words: Words, fewest: int = 1, shortest: int = 1) -> list[Phrase]:
        """Score the candidates, best first. Only those of so many uses and words are listed."""
        starts, lengths = _runs(words.term_of_token)
        fits = (lengths >= self.min_words) & (lengths <= self.max_words)
        starts, lengths = starts[fits], lengths[fits]
        runs = np.repeat(np.arange(len(starts)), lengths)
        places = np.arange(len(runs)) - np.repeat(lengths.cumsum() - lengths, lengths)
        terms = words.term_of_token[starts[runs] + places]
        is_term = terms != NEGATOR
        frequency = np.bincount(terms[is_term])
        degree = np.bincount(terms[is_term], lengths[runs][is_term])
        ratio = degree / np.maximum(frequency, 1)
        scores = {"degree": degree, "frequency": frequency, "ratio": ratio}[self.metric]

        # Counting runs by a hash spares the spelling out of the many that occur once.
        hashes = np.zeros(len(starts), np.int64)
        np.add.at(hashes, runs, (terms + 3).astype(np.int64) * 1_000_003**places)
        _, alike, times = np.unique(hashes, return_inverse=True, return_counts=True)
        listed = (times[alike] >= fewest) & (lengths >= shortest)
        spellings: dict[tuple[int, ...], Counter[str]] = defaultdict(Counter)
        for start, end in zip(
            starts[listed].tolist(), (starts + lengths)[listed].tolist(), strict=True
        ):
            text = " ".join(map(words.spellings.__getitem__, words.tokens[start:end].tolist()))
            spellings[tuple(words.term_of_token[start:end].tolist())][text] += 1
        phrases = [
            Phrase(
                max(uses, key=lambda text: (uses[text], -len(text))),
                float(sum(scores[term] for term in set(run) - {NEGATOR})),
                uses.total(),
                run,
            )
            for run, uses in spellings.items()
        ]
        return sorted(phrases, key=lambda phrase: (-phrase.score, -phrase.uses))


def topic_phrases(ranked: list[Phrase], keywords: set[int]) -> list[str]:
    """The best phrases that hold a keyword: of average length, a word shorter and a word longer."""
    kept = [p for p in ranked if len(p.terms) >= 2 and not keywords.isdisjoint(p.terms)]
    if not kept:
        return []
    average = round(fmean(len(phrase.terms) for phrase in kept))
    best = {len(phrase.terms): phrase.text for phrase in reversed(kept)}
    return [best[length] for length in (average, average - 1, average + 1) if length in best]


def _runs(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The start and length of each run of words between breaks, less any negators at its end."""
    positions = np.arange(len(terms))
    last_term = np.maximum.accumulate(np.where(terms >= 0, positions, -1))
    breaks = np.flatnonzero(terms == BREAK)  # Every text ends with one.
    starts = np.append(0, breaks + 1)[:-1]
    return starts, last_term[breaks] + 1 - starts
