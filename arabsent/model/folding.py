"""Adding a model's own weights to what it takes from the knowledge, in one table or apart.

One table scores fastest, but has a row for each of a million terms. So a small fit puts off making
it, and a model of many classes never does.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from arabsent.archive.checks import checked_array
from arabsent.compiled import in_threads, kernel
from arabsent.features.key_index import MISSING, KeyIndex, key_gaps
from arabsent.features.ngram_kernel import NONE, ngrams
from arabsent.features.term_kernel import KEPT_BITS, PIECES
from arabsent.features.term_table import Sums, TermTable, add_tables, find_contexts, keys_of_words
from arabsent.features.vectors import SubwordVectors
from arabsent.text.normalizing import Tokens, tokens_of

_WEIGHT_STEP = 1 / 128  # Finer weights change no accuracy, and pack worse.
# Folding for the texts at hand has cost as much as folding everything once it has met this many.
_WORTH_FOLDING_CELLS = 1_000_000
_CELLS_A_CALL = 1000  # What a call costs, however short its text.
_SLOW_FIT_TEXTS = 3000  # From here on, folding everything at once adds little to the wait.
_FOLDING = threading.Lock()
_on_trial = ContextVar("on_trial", default=False)


@contextmanager
def on_trial() -> Iterator[None]:
    """Models that are fitted in this block will score a few held-out texts and be dropped."""
    token = _on_trial.set(True)
    try:
        yield
    finally:
        _on_trial.reset(token)


class IndexedWords(NamedTuple):
    """Normalised words, and an index whose first rows are theirs."""

    spellings: list[str]
    keys: KeyIndex

    @classmethod
    def of(cls, spellings: list[str]) -> Self:
        """Index some words. Of those that share a key, the first stays."""
        index = KeyIndex()
        firsts = np.unique(index.add(keys_of_words(tokens_of(spellings))), return_index=True)[1]
        return cls([spellings[row] for row in firsts.tolist()], index)

    def among(self, keys: np.ndarray) -> list[str]:
        """The words that have one of these keys."""
        rows = self.keys.find(keys)
        rows = rows[(rows != MISSING) & (rows < len(self.spellings))]
        return [self.spellings[row] for row in rows.tolist()]


class Source(NamedTuple):
    """A pretrained table, and the weights that turn its columns into a model's scores."""

    origin: SubwordVectors | TermTable
    weights: np.ndarray

    @property
    def table(self) -> TermTable:
        return self.origin if isinstance(self.origin, TermTable) else self.origin.table

    def times(self, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """These rows of `values` times the weights. Unlike BLAS, it adds alike in any batch."""
        result = np.zeros((len(rows), self.weights.shape[1]), dtype=np.float32)
        _multiply(values, rows, self.weights, result)
        return result


@dataclass
class Apart:
    """A model's own table and its sources, each added up over a text before it is weighed."""

    own: TermTable
    sources: Sequence[Source]

    def sums(self, tokens: Tokens, by_word: bool = False) -> Sums:
        """As `TermTable.sums`."""
        total, lengths, unknown = self.own.sums(tokens, by_word)
        for source in self.sources:
            part = source.table.sums(tokens, by_word)
            total += source.times(part.values, np.arange(len(total), dtype=np.int32))
            unknown = np.minimum(unknown, part.unknown)
        return Sums(total, lengths, unknown)


class Folding:
    """The one table of an `Apart`, made for the texts at hand until all of it is worth making.

    Either way a term gets the same row, so no answer depends on what was asked before.
    """

    def __init__(self, parts: Apart, words: Sequence[IndexedWords], n_jobs: int | None) -> None:
        self._parts, self._words, self._n_jobs = parts, words, n_jobs
        self._whole: TermTable | None = None
        self._made: dict[bytes, TermTable] = {}  # Texts are often scored and then explained.
        self._work = 0

    def sums(self, tokens: Tokens, by_word: bool = False) -> Sums:
        """As `TermTable.sums`."""
        if self._whole is not None:
            return self._whole.sums(tokens, by_word)
        if (table := self._made.get(texts := tokens.cells.tobytes())) is None:
            self._work += len(tokens.cells) + _CELLS_A_CALL
            if self._work > _WORTH_FOLDING_CELLS:
                return self.whole().sums(tokens, by_word)
            table = self._made[texts] = self._at_hand(tokens)
        return table.sums(tokens, by_word)

    def after_fit(self, texts: int) -> "Weights":
        """The weights for a model that was just fitted on so many texts."""
        return self if texts < _SLOW_FIT_TEXTS or _on_trial.get() else self.whole()

    def whole(self) -> TermTable:
        """The table for any text."""
        with _FOLDING:
            if self._whole is None:
                words = [word for each in self._words for word in each.spellings]
                self._whole = self._fold(None, words)
                self._made.clear()
        return self._whole

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is the whole table, which is far smaller than the sources."""
        table = self.whole()
        return TermTable, (table.index, table.values, table.negators)

    def _at_hand(self, tokens: Tokens) -> TermTable:
        found = ngrams(tokens, (1, 1), NONE)
        index = KeyIndex(found.keys & KEPT_BITS)
        index.add(find_contexts(found, self._parts.own.negators).keys)
        index.add(_piece_keys(list(set(" ".join(tokens.strings()).split()))))
        # A known word's row is made of its pieces' rows, even if only its key turned up.
        words = [word for each in self._words for word in each.among(index.keys)]
        index.add(_piece_keys(words))
        return self._fold(index.keys, words)

    def _fold(self, keys: np.ndarray | None, words: list[str]) -> TermTable:
        def rows_of(table: TermTable) -> tuple[KeyIndex, np.ndarray]:
            if keys is None:
                return table.index, np.arange(len(table.index), dtype=np.int32)
            rows = table.index.find(keys)
            return KeyIndex(keys[rows != MISSING]), rows[rows != MISSING]

        def weighed(source: Source) -> TermTable:
            index, rows = rows_of(source.table)
            return TermTable(index, source.times(source.table.values, rows), own.negators)

        own = self._parts.own
        index, rows = rows_of(own)
        n_jobs = self._n_jobs if keys is None else 1
        weighed_tables = in_threads(weighed, self._parts.sources, n_jobs)
        tables = [TermTable(index, own.values[rows], own.negators), *weighed_tables]
        return as_stored(add_tables(tables, tokens_of(words), self._n_jobs))


Weights = TermTable | Apart | Folding


def as_stored(table: TermTable) -> TermTable:
    """Round to the precision of the model file, so that saving changes no prediction."""
    # By key, because the order of first appearance would spell out the training texts.
    order = np.argsort(table.index.keys)
    values = table.values[order]
    values /= _WEIGHT_STEP
    np.rint(values, out=values)
    values *= _WEIGHT_STEP
    values = values.clip(-1e4, 1e4, out=values).astype(np.float16)
    return TermTable(KeyIndex(table.index.keys[order]), values, table.negators)


def export_weights(weights: Weights) -> dict[str, Any]:
    """The fields of the model file that hold the weights."""
    if not isinstance(weights, Apart):
        return _export(weights.whole() if isinstance(weights, Folding) else weights, np.float16)
    sources = [
        {"table": _export(origin, np.float32), "weights": matrix}
        if isinstance(origin, TermTable)
        else {"vectors": origin.export_state(), "weights": matrix}
        for origin, matrix in weights.sources
    ]
    return {"own": _export(weights.own, np.float16), "sources": sources}


def restore_weights(state: dict[str, Any], columns: int) -> Weights:
    """Restore what `export_weights` gave, if its arrays fit each other."""
    if "sources" not in state:
        return _restore(state, np.float16, columns)
    sources = []
    for each in state["sources"]:
        if "vectors" in each:
            source = Source(SubwordVectors.from_state(each["vectors"]), each["weights"])
        else:
            source = Source(_restore(each["table"], np.float32, None), each["weights"])
        checked_array(source.weights, np.float32, (source.table.values.shape[1], columns))
        sources.append(source)
    return Apart(_restore(state["own"], np.float16, columns), sources)


def _export(table: TermTable, precision: type) -> dict[str, Any]:
    """Its keys are in order, as `as_stored` and the shipped files leave them."""
    return {
        "negators": table.negators.keys.astype(np.uint32),
        "key_gaps": key_gaps(table.index.keys),
        "weights": table.values.astype(precision).T,
    }


def _restore(state: dict[str, Any], precision: type, columns: int | None) -> TermTable:
    return TermTable(
        KeyIndex(np.cumsum(checked_array(state["key_gaps"], np.uint32, (None,)))),
        checked_array(state["weights"], precision, (columns, None)).T,
        KeyIndex(checked_array(state["negators"], np.uint32, (None,))),
    )


def _piece_keys(words: list[str]) -> np.ndarray:
    return ngrams(tokens_of(words), NONE, PIECES).keys & KEPT_BITS


@kernel
def _multiply(
    values: np.ndarray, rows: np.ndarray, weights: np.ndarray, result: np.ndarray
) -> None:
    for number in range(len(rows)):
        for feature in range(np.uint64(weights.shape[0])):
            value = values[rows[number], feature]
            for column in range(np.uint64(weights.shape[1])):
                result[number, column] += value * weights[feature, column]
