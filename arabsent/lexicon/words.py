"""Recognising one normalised word, through its particles, endings and spelling."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from arabsent.lexicon import inflection
from arabsent.lexicon.entries import Entry
from arabsent.lexicon.inflection import NEGATED_BY_SH, NEGATING_PREFIXES, PREFIXES, SUFFIXES

_KEY_LETTERS = 3
_DOUBLED = re.compile(r"([اوي])(?=\1)|([^\W\d])(?=\2$)")
# Every beginning of a prefix, so that the search for prefixes can stop early.
_OPENINGS = {prefix[:n]: 0 for prefix in PREFIXES for n in range(len(prefix))} | PREFIXES


class Word(NamedTuple):
    """What a word of a text may be."""

    entry: Entry | None  # Its likeliest reading as a term of one word.
    lemmas: tuple[str, ...]  # Every listed word that it may be a form of, for finding phrases.
    negated: bool = False  # By itself, as معجبنيش is.
    joined: bool = False  # To what precedes it, by و.


class _Stem(NamedTuple):
    letters: str
    ways: int
    lemma: str
    entry: Entry | None
    doubt: float


class Vocabulary:
    """Listed words, indexed so that their inflected forms are found in a few look-ups."""

    def __init__(self) -> None:
        self._exact: dict[str, _Stem] = {}
        self._by_opening: dict[str, list[_Stem]] = defaultdict(list)
        self._added: set[tuple[str, str, bool]] = set()

    def add(self, word: str, form: str, entry: Entry | None, lemma: str = "") -> None:
        """List a word. With no entry, it serves only as part of phrases."""
        if (word, form, entry is None) in self._added:
            return
        self._added.add((word, form, entry is None))
        lemma = lemma or word
        # Between two readings that take off as many letters, the one that says something wins.
        doubt = 0 if entry and entry.has_meaning else 0.25
        if word not in self._exact or self._exact[word].entry is None:
            self._exact[word] = _Stem(word, 0, lemma, entry, doubt)
        for spelling in (word, *inflection.respellings(word)):
            for letters, ways in inflection.stems(spelling, form):
                stem = _Stem(letters, ways, lemma, entry, doubt + (spelling != word) / 2)
                self._by_opening[letters[:_KEY_LETTERS]].append(stem)

    def recognise(self, word: str) -> Word | None:
        """The readings of a word, if it has any."""
        found = self._recognise(word)
        if found is None and word:
            # A doubled letter is too short a run for the normaliser; an emoji may have a skin tone.
            plainer = _DOUBLED.sub("", word) if word[0].isalnum() else word[0]
            if plainer != word:
                return self._recognise(plainer)
        return found

    def _recognise(self, word: str) -> Word | None:
        exact = self._exact.get(word)
        lemmas = [exact.lemma] if exact else []
        best, least = (exact.entry if exact else None, "", 0), (0, 0.0)
        if best[0] is None:
            least = (2, 0.0)
        for prefix, stem, ways in self._splits(word):
            lemmas.append(stem.lemma)
            cost = (stem.entry is None, len(word) - len(stem.letters) + stem.doubt)
            if cost < least:
                best, least = (stem.entry, prefix, ways), cost
        if not lemmas:
            return None
        entry, prefix, ways = best
        negated = bool(ways & (NEGATED_BY_SH | NEGATING_PREFIXES.get(prefix, 0)))
        return Word(entry, tuple(dict.fromkeys(lemmas)), negated, prefix.startswith(("و", "w")))

    def _splits(self, word: str) -> Iterator[tuple[str, _Stem, int]]:
        """Each way to read a word as a prefix, a stem and a suffix that fit together."""
        stems_at = self._by_opening.get
        for cut in range(len(word) - 1):
            allowed = _OPENINGS.get(word[:cut])
            if allowed is None:
                return
            short, usual = word[cut : cut + _KEY_LETTERS - 1], word[cut : cut + _KEY_LETTERS]
            for opening in (usual,) if usual == short else (usual, short):
                for stem in stems_at(opening, ()):
                    if stem.ways & allowed and word.startswith(stem.letters, cut):
                        suffix = word[cut + len(stem.letters) :]
                        if ways := stem.ways & allowed & SUFFIXES.get(suffix, 0):
                            yield word[:cut], stem, ways
