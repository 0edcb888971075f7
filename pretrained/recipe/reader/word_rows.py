"""A word's row while the reader learns, and the one table that it all folds into afterwards."""

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor, nn

from arabsent.features.key_index import KeyIndex
from arabsent.features.term_table import keys_of_words
from arabsent.features.terms import count_pieces
from arabsent.features.vectors import SubwordVectors
from arabsent.model.reader_kernel import ROW
from arabsent.text.normalizing import tokens_of
from pretrained.recipe import written

_OWN_WORDS = 130_000
_LEAST_USES = 3
_PIECES = 100_000
_PIECE_SHARE = 0.25
_RATE = 0.015
# Left alone, these rows learn the training texts by heart. So they start slowly, and they fade.
_FIRST_SQUARES = 1e-6
_FADING = 0.02
_FORGOTTEN = 0.25  # How often a word must do without its own row, as an unknown one will.
_WORDS_A_CHUNK = 20_000


class _LearntRows:
    """Rows of which a batch touches few, learnt by Adagrad with one rate for each row."""

    def __init__(self, count: int, first_squares: float) -> None:
        self.values = torch.zeros(count, ROW)
        self._squares = torch.full((count,), first_squares)

    def step(self, rows: Tensor, gradient: Tensor, rate: float) -> None:
        self._squares[rows] += gradient.square().mean(1)
        self.values.index_add_(0, rows, gradient * (-rate / self._squares[rows].sqrt())[:, None])


class WordRows(nn.Module):
    """A row adds up what the vectors and word lists say, the word's pieces, and a part of its own.

    All three are linear, so a word outside the table is the sum of its pieces' rows.
    """

    def __init__(self, words: list[str], uses: np.ndarray, vectors: SubwordVectors) -> None:
        """`words` are those of the training texts, and `uses` says how often each will be met."""
        super().__init__()
        commonest = np.argsort(-uses, kind="stable")[:_OWN_WORDS]
        commonest = commonest[uses[commonest] >= _LEAST_USES]
        listed = [*vectors.words, *written.word_kinds().index, *written.group_names()]
        everything = pd.Index(words).append(pd.Index(listed)).unique()
        self._words = everything.tolist()
        self._kept = np.union1d(commonest, everything.get_indexer(listed))
        self._own = np.zeros(len(everything), dtype=np.int64)  # Row 0 stays empty.
        self._own[commonest] = 1 + np.arange(len(commonest))

        pieces, keys = count_pieces(self._words)
        chosen = np.argsort(-(pieces[: len(words)].T @ np.sqrt(uses)), kind="stable")[:_PIECES]
        self._pieces = (pieces[:, chosen] * _PIECE_SHARE).astype(np.float32).tocsr()
        self._piece_keys, self._vectors = keys[chosen], vectors
        self._given = torch.from_numpy(self._given_features())
        self.projection = nn.Linear(self._given.shape[1], ROW, bias=False)
        self.projection.weight.data *= 4
        self._own_rows = _LearntRows(len(commonest) + 1, _FIRST_SQUARES)
        self._piece_rows = _LearntRows(len(chosen), 10 * _FIRST_SQUARES)

    def forward(self, words: np.ndarray) -> Tensor:
        """The rows of some distinct words, by their numbers."""
        own = torch.from_numpy(self._own[words])
        if self.training:
            own *= torch.rand(len(own)) > _FORGOTTEN
        held = self._pieces[words]
        pieces, columns = np.unique(held.indices, return_inverse=True)
        held = sparse.csr_matrix((held.data, columns, held.indptr), (len(words), len(pieces)))
        from_pieces = held @ self._piece_rows.values.numpy()[pieces]
        learnt = (self._own_rows.values[own] + torch.from_numpy(from_pieces)).requires_grad_()
        self._last = learnt, own, torch.from_numpy(pieces).long(), held
        return self.projection(self._given[words].float()) + learnt

    def step(self, pace: float) -> None:
        """Learn from the gradient of the rows that were last given."""
        learnt, own, pieces, held = self._last
        gradient = torch.as_tensor(learnt.grad)
        self._own_rows.step(own[own > 0], gradient[own > 0], _RATE * pace)
        self._piece_rows.step(pieces, torch.from_numpy(held.T @ gradient.numpy()), _RATE * pace)

    def fade(self, pace: float) -> None:
        """Shrink what was learnt of single words and pieces."""
        for rows in (self._own_rows, self._piece_rows):
            rows.values *= 1 - _FADING * pace

    @torch.no_grad()
    def table(self) -> tuple[np.ndarray, np.ndarray]:
        """The keys of the kept words and of the pieces, in order, and their rows."""
        self.eval()
        vectors = self._vectors.table
        vector_pieces = slice(len(self._vectors.words), None)
        index, kept = KeyIndex(), tokens_of([self._words[n] for n in self._kept])
        words = np.unique(index.add(keys_of_words(kept)), return_index=True)[1]
        projection = self.projection.weight.numpy()[:, : vectors.values.shape[1]]
        parts = [
            (
                index.add(vectors.index.keys[vector_pieces]),
                vectors.values[vector_pieces] @ projection.T,
            ),
            (index.add(self._piece_keys), self._piece_rows.values.numpy() * _PIECE_SHARE),
        ]
        rows = np.zeros((len(index), ROW), dtype=np.float32)
        for places, values in parts:
            rows[places] += values
        # Of the few terms whose keys collide, the first word keeps the row.
        rows[: len(words)] = self(self._kept[words]).numpy()
        order = np.argsort(index.keys)
        return index.keys[order], rows[order]

    def _given_features(self) -> np.ndarray:
        """Each word's vector and, if the table will hold it, what our word lists say of it."""
        listed = written.word_features([self._words[n] for n in self._kept])
        width = self._vectors.table.values.shape[1]
        given = np.zeros((len(self._words), width + listed.shape[1]), dtype=np.float16)
        given[self._kept, width:] = listed
        for first in range(0, len(given), _WORDS_A_CHUNK):
            some = slice(first, first + _WORDS_A_CHUNK)
            given[some, :width] = self._vectors.table.sums(tokens_of(self._words[some])).values
        return given
