"""Word and character n-grams as a scikit-learn step."""

import re
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from arabsent.archive.checks import checked_array
from arabsent.compiled import thread_limit
from arabsent.errors import ArabsentError, Setting, check_choice
from arabsent.features.counting import NgramCounter, apply_tfidf, count_matrix, inverse_frequency
from arabsent.features.key_index import KeyIndex
from arabsent.features.ngram_kernel import NONE, Range, ngrams
from arabsent.inputs import Texts, as_texts
from arabsent.labels.encoding import check_labelled
from arabsent.limits import MAX_LEARNT_LETTERS
from arabsent.text.base import TextEstimator
from arabsent.text.characters import CharacterTables, character_tables, only
from arabsent.text.normalizing import (
    Tokens,
    check_featuriser,
    decode,
    map_tokens,
)
from arabsent.text.privacy import distinct_rows, has_long_number

WEIGHTINGS = ("tfidf", "count", "binary")
LONGEST_NGRAM = 10
HIDDEN = "[hidden]"

_PIECE_OF_NUMBER = re.compile(r"\[.*\d{3}")


class NgramVectorizer(TransformerMixin, TextEstimator):
    """Count word and character n-grams into one sparse matrix.

    Words, emoji and punctuation marks are tokens, and diacritics do not cut a word. Spelling is
    left as it is, so put an `ArabicNormalizer` before it.

    Parameters
    ----------
    word_ngrams : (int, int) or None, default=(1, 2)
        The shortest and longest runs of tokens.
    char_ngrams : (int, int) or None, default=(2, 5)
        The shortest and longest runs of characters inside a token, with a space at either end.
    weighting : {"tfidf", "count", "binary"}, default="tfidf"
        TF-IDF rows have length one.
    sublinear_tf : bool, default=True
        With TF-IDF, replace a count by one plus its logarithm.
    min_df : int, default=1
        Keep the n-grams that occur in at least this many texts.
    max_features : int or None, default=None
        Keep only this many, those that occur in the most texts.
    lowercase : bool, default=True
        Lower the case first.
    n_jobs : int, optional
        How many threads to use. Every core by default.

    Attributes
    ----------
    idf_ : ndarray of shape (n_features,)
        Each column's inverse document frequency. Columns run from common to rare.

    Examples
    --------
    >>> vectorizer = NgramVectorizer(char_ngrams=None, weighting="count")
    >>> vectorizer.fit_transform(["مش حلو", "حلو😍"]).shape
    (2, 5)
    """

    def __init__(
        self,
        word_ngrams: Range | None = (1, 2),
        char_ngrams: Range | None = (2, 5),
        *,
        weighting: str = "tfidf",
        sublinear_tf: bool = True,
        min_df: int = 1,
        max_features: int | None = None,
        lowercase: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.word_ngrams = word_ngrams
        self.char_ngrams = char_ngrams
        self.weighting = weighting
        self.sublinear_tf = sublinear_tf
        self.min_df = min_df
        self.max_features = max_features
        self.lowercase = lowercase
        self.n_jobs = n_jobs

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Learn the n-grams and their frequencies."""
        check_labelled(y)
        self._learn(as_texts(X))
        return self

    def fit_transform(self, X: Texts, y: Any = None) -> sparse.csr_matrix:
        """Learn the n-grams, and return the matrix of the same texts."""
        check_labelled(y)
        counts, kept = self._learn(texts := as_texts(X))
        if counts is None:
            return self.transform(texts)
        if len(kept) < counts.shape[1]:
            return self._weigh(counts[:, kept])
        counts.indices = np.argsort(kept).astype(counts.indices.dtype)[counts.indices]
        counts.has_sorted_indices = False
        return self._weigh(counts)

    def transform(self, X: Texts) -> sparse.csr_matrix:
        """One row for each text. N-grams that `fit` did not see are ignored."""
        check_is_fitted(self)
        ranges = self._ranges()

        def to_matrix(tokens: Tokens) -> sparse.csr_matrix:
            keys, bounds, _ = ngrams(tokens, *ranges)
            return self._weigh(count_matrix(self._index.find(keys), bounds, len(self._index)))

        return sparse.vstack(
            list(map_tokens(to_matrix, X, self._tables, self.n_jobs)), format="csr"
        )

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Each column's n-gram. Character n-grams are in square brackets.

        Once saved, an n-gram from one distinct text, or of a long number, is `[hidden]`.
        """
        check_is_fitted(self)
        return np.array(decode(self._names).split("\n")[:-1], dtype=object)

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        check_is_fitted(self)
        return {
            "params": self.get_params() | {"n_jobs": None},
            "featuriser": self._tables.featuriser,
            "tables": self._tables.export_state(),
            "keys": self._index.keys,
            "idf": self.idf_,
            "names": self._safe_names(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        check_featuriser(state["featuriser"])
        params = {k: tuple(v) if isinstance(v, list) else v for k, v in state["params"].items()}
        vectorizer = cls().set_params(**params)
        vectorizer._ranges()
        vectorizer._tables = CharacterTables.from_state(state["tables"])
        vectorizer._index = KeyIndex(checked_array(state["keys"], np.uint64, (None,)))
        vectorizer.idf_ = checked_array(state["idf"], np.float32, (len(vectorizer._index),))
        vectorizer._names = checked_array(state["names"], np.int32, (None,))
        vectorizer._is_shared = np.ones(len(vectorizer._index), dtype=bool)
        return vectorizer

    def _safe_names(self) -> np.ndarray:
        """Columns are found by their hashes, so leaving a name out changes no prediction."""
        names = self.get_feature_names_out().tolist()
        for column, (name, is_shared) in enumerate(zip(names, self._is_shared, strict=False)):
            # Overlapping pieces of three digits would spell the number out again.
            if not is_shared or has_long_number(name) or _PIECE_OF_NUMBER.match(name):
                names[column] = HIDDEN
        return np.frombuffer("\n".join([*names, ""]).encode("utf-32-le", "surrogatepass"), "<i4")

    def _ranges(self) -> tuple[Range, Range]:
        """Check the parameters, and give the two ranges as the kernel takes them."""
        check_choice("weighting", self.weighting, WEIGHTINGS)
        for name, least in (("min_df", self.min_df), ("max_features", self.max_features)):
            if least is not None and not (isinstance(least, Integral) and least >= 1):
                raise ArabsentError(
                    "{setting} must be a whole number from 1, not {value!r}.",
                    "bad_value",
                    setting=Setting(name),
                    value=least,
                )
        if self.word_ngrams is None and self.char_ngrams is None:
            raise ArabsentError(
                "Give {words}, {characters} or both.",
                "bad_value",
                words=Setting("word_ngrams"),
                characters=Setting("char_ngrams"),
            )
        words = _checked_range("word_ngrams", self.word_ngrams)
        return words, _checked_range("char_ngrams", self.char_ngrams)

    def _learn(self, texts: list[str]) -> tuple[sparse.csr_matrix | None, np.ndarray]:
        """Return the counts, unless a word was cut, and the columns to keep in their new order."""
        ranges = self._ranges()
        tables = character_tables(only(lowercase=bool(self.lowercase)))
        vocabulary, is_whole = NgramCounter(), True
        for whole in map_tokens(lambda tokens: tokens, texts, tables, self.n_jobs):
            tokens = whole.shortened(MAX_LEARNT_LETTERS)
            is_whole &= tokens is whole
            vocabulary.add(ngrams(tokens, *ranges, with_spans=True), tokens.cells)
        index, counts = vocabulary.index, vocabulary.counts()

        frequency = np.bincount(counts.indices, minlength=len(index))
        # Ties go by key: the order of first appearance would spell out the training texts.
        by_key = np.argsort(index.keys)
        kept = by_key[np.argsort(-frequency[by_key], kind="stable")]
        kept = kept[frequency[kept] >= self.min_df][: self.max_features]
        if not len(kept):
            raise ArabsentError(
                "No n-gram occurs in {least} or more of these texts. Lower {setting}.",
                "no_features",
                least=self.min_df,
                setting=Setting("min_df"),
            )
        self._tables, self._index = tables, KeyIndex(index.keys[kept])
        self._names = vocabulary.names(kept)
        with thread_limit(self.n_jobs):
            uses = np.bincount(counts[distinct_rows(texts)].indices, minlength=len(index))
        self._is_shared = uses[kept] > 1
        self.idf_ = inverse_frequency(frequency[kept], counts.shape[0])
        return counts if is_whole else None, kept

    def _weigh(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        if self.weighting == "tfidf":
            apply_tfidf(counts, self.idf_, bool(self.sublinear_tf))
        elif self.weighting == "binary":
            counts.data[:] = 1
        return counts


def _checked_range(name: str, lengths: Any) -> Range:
    if lengths is None:
        return NONE
    is_pair = isinstance(lengths, tuple | list) and len(lengths) == 2
    if is_pair and all(isinstance(length, Integral) for length in lengths):
        low, high = map(int, lengths)
        if 1 <= low <= high <= LONGEST_NGRAM:
            return low, high
    raise ArabsentError(
        "{setting} is a range (shortest, longest), from 1 to {limit}, not {value!r}.",
        "bad_value",
        setting=Setting(name),
        limit=LONGEST_NGRAM,
        value=lengths,
    )
