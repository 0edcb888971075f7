"""Vectors of what texts are about, whatever dialect they are in."""

from itertools import compress
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted

from arabsent.archive.checks import checked_array
from arabsent.features.vectors import SubwordVectors, shipped_vectors
from arabsent.inputs import Texts, as_texts
from arabsent.text.base import TextEstimator
from arabsent.text.normalizing import normalize, tokens_of
from arabsent.text.particles import bare_forms, strip_article
from arabsent.text.privacy import has_long_number
from arabsent.text.stop_words import stop_words
from arabsent.text.written import WrittenTokens
from arabsent.topics.geometry import unit
from arabsent.topics.words import are_feelings, content_words, without_formulas

_DIALECTS = ("msa", "levantine", "gulf", "egyptian", "iraqi", "maghrebi")
_LOCAL_DIMENSIONS = 24
_TEXTS_A_DIMENSION = 20
_LOCAL_WEIGHT = 0.6
_LEAST_WITH_A_SUBJECT = 0.2


class SubjectVectorizer(TransformerMixin, TextEstimator):
    """The default embedder of `TopicModel`. It sums two vectors for each content word.

    The first is the shipped one, less the directions that tell dialects apart. The second comes
    from which words occur together in these texts (latent semantic analysis), and so knows their
    names and events. Words that only praise, blame or bless are left out.
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Learn which words go together."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Texts, y: Any = None) -> np.ndarray:
        """Learn, and give the vectors of the same texts."""
        self.stop_words_ = stop_words()
        self.vectors_ = shipped_vectors()
        words, presence = self._read(X)
        # Topics are to form around subjects, not feelings, unless there is little else.
        is_feeling = are_feelings(words)
        if (presence @ ~is_feeling > 0).mean() > _LEAST_WITH_A_SUBJECT:
            self.stop_words_ |= set(compress(words, is_feeling))
            words, presence = list(compress(words, ~is_feeling)), presence[:, ~is_feeling]
        uses = presence.sum(axis=0)
        word_vectors = self.vectors_.embed_words(words)
        self.mean_ = uses @ word_vectors / max(uses.sum(), 1)
        self.dialect_directions_ = _dialect_directions(self.vectors_)
        self._fit_local(words, presence)
        return self._sum(words, word_vectors, presence)

    def transform(self, X: Texts) -> np.ndarray:
        """A row for each text. It is all zeros for a text with no content word."""
        check_is_fitted(self)
        words, presence = self._read(X)
        return self._sum(words, self.vectors_.embed_words(words), presence)

    def _sum(
        self, words: list[str], word_vectors: np.ndarray, presence: sparse.csr_array
    ) -> np.ndarray:
        shipped = presence @ (word_vectors - self.mean_)
        shipped -= shipped @ self.dialect_directions_.T @ self.dialect_directions_
        rows = [
            self.rows_.get(word if word in self.rows_ else strip_article(word), -1)
            for word in words
        ]
        local = presence @ self.local_vectors_[rows]
        has_words = np.diff(presence.indptr)[:, None] > 0
        # The small constant keeps a text that is exactly average apart from an empty one.
        return np.hstack([unit(shipped), _LOCAL_WEIGHT * unit(local), has_words * np.float32(1e-3)])

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        return {
            "random_state": int(self.random_state),
            "stop_words": sorted(self.stop_words_),
            "vectors": self.vectors_.export_state(),
            "mean": self.mean_,
            "dialect_directions": self.dialect_directions_,
            "words": list(self.rows_),
            "rows": np.fromiter(self.rows_.values(), np.int32),
            "local_vectors": self.local_vectors_,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore a saved vectorizer."""
        self = cls(state["random_state"])
        self.stop_words_ = frozenset(as_texts(state["stop_words"]))
        self.vectors_ = SubwordVectors.from_state(state["vectors"])
        width = self.vectors_.embed_words([]).shape[1]
        self.mean_ = checked_array(state["mean"], np.float32, (width,))
        self.dialect_directions_ = checked_array(
            state["dialect_directions"], np.float32, (None, width)
        )
        self.local_vectors_ = checked_array(state["local_vectors"], np.float32, (None, None))
        rows = checked_array(state["rows"], np.int32, (len(state["words"]),))
        if rows.min(initial=0) < 0 or rows.max(initial=0) >= len(self.local_vectors_):
            raise ValueError("a word has no vector")
        self.rows_ = dict(zip(as_texts(state["words"]), rows.tolist(), strict=True))
        return self

    def _read(self, X: Texts) -> tuple[list[str], sparse.csr_array]:
        """The distinct content words, and which texts use each."""
        normalised = normalize(X, self.vectors_.characters)
        written = WrittenTokens.of_cells(tokens_of(without_formulas(normalised)).cells)
        ids = {word: number for number, word in enumerate(written.words.strings())}
        starts = np.append(0, written.text_ends + 1)
        presence = sparse.csr_array(
            (np.ones(len(written.sequence), np.float32), written.sequence, starts),
            shape=(len(normalised), len(ids)),
        )
        words = content_words(ids, self.stop_words_)
        presence = presence[:, [ids[word] for word in words]]
        presence.sum_duplicates()
        presence.data[:] = 1
        return words, presence

    def _fit_local(self, words: list[str], presence: sparse.csr_array) -> None:
        bare = bare_forms(words)
        terms, term_of_word = np.unique(np.array(list(bare.values()), object), return_inverse=True)
        by_term = sparse.csr_array(
            (presence.data, term_of_word[presence.indices], presence.indptr),
            shape=(presence.shape[0], len(terms)),
        )
        uses = by_term.sum(axis=0)
        recurring = np.flatnonzero((uses > 1) & ~np.fromiter(map(has_long_number, terms), bool))
        rarity = np.log1p(by_term.shape[0] / uses[recurring]).astype(np.float32)
        width = min(_LOCAL_DIMENSIONS, by_term.shape[0] // _TEXTS_A_DIMENSION, len(recurring))
        self.local_vectors_ = np.zeros((len(recurring) + 1, width), np.float32)  # Last: unknown.
        if width:
            weighted = unit(sparse.csr_array(by_term[:, recurring] * rarity))
            axes = randomized_svd(weighted, width, n_iter=3, random_state=self.random_state)[2]
            self.local_vectors_[:-1] = axes.T * rarity[:, None]
        self.rows_ = {term: row for row, term in enumerate(terms[recurring])}
        self.rows_ |= {
            word: self.rows_[term]
            for word, term in bare.items()
            if term in self.rows_ and term != strip_article(word)
        }


def _dialect_directions(vectors: SubwordVectors) -> np.ndarray:
    """Function words have no subject, so their means by dialect differ in dialect alone."""
    shared = stop_words([])
    means = np.array(
        [
            unit(vectors.embed_words(sorted(w for w in own if not w.isascii()))).mean(axis=0)
            for own in (stop_words(dialect) - shared for dialect in _DIALECTS)
        ]
    )
    return np.linalg.svd(means - means.mean(axis=0), full_matrices=False)[2][: len(means) - 1]
