"""One additive model for a task from all of its rows, for several choices of rows at once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from arabsent.features.key_index import KeyIndex
from arabsent.features.ngram_kernel import NONE, ngrams
from arabsent.features.term_table import TermTable, add_tables, find_contexts, keys_of_words
from arabsent.features.terms import count_terms, text_frequency
from arabsent.features.vectors import SubwordVectors
from arabsent.model.additive import AdditiveFit, TableFeatures
from arabsent.text.characters import Steps, character_tables
from arabsent.text.normalizing import Tokens, map_tokens, tokens_of
from pretrained.recipe import written
from pretrained.recipe.classes import VARIETIES, allowed

# A sum over words cannot tell the finer classes apart, so each task here has these.
CLASSES = {
    "sentiment": ("negative", "neutral", "positive"),
    "hate": ("hate", "normal", "offensive"),
    "dialect": VARIETIES,
    "foreign": ("foreign", "known"),
}
_COARSER = {"mixed": "neutral", "rude": "normal|offensive", "threat": "offensive"}
_DIALECT_WEIGHT = 15_000  # Of each dialect's rows together.
_MOST_KNOWN_ROWS = 80_000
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

    def probabilities(self, normalised: pd.Series) -> np.ndarray:
        """Texts by classes."""

        def scores(tokens: Tokens) -> np.ndarray:
            sums = self.table.sums(tokens)
            return sums.scaled() + self.bias + np.log1p(sums.lengths)[:, None] * self.length_weight

        chunks = map_tokens(scores, normalised, character_tables(Steps()))
        return softmax(np.vstack(list(chunks)), axis=1)


class Pool:
    """Fits a model for each set of keys in `left_out`, on the rows whose key is not in that set."""

    def __init__(
        self,
        task: str,
        rows: pd.DataFrame,
        vectors: SubwordVectors,
        left_out: Sequence[Collection[str]],
    ) -> None:
        rows = _task_rows(task, rows)
        chunks = list(map_tokens(lambda tokens: tokens, rows.text, character_tables(Steps())))
        self.rows = rows
        self.terms = terms = count_terms(chunks, written.negators(), min_count=2)
        self.words = list(dict.fromkeys(vectors.words + terms.words + written.group_names()))
        self._word_tokens = tokens_of(self.words)

        tables = [(vectors.table, _VECTOR_SCALE)]
        if task in _OFFSET_SCALE:
            tables += self._lexicon_and_negation(vectors)
        sources = [TableFeatures(table, _features(table, chunks), scale) for table, scale in tables]

        targets = np.ascontiguousarray(allowed(rows.label, CLASSES[task]).T)
        extra, absent = np.log1p(terms.lengths)[:, None], None
        if task in _OFFSET_SCALE:
            offsets = pd.get_dummies(rows.source).drop(
                columns=list(written.SOURCES), errors="ignore"
            )
            extra = np.hstack([extra, _OFFSET_SCALE[task] * offsets.to_numpy(np.float32)])
            # A class that a corpus's labellers could not choose is not held against its texts.
            by_labeller = pd.DataFrame(targets.T).groupby([rows.source, rows[f"{task} is ours"]])
            absent = by_labeller.transform("max").to_numpy().T == 0
        weights = np.array([rows.weight * ~rows.key.isin(keys) for keys in left_out])
        self._fit = AdditiveFit(
            terms, sources, extra, targets, weights * _LOSS_WEIGHT[task],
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
        listed = written.word_features(self.words)
        lexicon = TermTable.of_rows(keys_of_words(self._word_tokens), listed, negators)

        chosen = np.flatnonzero(listed.any(axis=1) | (np.arange(len(listed)) < _NEGATABLE_WORDS))
        words = [self.words[row] for row in chosen]
        keys = negated_keys(words, negators)
        meanings = vectors.table.sums(tokens_of(words)).values[:, :_NEGATED_DIMENSIONS]
        negated = TermTable.of_rows(keys, np.hstack([listed[chosen], meanings]), negators)
        return [(lexicon, _LEXICON_SCALE), (negated, _LEXICON_SCALE)]


def coarser(labels: pd.Series) -> pd.Series:
    """Labels in fine classes, said in the classes of the pooled models."""
    return labels.replace(_COARSER, regex=True)


def _task_rows(task: str, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that teach a task, with its `label` and `weight`."""
    column = "dialect" if task == "foreign" else task
    rows = rows.assign(label=rows[column], weight=rows[f"{column} weight"]).dropna(subset="label")
    is_arabic = ~rows.label.isin(["western", "foreign"])
    if task == "foreign":
        known = rows[is_arabic & (rows.source != written.WORDS)]
        known = known.sample(min(len(known), _MOST_KNOWN_ROWS), random_state=0)
        # English and French are common inside Arabizi, so they count for less.
        others = rows[~is_arabic].eval("weight = weight * (0.3 + 2 * (label == 'foreign'))")
        rows = pd.concat([known.assign(label="known", weight=1.0), others.assign(label="foreign")])
    elif task == "dialect":
        rows = rows[is_arabic].copy()
        rows["weight"] *= _DIALECT_WEIGHT / rows.groupby("label").weight.transform("sum")
    else:
        rows["label"] = coarser(rows.label)
    return rows.reset_index(drop=True)


def _features(table: TermTable, chunks: list[Tokens]) -> np.ndarray:
    return np.vstack([table.sums(chunk).scaled() for chunk in chunks])


def negated_keys(words: list[str], negators: KeyIndex) -> np.ndarray:
    """The key that each word has after a negator."""
    phrases = ngrams(tokens_of([f"مش {word}" for word in words]), (1, 1), NONE)
    return find_contexts(phrases, negators).keys[1::2]  # Each phrase's pair comes first.
