"""Finding the terms of a lexicon in texts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple, Self

from arabsent.lexicon.entries import ASPECTS, Entry, Tables, gather
from arabsent.lexicon.sources import Sources, assemble, own_tables
from arabsent.lexicon.words import Vocabulary, Word
from arabsent.text.characters import Steps, character_tables
from arabsent.text.inputs import Texts, as_texts
from arabsent.text.normalizing import normalize
from arabsent.text.particles import strip_article
from arabsent.text.word_lists import Dialects

COMMA, FULL_STOP, QUESTION_MARK, EXCLAMATION_MARK = ",", ".", "?", "!"
_PUNCTUATION = {",;:()-|": COMMA, ".": FULL_STOP, "?": QUESTION_MARK, "!": EXCLAMATION_MARK}

# Texts are cut into tokens that keep their spelling, and each distinct token is then normalised
# and looked up once. So matches can be shown as they were written.
_KEEP_SPELLING = Steps(
    diacritics=False, tatweel=False, hamza=False, lookalikes=False, elongation=False,
    lowercase=False,
)  # fmt: skip
_BATCH_TEXTS = 10_000
_LATIN_WORD = re.compile(r"[a-z0-9']*[a-z][a-z0-9']*")
_LONGEST_WORD = 30


class Match(NamedTuple):
    """A term found in a text."""

    entry: Entry
    words: str  # As written.
    start: int  # In tokens.
    end: int
    negated: bool  # By the word itself, as معجبنيش is.
    joined: bool  # To what precedes it, by an attached و.


@dataclass(slots=True)
class _Phrases:
    """A tree of phrases, with a branch for each next word."""

    entry: Entry | None = None
    after: dict[str, "_Phrases"] = field(default_factory=dict)


class Lexicon:
    """The word lists, ready to be found in texts.

    Parameters
    ----------
    extra : path, dict or list, default=None
        Tables of your own to add: files, `{term: score}` dicts, or lists of rows. A table's
        columns show what it lists. Its rows override the shipped ones.
    replace : path, dict or list, default=None
        Tables of your own to use instead of the shipped tables of the same kind.
    dialects : str or list of str, default=None
        Use only the shipped terms common to all Arabic and those of these varieties.

    Examples
    --------
    >>> [match.entry.term for match in Lexicon().find(["والخدمه ممتاااازة"])[0]]
    ['خدمة', 'ممتاز']
    """

    def __init__(
        self, extra: Sources = None, replace: Sources = None, dialects: Dialects = None
    ) -> None:
        additions, replacements = own_tables(extra), own_tables(replace)
        self.own = {"extra": additions or None, "replace": replacements or None}
        self._index(assemble(additions, replacements, dialects))

    @classmethod
    def from_tables(cls, tables: Tables, own: dict[str, Any]) -> Self:
        """Rebuild a lexicon from another's `tables`, of which `own` came from the user."""
        lexicon = cls.__new__(cls)
        lexicon.own = own
        lexicon._index(tables)
        return lexicon

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_tables, (self.tables, self.own)

    def find(self, texts: Texts) -> list[list[Match]]:
        """The matches of each text, in order. Where terms overlap, the longest wins."""
        return list(self.scan(texts))

    def scan(self, texts: Texts) -> Iterator[list[Match]]:
        """As `find`, a text at a time, which saves memory."""
        rows = as_texts(texts)
        for start in range(0, len(rows), _BATCH_TEXTS):
            batch = [row.replace("\n", " . ") for row in rows[start : start + _BATCH_TEXTS]]
            lines = normalize(batch, character_tables(_KEEP_SPELLING))
            token_lists = [line.split() for line in lines]
            known = self._recognise(list(dict.fromkeys(chain.from_iterable(token_lists))))
            for tokens in token_lists:
                yield self._matches(tokens, list(map(known.get, tokens)))

    def _index(self, tables: Tables) -> None:
        self.tables = tables
        self._vocabulary, self._phrases = Vocabulary(), _Phrases()
        entries = gather(tables)
        named = (name for e in entries.values() for name in (e.aspect, e.implied_aspect) if name)
        self.aspects = tuple(dict.fromkeys(chain(ASPECTS, named)))

        for marks, role in _PUNCTUATION.items():
            for mark in marks:
                self._vocabulary.add(mark, "fixed", Entry(mark, role=role))
        for key, entry in entries.items():
            self._add(key, entry, entries)
        # Last, so that a term in its own right beats another term's Arabizi spelling.
        arabizi = [(spelling, key) for key in entries for spelling in entries[key].arabizi]
        spellings = normalize([spelling for spelling, _ in arabizi])
        for spelling, (_, key) in zip(spellings, arabizi, strict=True):
            if " " in spelling:
                self._add(spelling, entries[key], entries)
            elif spelling:
                self._vocabulary.add(spelling, "fixed", entries[key], lemma=key)

    def _add(self, key: str, entry: Entry, entries: dict[str, Entry]) -> None:
        if " " not in key:
            for form in sorted(entry.forms):
                self._vocabulary.add(key, form, entry)
                if form == "noun" and entry.has_meaning:  # Users list الخدمة as readily as خدمة.
                    self._vocabulary.add(strip_article(key), form, entry)
            return
        phrases = self._phrases
        for word in key.split():
            for form in _forms_in_phrase(word, entries.get(word)):
                self._vocabulary.add(word, form, None)
            phrases = phrases.after.get(word) or phrases.after.setdefault(word, _Phrases())
        phrases.entry = phrases.entry or entry

    def _recognise(self, tokens: list[str]) -> dict[str, Word | None]:
        forms = dict(zip(tokens, normalize(tokens), strict=True))
        recognise = self._vocabulary.recognise
        return {token: recognise(form) for token, form in forms.items()}

    def _matches(self, tokens: list[str], words: list[Word | None]) -> list[Match]:
        matches = []
        end = 0
        openings = self._phrases.after
        for start, word in enumerate(words):
            if word is None or start < end:
                continue
            entry, end = word.entry, start + 1
            for lemma in word.lemmas:
                if lemma in openings:
                    phrase_end, phrase = _longest(openings[lemma], words, start + 1)
                    if phrase and phrase_end > end:
                        entry, end = phrase, phrase_end
            if entry and entry.has_meaning:
                written = " ".join(tokens[start:end])
                matches.append(Match(entry, written, start, end, word.negated, word.joined))
        return matches


def _forms_in_phrase(word: str, entry: Entry | None) -> tuple[str, ...]:
    """The words of a phrase vouch for each other, so all but function words inflect freely."""
    if len(word) <= 2 or word.startswith("ال") or (entry and entry.forms == {"fixed"}):
        return ("fixed",)
    return ("verb", "noun") if word.startswith("ي") and len(word) > 3 else ("noun", "adjective")


def _longest(phrases: _Phrases, words: list[Word | None], at: int) -> tuple[int, Entry | None]:
    """The end and the entry of the longest phrase that goes on from a position."""
    best = (at, phrases.entry)
    word = words[at] if at < len(words) else None
    if word is not None:
        for lemma in word.lemmas:
            if lemma in phrases.after:
                found = _longest(phrases.after[lemma], words, at + 1)
                if found[1] and (found[0] > best[0] or best[1] is None):
                    best = found
    return best
