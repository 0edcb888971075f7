"""The words of some texts, each both as its writer spelled it and as a term to count."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, count
from typing import Any, Self

import numpy as np
from scipy import sparse

from arabsent.lexicon.matching import shipped_lexicon
from arabsent.lexicon.records import NOUN
from arabsent.lexicon.synonyms import FILLER, VAGUE, synonyms
from arabsent.text.particles import bare_forms, strip_article
from arabsent.text.privacy import has_long_number
from arabsent.text.stop_words import negators
from arabsent.text.written import AS_WRITTEN, END_OF_TEXT, LONGEST_WORD, PLACEHOLDER, WrittenTokens
from arabsent.word_lists import pattern_of

# What a spelling is when it is not a term. A negator stays inside a phrase, which would
# otherwise say the opposite of what was written, but it names no subject.
BREAK, NEGATOR = -1, -2

# Links and mentions stay as tokens, so that they end a phrase. So do a hashtag and an HTML tag.
_STEPS = replace(AS_WRITTEN, links=False, mentions=False, emails=False)
_SET_APART = re.compile(r"(?<![!-~])#[^\s#]*|(?=<)")
_FORMULAS = re.compile(rf"\b{pattern_of('formula')}\b")
_BLESSINGS = re.compile(rf"\bو?(?:{pattern_of('formula')}|{pattern_of('blessing')})\b")
_INVOCATION = re.compile(pattern_of("invocation"))


@dataclass(frozen=True)
class Words:
    """Texts as one sequence of spellings, with a break at the end of each text."""

    spellings: list[str]
    tokens: np.ndarray  # Indices into `spellings`.
    rows: np.ndarray  # The text that each token is in.
    n_texts: int
    terms: np.ndarray  # Normalised words, without attached particles.
    term_of_spelling: np.ndarray  # An index into `terms`, or BREAK, or NEGATOR.
    facts: dict[str, np.ndarray] = field(default_factory=dict)  # Of the terms; `take` shares them.

    @classmethod
    def read(cls, texts: list[str], stop_words: frozenset[str]) -> Self:
        """Cut texts into words, as the normaliser does."""
        marked = [_SET_APART.sub(r" . \g<0> . ", text) for text in texts]
        written = WrittenTokens.read(marked, _STEPS)
        tokens, spellings = written.sequence, written.words.strings()
        is_end = tokens == END_OF_TEXT
        forms = [
            "" if len(form) > LONGEST_WORD or PLACEHOLDER.fullmatch(spelling) else form
            for spelling, form in zip(spellings, written.normalised.strings(), strict=True)
        ]
        terms, term_of_spelling = _assign_terms(forms, stop_words)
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

    @property
    def arabic_terms(self) -> np.ndarray:
        """Whether each term is in Arabic script."""
        return self._fact("arabic", lambda terms: ["\u0621" <= t[0] <= "\u06ff" for t in terms])

    @property
    def stands_alone(self) -> np.ndarray:
        """An invocation stays in phrases and names, such as حزب الله, but is no word to show."""
        return self._fact("alone", lambda terms: [not _INVOCATION.fullmatch(t) for t in terms])

    @property
    def is_feeling(self) -> np.ndarray:
        """Whether each term only praises or blames."""
        return self._fact("feeling", are_feelings)

    @property
    def names_a_subject(self) -> np.ndarray:
        """Whether each term may be a keyword."""
        return self.stands_alone & ~self.is_feeling

    def _fact(self, name: str, test: Callable[[list[str]], Any]) -> np.ndarray:
        if name not in self.facts:
            self.facts[name] = np.array(test(self.terms.tolist()), dtype=bool)
        return self.facts[name]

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
        if form not in unwanted and form.isalnum()
        if form.strip(form[0]) and (form.isalpha() or len(set(filter(str.isalpha, form))) > 1)
    ]


def are_feelings(words: list[str]) -> np.ndarray:
    """Whether each normalised word would suit any subject: praise, blame, or a mere filler.

    A noun such as "corruption" has a feeling too, but is something to talk about.
    """
    records = shipped_lexicon().records_of_words(words)
    judges = (records["score"] != 0) & (records["forms"] != NOUN) | (records["abuse_score"] < -1)
    empty = {word for word, row in synonyms().items() if row.kind in (FILLER, VAGUE)}
    bare = (strip_article(word) for word in words)
    is_empty = np.array([word in empty or word.removeprefix("و") in empty for word in bare], bool)
    return (judges & (records["aspect"] < 0)) | (records["factor"] > 1) | is_empty


def without_blessings(texts: list[str]) -> list[str]:
    """Texts with a full stop for each greeting and pious formula, which suit any subject."""
    return [_BLESSINGS.sub(".", text) for text in texts]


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


def without_formulas(normalised: list[str]) -> list[str]:
    """Normalised texts, with a full stop for each greeting, which suits any subject."""
    import pyarrow.compute

    # Arrow finds the few texts that may hold one many times faster than `re` does.
    may_hold = pyarrow.compute.match_substring_regex(
        pyarrow.array(normalised, pyarrow.large_string()), pattern_of("formula")
    )
    pairs = zip(normalised, may_hold.to_numpy(zero_copy_only=False).tolist(), strict=True)
    return [_FORMULAS.sub(".", text) if holds else text for text, holds in pairs]
