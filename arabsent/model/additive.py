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

    tables: list[TermTable]  # To be added up: the terms' own weights, then one for each source.
    bias: np.ndarray
    extra_weights: np.ndarray  # (extra feature, class)


class AdditiveFit:
    """A model for each fold, on the terms, the sources and some `extra` dense columns.

    See `solve` for the targets, the weights and the options.
    """

    def __init__(
        self,
        terms: Terms,
        sources: Sequence[TableFeatures],
        extra: np.ndarray,
        targets: np.ndarray,
        weights: np.ndarray,
        **options: Any,
    ) -> None:
        blocks = [*(source.features * source.scale for source in sources), extra]
        dense = np.hstack([*blocks, np.zeros((len(extra), 1))], dtype=np.float32)
        self._means = dense.mean(axis=0)
        dense -= self._means
        dense[:, -1] = _BIAS_SCALE
        self._sources = sources
        self._splits = np.cumsum([block.shape[1] for block in blocks])
        self._prior = TermPrior(terms, targets, weights > 0)
        self._solution = solve(self._prior, dense, targets, weights.astype(np.float32), **options)
        self.scores = self._solution.scores

    def model(self, fold: int) -> AdditiveModel:
        """Turn one fold's solution into tables."""
        dense_weights = self._solution.dense_weights[:, fold].T.astype(np.float64)
        *by_source, extra_weights, bias = np.split(dense_weights, self._splits)
        tables = [self._prior.table(self._solution.duals, fold)]
        for source, weights in zip(self._sources, by_source, strict=True):
            tables.append(source.table.times((weights.T * source.scale).T))
        bias = _BIAS_SCALE * bias[0] - self._means @ dense_weights
        return AdditiveModel(tables, bias, extra_weights)
