"""One model for a task from all of its corpora, for several choices of rows at once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arabsent.features.key_index import KeyIndex
from arabsent.features.lexicon import LexiconVectorizer
from arabsent.features.ngram_kernel import NONE, ngrams
from arabsent.features.term_table import TermTable, add_tables
from arabsent.features.terms import count_terms, find_contexts, keys_of_words, text_frequency
from arabsent.features.vectors import SubwordVectors
from arabsent.model.additive import AdditiveFit, TableFeatures
from arabsent.model.fitting import shipped_negators
from arabsent.text.characters import Steps, character_tables
from arabsent.text.normalizing import Tokens, map_tokens, tokens_of
from pretrained.recipe import written
from pretrained.recipe.corpora import CLASSES, REVIEWS

_LOSS_WEIGHT = {"sentiment": 0.2, "hate": 0.2, "dialect": 0.5, "foreign": 1.0}
# A corpus's share of each class is its habit, not the language's. It gets an offset of its own,
# which the model then does without. For dialects, the share is the very thing to learn.
_OFFSET_SCALE = {"sentiment": 0.04, "hate": 3.0}
_VECTOR_SCALE = 3.0
_LEXICON_SCALE = 3.0
_ITERATIONS = 20
_NEGATABLE_WORDS = 40_000
_NEGATED_DIMENSIONS = 48


@dataclass
class PooledModel:
    """A task's scores, with a column for each class."""

    table: TermTable
    bias: np.ndarray
    length_weight: np.ndarray
    words: list[str]  # Those with a row of their own.
    frequency: np.ndarray  # In how many training texts each row's term occurs.


class Pool:
    """Fits a model for each set of keys in `left_out`, on the rows whose key is not in that set."""

    def __init__(
        self,
        task: str,
        rows: pd.DataFrame,
        vectors: SubwordVectors,
        left_out: Sequence[Collection[str]],
    ) -> None:
        chunks = list(map_tokens(lambda tokens: tokens, rows.text, character_tables(Steps())))
        self.rows = rows
        self.terms = terms = count_terms(chunks, shipped_negators(), min_count=2)
        self.words = list(dict.fromkeys(vectors.words + terms.words + written.group_names()))
        self._word_tokens = tokens_of(self.words)

        tables = [(vectors.table, _VECTOR_SCALE)]
        if task in _OFFSET_SCALE:
            tables += self._lexicon_and_negation(vectors)
        if task == "hate":  # One weight for all groups, so that none is more suspect than another.
            names = keys_of_words(tokens_of(written.group_names()))
            is_group = TermTable.of_rows(names, np.ones((len(names), 1)), terms.negators)
            tables.append((is_group, _LEXICON_SCALE))
        sources = [TableFeatures(table, _features(table, chunks), scale) for table, scale in tables]

        allowed = np.array([rows.label.str.contains(name) for name in CLASSES[task]], np.float32)
        extra, absent = np.log1p(terms.lengths)[:, None], None
        if task in _OFFSET_SCALE:
            habit = rows.source.mask(rows.source.str.startswith(REVIEWS), written.SENTENCES)
            offsets = pd.get_dummies(habit).drop(columns=list(written.SOURCES), errors="ignore")
            extra = np.hstack([extra, _OFFSET_SCALE[task] * offsets.to_numpy(np.float32)])
            by_source = pd.DataFrame(allowed.T).groupby(habit.to_numpy())
            absent = by_source.transform("max").to_numpy().T == 0
        weights = np.array([rows.weight * ~rows.key.isin(keys) for keys in left_out])
        self._fit = AdditiveFit(
            terms, sources, extra, allowed, weights * _LOSS_WEIGHT[task],
            iterations=_ITERATIONS, partial=True, absent=absent,
        )  # fmt: skip
        self.scores = self._fit.scores

    def model(self, fold: int) -> PooledModel:
        """The model that did not see `left_out[fold]`."""
        tables, bias, extra_weights = self._fit.model(fold)
        table = add_tables(tables, self._word_tokens)
        counts = text_frequency(self.terms.counts)
        piece_counts = self.terms.pieces.T @ (counts <= 3)[: len(self.terms.words)]
        frequency = np.zeros(len(table.index), dtype=np.float32)
        frequency[table.index.find(self.terms.piece_keys)] = piece_counts
        frequency[table.index.find(self.terms.keys)] = counts
        return PooledModel(table, bias, extra_weights[0], self.words, frequency)

    def _lexicon_and_negation(self, vectors: SubwordVectors) -> list[tuple[TermTable, float]]:
        """What the lexicons say of each word, and what kind of word a negated one is."""
        negators = self.terms.negators
        listed = _lexicon_features(self.words)
        lexicon = TermTable.of_rows(keys_of_words(self._word_tokens), listed, negators)

        chosen = np.flatnonzero(listed.any(axis=1) | (np.arange(len(listed)) < _NEGATABLE_WORDS))
        words = [self.words[row] for row in chosen]
        keys = negated_keys(words, negators)
        meanings = vectors.table.sums(tokens_of(words)).values[:, :_NEGATED_DIMENSIONS]
        negated = TermTable.of_rows(keys, np.hstack([listed[chosen], meanings]), negators)
        return [(lexicon, _LEXICON_SCALE), (negated, _LEXICON_SCALE)]


def _lexicon_features(words: list[str]) -> np.ndarray:
    tables = {name: written.lexicon_rows(name) for name in ("sentiment", "abusive", "emoji")}
    vectorizer = LexiconVectorizer(replace=list(tables.values()), sublinear=False)
    counts = vectorizer.transform(words)
    return counts[:, ~np.isin(vectorizer.get_feature_names_out(), ["negators", "contrasts"])]


def _features(table: TermTable, chunks: list[Tokens]) -> np.ndarray:
    return np.vstack([table.sums(chunk).scaled() for chunk in chunks])


def negated_keys(words: list[str], negators: KeyIndex) -> np.ndarray:
    """The key that each word has after a negator."""
    phrases = ngrams(tokens_of([f"مش {word}" for word in words]), (1, 1), NONE)
    return find_contexts(phrases, negators).keys[1::2]  # Each phrase's pair comes first.
