"""Finding the terms of a lexicon in texts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice, starmap
from typing import Any, Self, TypeVar

import numpy as np

from arabsent.compiled import garbage_left_alone, in_threads
from arabsent.inputs import Texts, measured_texts
from arabsent.lexicon.entries import ASPECTS, MARKS, OVERALL, Entry, WordLists, gather
from arabsent.lexicon.grammar import weigh
from arabsent.lexicon.indexing import build_indexes
from arabsent.lexicon.kernels import (
    ENTRY,
    EXACT_LEMMA,
    JOINED,
    LEMMAS,
    NEGATED,
    NONE,
    find_terms,
    recognise_words,
)
from arabsent.lexicon.records import records_of
from arabsent.lexicon.senses import SENSES, Senses, cue_words
from arabsent.lexicon.sources import OwnTables, assemble, own_tables, table_of
from arabsent.text.arabizi.converting import convert_alone
from arabsent.text.arabizi.tables import Tables
from arabsent.text.normalizing import (
    FEATURISER_VERSION,
    Tokens,
    normalize,
    tables_for,
    tokenize,
    tokens_of,
)
from arabsent.text.written import WrittenTokens, batches_of, begin_with, first_letters, take_words
from arabsent.word_lists import Dialects, particles

Result = TypeVar("Result")


@dataclass(slots=True)
class TermMatch:
    """A term found in a text."""

    entry: Entry
    words: str  # As written.
    start: int  # In tokens.
    end: int
    negated: bool  # By the word itself, as معجبنيش is.
    joined: bool  # To what precedes it, by an attached و.


@dataclass(frozen=True)
class Found:
    """All that a lexicon finds in a batch of texts, as arrays."""

    rows: slice  # Where the batch lies among all the texts.
    tokens: WrittenTokens
    words: np.ndarray  # What `recognise_words` made of each of their words.
    matches: np.ndarray  # Records of `records.MATCH`, in order.
    aspects: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.tokens.text_ends)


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

    arabizi_tables: Tables | None = None  # Those of a saved estimator, in place of the shipped.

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

    def find(self, texts: Texts) -> list[list[TermMatch]]:
        """The matches of each text, in order. Where terms overlap, the longest wins."""
        with garbage_left_alone():
            return list(self.scan(texts))

    def scan(self, texts: Texts) -> Iterator[list[TermMatch]]:
        """As `find`, a text at a time, which saves memory."""
        rows, lengths = measured_texts(texts)
        for found in map(partial(self.read, rows), batches_of(lengths, 1)):
            matches = found.matches
            offsets = found.tokens.text_starts[matches["text"]]
            fields = zip(
                map(self.entries.__getitem__, matches["entry"].tolist()),
                found.tokens.spans(matches["start"], matches["end"]),
                (matches["start"] - offsets).tolist(),
                (matches["end"] - offsets).tolist(),
                matches["negated"].tolist(),
                matches["joined"].tolist(),
                strict=True,
            )
            objects = starmap(TermMatch, fields)
            for size in np.bincount(matches["text"], minlength=len(found)).tolist():
                yield list(islice(objects, size))

    def map(
        self, work: Callable[[Found], Result], texts: Texts, n_jobs: int | None = None
    ) -> Iterator[Result]:
        """Read a batch at a time on every core, and give each to `work`. There is at least one."""
        rows, lengths = measured_texts(texts)
        batches = batches_of(lengths, n_jobs)
        return in_threads(lambda batch: work(self.read(rows, batch)), batches, n_jobs)

    def read(self, texts: list[str], rows: slice = slice(None)) -> Found:
        """Find the terms of some texts, and weigh them by the grammar rules."""
        tokens = WrittenTokens.read(texts[rows], featuriser=self.featuriser)
        words = self._recognise(tokens.normalised)
        terms = find_terms(tokens.sequence, words, self._phrases)
        entries, starts, ends = terms[self._has_meaning[terms[:, 0]]].T

        matches, openings = self._records.take(entries), tokens.sequence[starts]
        matches["start"], matches["end"] = starts, ends
        matches["text"] = np.searchsorted(tokens.text_ends, starts)
        matches["negated"] = words[openings, NEGATED] > 0
        matches["joined"] = words[openings, JOINED] > 0
        matches["is_definite"] = begin_with(tokens.words, particles("definite"))[openings]
        self._senses.choose(matches, tokens.sequence, words, self._records)
        weigh(matches, tokens.cells, tokens.starts, tokens.ends)
        return Found(rows, tokens, words, matches, self.aspects)

    def records_of_words(self, words: list[str]) -> np.ndarray:
        """The record of the entry that each normalised word is a form of, or a blank one."""
        entries = recognise_words(tokens_of(words).cells, self._words, True)[:, ENTRY]
        return np.append(self._records, records_of([Entry(" ")], ())).take(entries)

    def _index(self, tables: WordLists, featuriser: int) -> None:
        self.tables, self.featuriser = tables, featuriser
        characters = tables_for(featuriser)
        entries = gather(tables, characters)
        for role, marks in MARKS.items():
            entries |= {mark: Entry(mark, role=role, forms={"fixed"}) for mark in marks}
        self.entries = list(entries.values())
        self.aspects = self._aspects()
        self._has_meaning = np.array([entry.has_meaning for entry in self.entries])
        self._records = records_of(self.entries, self.aspects)

        own = {
            key
            for rows in self._own_aspects("extra", "replace")
            for key in normalize([row["term"] for row in rows], characters)
        }
        self._records["is_own"] = [key in own for key in entries]
        senses = [] if self._own_aspects("replace") else tables.get(SENSES, ())
        self._words, self._phrases, lemmas = build_indexes(entries, characters, cue_words(senses))
        numbers = {key: number for number, key in enumerate(entries) if key not in own}
        self._senses = Senses.of(senses, numbers, lemmas, self.aspects)

    @property
    def has_own_aspects(self) -> bool:
        """Whether the user listed aspects of their own."""
        return bool(self._own_aspects("extra", "replace"))

    def _own_aspects(self, *ways: str) -> list[Any]:
        given = chain.from_iterable(self.own.get(way) or () for way in ways)
        return [rows for rows in given if table_of(rows[0]) == "aspects"]

    def _aspects(self) -> tuple[str, ...]:
        """Where the user's aspects replace the ten, no shipped word implies one of those."""
        named = [name for e in self.entries for name in (e.aspect, e.implied_aspect) if name]
        if not self._own_aspects("replace"):
            return tuple(dict.fromkeys(chain(ASPECTS, named)))
        listed = {entry.aspect for entry in self.entries}
        kept = (name for name in named if name in listed or name not in ASPECTS)
        return tuple(dict.fromkeys([*kept, OVERALL]))

    def _recognise(self, spellings: Tokens) -> np.ndarray:
        """A row for each normalised word. An unlisted one in Latin letters may be Arabizi."""
        words = recognise_words(spellings.cells, self._words, True)
        letters = first_letters(spellings, 3)
        is_letter = (letters >= ord("a")) & (letters <= ord("z"))
        is_digit, goes_on = (
            (letters[0] >= ord("0")) & (letters[0] <= ord("9")),
            letters != ord("\n"),
        )
        is_latin = (is_letter[0] & goes_on[1]) | (is_digit & is_letter[1] & goes_on[2])
        latin = np.flatnonzero(is_latin & (words[:, ENTRY] == NONE))
        if len(latin):
            in_phrases = words[latin, EXACT_LEMMA]
            arabic = convert_alone(self.arabizi_tables, take_words(spellings, latin))
            cells = tokenize(arabic, tables_for(self.featuriser)).cells
            words[latin] = recognise_words(cells, self._words, False)
            # It may still be part of a phrase listed in Arabizi.
            words[latin, LEMMAS + (words[latin, LEMMAS:-1] != NONE).sum(axis=1)] = in_phrases
        return words


@lru_cache(maxsize=4)
def shipped_lexicon(dialects: frozenset[str] | None = None) -> Lexicon:
    """The shipped word lists, indexed once."""
    return Lexicon(dialects=dialects)
