"""Finding the terms of a lexicon in texts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, starmap
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from arabsent.inputs import Texts, as_texts
from arabsent.lexicon.entries import ASPECTS, Entry, WordLists, gather
from arabsent.lexicon.indexing import build_indexes
from arabsent.lexicon.kernels import (
    ENTRY,
    EXACT_LEMMA,
    JOINED,
    LEMMAS,
    NEGATED,
    NONE,
    WORD_COLUMNS,
    find_terms,
    recognise_words,
)
from arabsent.lexicon.sources import OwnTables, assemble, own_tables
from arabsent.text.normalizing import (
    END_OF_TEXT,
    FEATURISER_VERSION,
    normalize,
    tables_for,
    written_tokens,
)
from arabsent.word_lists import Dialects

if TYPE_CHECKING:
    from arabsent.text.arabizi.transliterator import ArabiziTransliterator

COMMA, FULL_STOP, QUESTION_MARK = ",", ".", "?"
_PUNCTUATION = {",;:()-|": COMMA, ".!": FULL_STOP, "?": QUESTION_MARK}

_BATCH_TEXTS = 5_000
_LATIN_WORD = re.compile(r"\d?[a-z].")
_ORNAMENT = re.compile(r"([اوي])(?=\1)|([a-zء-ي])(?=\2\n)|[\U0001f3fb-\U0001f3ff]")


@dataclass(slots=True)
class TermMatch:
    """A term found in a text."""

    entry: Entry
    words: str  # As written.
    start: int  # In tokens.
    end: int
    negated: bool  # By the word itself, as معجبنيش is.
    joined: bool  # To what precedes it, by an attached و.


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
        self, extra: OwnTables = None, replace: OwnTables = None, dialects: Dialects = None
    ) -> None:
        additions, replacements = own_tables(extra), own_tables(replace)
        self.own = {"extra": additions or None, "replace": replacements or None}
        self._index(assemble(additions, replacements, dialects), FEATURISER_VERSION)

    @classmethod
    def from_tables(
        cls, tables: WordLists, own: dict[str, Any], featuriser: int = FEATURISER_VERSION
    ) -> Self:
        """Rebuild a lexicon from another's `tables`, of which `own` came from the user."""
        lexicon = cls.__new__(cls)
        lexicon.own = own
        lexicon._index(tables, featuriser)
        return lexicon

    @cached_property
    def transliterator(self) -> "ArabiziTransliterator":
        """It reads the Arabizi that the tables do not list, and loads when there is some."""
        from arabsent.text.arabizi.transliterator import ArabiziTransliterator

        return ArabiziTransliterator()

    def find(self, texts: Texts) -> list[list[TermMatch]]:
        """The matches of each text, in order. Where terms overlap, the longest wins."""
        return list(self.scan(texts))

    def scan(self, texts: Texts) -> Iterator[list[TermMatch]]:
        """As `find`, a text at a time, which saves memory."""
        rows = as_texts(texts)
        for start in range(0, len(rows), _BATCH_TEXTS):
            yield from self._scan_batch(rows[start : start + _BATCH_TEXTS])

    def _index(self, tables: WordLists, featuriser: int) -> None:
        self.tables, self.featuriser = tables, featuriser
        entries = gather(tables, tables_for(featuriser))
        for marks, role in _PUNCTUATION.items():
            entries |= {mark: Entry(mark, role=role, forms={"fixed"}) for mark in marks}
        named = (name for e in entries.values() for name in (e.aspect, e.implied_aspect) if name)
        self.aspects = tuple(dict.fromkeys(chain(ASPECTS, named)))
        self._entries = list(entries.values())
        self._has_meaning = np.array([entry.has_meaning for entry in self._entries])
        self._words, self._phrases = build_indexes(entries, tables_for(featuriser))

    def _scan_batch(self, texts: list[str]) -> Iterator[list[TermMatch]]:
        sequence, spellings, normalised = written_tokens(texts, featuriser=self.featuriser)
        words = self._recognise(normalised)

        found = find_terms(sequence, words, self._phrases)
        entries, starts, ends = found[self._has_meaning[found[:, 0]]].T
        written = list(map(spellings.__getitem__, sequence[starts].tolist()))
        for phrase in np.flatnonzero(ends - starts > 1).tolist():
            tokens = sequence[starts[phrase] : ends[phrase]].tolist()
            written[phrase] = " ".join(map(spellings.__getitem__, tokens))

        text_ends = np.flatnonzero(sequence == END_OF_TEXT)
        sizes = np.diff(np.searchsorted(starts, text_ends), prepend=0)
        offsets = np.repeat(np.append(0, text_ends[:-1] + 1), sizes)
        fields = zip(
            map(self._entries.__getitem__, entries.tolist()),
            written,
            (starts - offsets).tolist(),
            (ends - offsets).tolist(),
            (words[sequence[starts], NEGATED] > 0).tolist(),
            (words[sequence[starts], JOINED] > 0).tolist(),
            strict=True,
        )
        matches = starmap(TermMatch, fields)
        return (list(islice(matches, size)) for size in sizes.tolist())

    def _recognise(self, spellings: list[str]) -> np.ndarray:
        """A row for each normalised word. One that is not listed is tried in other spellings."""
        words = self._look_up(spellings)
        unknown = np.flatnonzero(words[:, LEMMAS] == NONE).tolist()
        words[unknown] = self._look_up(_without_ornaments([spellings[row] for row in unknown]))

        no_term = np.flatnonzero(words[:, ENTRY] == NONE).tolist()
        if latin := [row for row in no_term if _LATIN_WORD.match(spellings[row])]:
            in_phrases = words[latin, EXACT_LEMMA]
            arabic = self.transliterator.transform([spellings[row] for row in latin])
            words[latin] = self._look_up(normalize(arabic, tables_for(self.featuriser)))
            words[latin, -1] = in_phrases  # It may still be part of a phrase listed in Arabizi.
        return words

    def _look_up(self, spellings: list[str]) -> np.ndarray:
        codes = np.frombuffer("\n".join([*spellings, ""]).encode("utf-32-le"), dtype="<u4")
        words = np.full((len(spellings), WORD_COLUMNS), NONE, dtype=np.int32)
        recognise_words(codes, self._words, words)
        return words


def _without_ornaments(words: list[str]) -> list[str]:
    """Drop a skin tone, or a doubled letter, which is too short a run for the normaliser."""
    return _ORNAMENT.sub("", "\n".join([*words, ""])).split("\n")[:-1]
