"""The words of some texts, each both as its writer spelled it and as a term to count."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count
from typing import Self

import numpy as np
from scipy import sparse

from arabsent.text.particles import bare_forms
from arabsent.text.privacy import has_long_number
from arabsent.text.stop_words import negators
from arabsent.text.written import AS_WRITTEN, END_OF_TEXT, WrittenTokens
from arabsent.word_lists import pattern_of

# What a spelling is when it is not a term. A negator stays inside a phrase, which would
# otherwise say the opposite of what was written, but it names no subject.
BREAK, NEGATOR = -1, -2

# Links and mentions stay as tokens, so that they end a phrase. So do a hashtag and an HTML tag.
_STEPS = replace(AS_WRITTEN, links=False, mentions=False, emails=False)
_SET_APART = re.compile(r"(?<![!-~])#[^\s#]*|(?=<)")
_FORMULAS = re.compile(rf"\b{pattern_of('formula')}\b")


@dataclass(frozen=True)
class Words:
    """Texts as one sequence of spellings, with a break at the end of each text."""

    spellings: list[str]
    tokens: np.ndarray  # Indices into `spellings`.
    rows: np.ndarray  # The text that each token is in.
    n_texts: int
    terms: np.ndarray  # Normalised words, without attached particles.
    term_of_spelling: np.ndarray  # An index into `terms`, or BREAK, or NEGATOR.

    @classmethod
    def read(cls, texts: list[str], stop_words: frozenset[str]) -> Self:
        """Cut texts into words, as the normaliser does."""
        marked = [_SET_APART.sub(r" . \g<0> . ", text) for text in texts]
        written = WrittenTokens.read(marked, _STEPS)
        tokens, spellings = written.sequence, written.words.strings()
        is_end = tokens == END_OF_TEXT
        terms, term_of_spelling = _assign_terms(written.normalised.strings(), stop_words)
        return cls(spellings, tokens, is_end.cumsum() - is_end, len(texts), terms, term_of_spelling)

    def take(self, chosen: np.ndarray) -> Self:
        """Keep the texts that a mask marks. The terms keep their numbers."""
        kept = chosen[self.rows]
        rows = (chosen.cumsum() - 1)[self.rows[kept]]
        return replace(self, tokens=self.tokens[kept], rows=rows, n_texts=int(chosen.sum()))

    @cached_property
    def term_of_token(self) -> np.ndarray:
        """An index into `terms`, or BREAK, or NEGATOR."""
        return self.term_of_spelling[self.tokens]

    @cached_property
    def presence(self) -> sparse.csr_array:
        """Texts by terms: 1 where the text uses the term, however often."""
        is_term = self.term_of_token >= 0
        matrix = sparse.csr_array(
            (np.ones(is_term.sum(), np.float32), (self.rows[is_term], self.term_of_token[is_term])),
            shape=(self.n_texts, len(self.terms)),
        )
        matrix.data[:] = 1
        return matrix

    @property
    def n_terms(self) -> np.ndarray:
        """How many distinct terms each text has."""
        return np.diff(self.presence.indptr)

    @cached_property
    def arabic_terms(self) -> np.ndarray:
        """Whether each term is in Arabic script."""
        return np.array(["\u0621" <= term[0] <= "\u06ff" for term in self.terms], dtype=bool)

    def private_spellings(self) -> set[str]:
        """Those of the terms that only one text uses, or that hold a long number."""
        is_lone = np.r_[self.presence.sum(axis=0) < 2, False, False][self.term_of_spelling]
        lone = compress(self.spellings, is_lone)
        return {*lone, *filter(has_long_number, self.spellings)}

    def spell(self, terms: Iterable[int]) -> list[str]:
        """The commonest spelling of each term, or the shortest of several."""
        uses = np.bincount(self.tokens, minlength=len(self.spellings))

        def commonest(term: int) -> str:
            candidates = np.flatnonzero(self.term_of_spelling == term)
            return self.spellings[max(candidates, key=lambda s: (uses[s], -len(self.spellings[s])))]

        return [commonest(term) for term in terms]


def content_words(forms: Iterable[str], stop_words: frozenset[str]) -> list[str]:
    """The normalised tokens that may name a subject: no number, emoji, laughter or stop word."""
    unwanted = stop_words | negators()
    return [
        form
        for form in forms
        if form not in unwanted and form.isalnum() and len(set(filter(str.isalpha, form))) > 1
    ]


def _assign_terms(forms: list[str], stop_words: frozenset[str]) -> tuple[np.ndarray, np.ndarray]:
    """The terms, and the term of each normalised spelling."""
    negating = negators() - stop_words
    bare = bare_forms(content_words(forms, stop_words))
    ids: dict[str, int] = defaultdict(count().__next__)
    terms = [
        ids[bare[form]] if form in bare else NEGATOR if form in negating else BREAK
        for form in forms
    ]
    return np.array(list(ids), dtype=object), np.array(terms, dtype=np.int32)


def without_formulas(texts: list[str]) -> list[str]:
    """Raw or normalised texts, with a full stop for each greeting, which suits any subject."""
    return [_FORMULAS.sub(".", text) for text in texts]
