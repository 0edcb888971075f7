"""Fitting a model whose score for a text is the sum of its terms' rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arabsent.features.term_table import TermTable
from arabsent.features.terms import Terms
from arabsent.model.solver import solve
from arabsent.model.term_prior import TermPrior

_BIAS_SCALE = 3.0


@dataclass
class TableFeatures:
    """Dense features that come from a table, so that their weights can be folded back into one."""

    table: TermTable
    features: np.ndarray  # The table's scaled sums for the training texts.
    scale: float | np.ndarray  # The weights' prior standard deviation.


class AdditiveModel(NamedTuple):
    """One fold's weights."""

    table: TermTable  # The terms' own.
    source_weights: list[np.ndarray]  # For each source, (its column, class).
    bias: np.ndarray
    extra_weights: np.ndarray  # (extra feature, class)


class AdditiveFit:
    """A model for each fold, on the terms, the sources and some `extra` dense columns.

    See `solve` for the targets, the weights and the options. `shares` is how much each text counts
    for each class when terms are counted, if that is not as its targets say.
    """

    def __init__(
        self,
        terms: Terms,
        sources: Sequence[TableFeatures],
        extra: np.ndarray,
        targets: np.ndarray,
        weights: np.ndarray,
        shares: np.ndarray | None = None,
        **options: Any,
    ) -> None:
        blocks = [*(source.features for source in sources), extra]
        dense = np.hstack([*blocks, np.zeros((len(extra), 1))], dtype=np.float32)
        self.source_ends = np.cumsum([block.shape[1] for block in blocks[:-1]], dtype=int).tolist()
        for source, own in zip(sources, np.hsplit(dense, self.source_ends), strict=False):
            own *= source.scale
        self._means = dense.mean(axis=0)
        dense -= self._means
        dense[:, -1] = _BIAS_SCALE
        self.dense, self._sources = dense, sources
        shares = targets / targets.sum(axis=0) if shares is None else shares
        self.prior = TermPrior(terms, shares, weights > 0)
        self._solution = solve(self.prior, dense, targets, weights.astype(np.float32), **options)
        self.scores = self._solution.scores

    def weights(self, fold: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """One fold's weights for the terms, the pieces and the dense features."""
        terms, pieces = self.prior.weights(self._solution.duals, fold)
        return terms, pieces, self._solution.dense_weights[:, fold].T

    def assembled(self, terms: np.ndarray, pieces: np.ndarray, dense: np.ndarray) -> AdditiveModel:
        """The model that has these weights."""
        dense = dense.astype(np.float64)
        *by_source, extra_weights, bias = np.split(dense, [*self.source_ends, len(dense) - 1])
        return AdditiveModel(
            self.prior.table(terms, pieces),
            [(w.T * source.scale).T for source, w in zip(self._sources, by_source, strict=True)],
            _BIAS_SCALE * bias[0] - self._means @ dense,
            extra_weights,
        )

    def model(self, fold: int) -> tuple[list[TermTable], np.ndarray, np.ndarray]:
        """One fold's tables, which are to be added up, then its bias and its extra weights."""
        own, source_weights, bias, extra_weights = self.assembled(*self.weights(fold))
        pairs = zip(self._sources, source_weights, strict=True)
        return [own, *(source.table.times(w) for source, w in pairs)], bias, extra_weights
