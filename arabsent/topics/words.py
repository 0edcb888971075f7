"""The words of some texts, each both as its writer spelled it and as a term to count."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Self

import numpy as np
from scipy import sparse

from arabsent.text.normalizing import normalize
from arabsent.text.particles import bare_forms
from arabsent.text.stop_words import negators

# What a spelling is when it is not a term. A negator stays inside a phrase, which would
# otherwise say the opposite of what was written, but it names no subject.
BREAK, NEGATOR = -1, -2

_MARKS = "\u0300-\u036f\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed\u200b-\u200d"
_DIRECTION_MARKS = dict.fromkeys([0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F), 0xFEFF,
                                  *range(0x2066, 0x206A)])  # fmt: skip
_ARABIC = "\u0621-\u064a\u066e-\u06d3\u0750-\u077f\ufb50-\ufd3d\ufe70-\ufefc"
# An Arabic word, a word of another script or a number, or any other character but an underscore.
_PIECE = re.compile(
    rf"[{_ARABIC}][{_ARABIC}{_MARKS}]*|(?:[^\W_{_ARABIC}][{_MARKS}]*)+|[^\w{_MARKS}]"
)
_END_OF_TEXT = ""
_STOP = "."
# These stay in phrases and names, such as حزب الله, but are never keywords by themselves.
INVOCATIONS = frozenset({"الله", "لله", "بالله", "اللهم"})

_FORMULAS = re.compile(
    r"\b(?:"
    r"(?:(?:ال)?سلام عليكم|و?عليكم السلام)(?: ?و ?رحم[ةه] الله(?: تعال[ىي])?(?: ?و ?بركات[هة])?)?"
    r"|(?:صباح|مساء?)[ _](?:الخير|النور)"
    r"|(?:[اإ]ن|ما) ?شاء? ?الله"
    r"|لو سمحت(?:وا?|م|ي)?"
    r")\b"
)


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
        """Cut texts into words. Each distinct string between spaces is looked at only once."""
        ids: dict[str, int] = defaultdict(count().__next__)
        end_of_text = ids[_END_OF_TEXT]
        distinct = list(dict.fromkeys(_chunks(texts)))
        pieces = {
            chunk: [ids[piece] for piece in found]
            for chunk, found in zip(distinct, _pieces(distinct), strict=True)
        }
        pieces[_END_OF_TEXT] = [end_of_text]
        tokens = np.fromiter(chain.from_iterable(map(pieces.__getitem__, _chunks(texts))), np.int32)
        is_end = tokens == end_of_text
        terms, term_of_spelling = _assign_terms(normalize(list(ids)), stop_words)
        return cls(list(ids), tokens, is_end.cumsum() - is_end, len(texts), terms, term_of_spelling)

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


def _chunks(texts: list[str]) -> Iterator[str]:
    return chain.from_iterable(
        [*text.replace("\n", f" {_STOP} ").split(), _END_OF_TEXT] for text in texts
    )


def _pieces(chunks: list[str]) -> Iterator[list[str]]:
    """Part words from the punctuation, emoji and markup that touch them."""
    mixed = {
        chunk: _PIECE.findall(chunk.translate(_DIRECTION_MARKS))
        for chunk in chunks
        if not chunk.isalpha()
    }
    distinct = list(dict.fromkeys(chain.from_iterable(mixed.values())))
    forms = dict(zip(distinct, normalize(distinct), strict=True))
    # The parts of a link, a mention or a tag look like words, but the normaliser drops them.
    survivors = dict(zip(mixed, normalize(list(mixed)), strict=True))
    for chunk in chunks:
        if chunk not in mixed:
            yield [chunk]
            continue
        kept = set(survivors[chunk].split())
        pieces = [piece if forms[piece] in kept else _STOP for piece in mixed[chunk]]
        yield [*pieces, _STOP] if "#" in chunk else pieces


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
    """Put a full stop in the place of each. The texts may be raw or normalised."""
    return [_FORMULAS.sub(".", text) for text in texts]
