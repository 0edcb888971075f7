"""Teaching the reader, from the labels and from what the pooled additive models say of each text.

Those models are the better judges of single words, and their scores keep the reader from learning
its rows by heart. They are not asked about our own sentences, which were written to defeat them.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from arabsent.features.key_index import key_gaps
from arabsent.features.vectors import SubwordVectors
from arabsent.model.reader_kernel import FOREIGN, LONGEST_LEARNT, OUTPUTS
from pretrained.recipe import written
from pretrained.recipe.classes import FINE, PLACES, TASKS, allowed
from pretrained.recipe.examples import WEIGHTS
from pretrained.recipe.pooling import CLASSES, PooledModel, coarser
from pretrained.recipe.reader.network import Network
from pretrained.recipe.reader.word_rows import WordRows

_BATCH = 256
_BATCHES_SORTED_TOGETHER = 10
_RATE = 4e-3
_WARM_UP = _FADE_EVERY = 50  # Steps.
_ROW_DROPOUT = 0.1
_TASK_WEIGHT = {"sentiment": 1.0, "hate": 1.0, "dialect": 0.5}
_THEIR_LABELS = 2.0  # They say less than ours, having been read as evidence, so are met more often.
_OUR_SENTENCES = 1.3
_TEACHER_WEIGHT = 0.5
_OFFSET_PENALTY = 2e-4
_LEVELS_A_DEVIATION = 8  # How finely the table is rounded. Each doubling costs a bit a number.


def learn_reader(
    rows: pd.DataFrame,
    vectors: SubwordVectors,
    teachers: Mapping[str, PooledModel],
    steps: int,
    seed: int,
) -> dict[str, Any]:
    """The stored form of a `Reader`."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # The matrices are too small to share.
    torch.set_flush_denormal(True)
    lessons, texts = _Lessons(rows, teachers), _Texts(rows.text)
    batches = _batches(lessons.chance, texts.lengths, steps, np.random.default_rng(seed))
    met = np.minimum(np.bincount(batches.ravel(), minlength=len(rows)), 1)
    uses = np.bincount(texts.numbers, np.repeat(met, texts.lengths))
    word_rows, network = WordRows(texts.words, uses, vectors), Network()
    groups = [
        {"params": [*word_rows.parameters(), *network.parameters()], "weight_decay": 0.05},
        {"params": [lessons.offsets], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, _RATE, betas=(0.9, 0.98), fused=True)
    for step, batch in enumerate(batches):
        pace = min(1, (step + 1) / _WARM_UP) * min(1, 1.5 * (1 - step / len(batches)))
        for group in optimiser.param_groups:
            group["lr"] = _RATE * pace
        words, places, present = texts.laid_out(batch)
        distinct = nn.functional.dropout(word_rows(words), _ROW_DROPOUT)
        scores = network(nn.functional.embedding(places, distinct), present)
        optimiser.zero_grad()
        lessons.loss(batch, scores).backward()
        optimiser.step()
        word_rows.step(pace)
        if step % _FADE_EVERY == 0:
            word_rows.fade(pace)
    return stored(word_rows, network, vectors)


def stored(word_rows: WordRows, network: Network, vectors: SubwordVectors) -> dict[str, Any]:
    """What `Reader` takes."""
    keys, rows = word_rows.table()
    step = float(rows.std()) / _LEVELS_A_DEVIATION
    return network.weights() | {
        "featuriser": vectors.characters.featuriser,
        "characters": vectors.characters.export_state(),
        "key_gaps": key_gaps(keys),
        "rows": np.rint(rows / step).clip(-127, 127).astype(np.int8),
        "step": step,
    }


class _Texts:
    """Normalised texts as the numbers of their words."""

    def __init__(self, texts: pd.Series) -> None:
        known: dict[str, int] = {}
        numbered = [
            [known.setdefault(word, len(known)) for word in text.split()[:LONGEST_LEARNT]]
            for text in texts
        ]
        self.words, self.lengths = list(known), np.array(list(map(len, numbered)))
        self.numbers = np.fromiter((n for text in numbered for n in text), np.int32)
        self._starts = self.lengths.cumsum() - self.lengths

    def laid_out(self, batch: np.ndarray) -> tuple[np.ndarray, Tensor, Tensor]:
        """The batch's distinct words; which is at each (position, text); and where any is."""
        positions = np.arange(max(self.lengths[batch].max(), 1))[:, None]
        present = positions < self.lengths[batch]
        numbers = self.numbers[np.where(present, self._starts[batch] + positions, 0)]
        words, places = np.unique(numbers, return_inverse=True)
        return words, torch.from_numpy(places.reshape(numbers.shape)), _tensor(present[..., None])


class _Lessons:
    """What each row teaches, and how often it should be drawn."""

    def __init__(self, rows: pd.DataFrame, teachers: Mapping[str, PooledModel]) -> None:
        is_written = rows.source.isin(written.SOURCES).to_numpy()
        is_ours = rows[[f"{task} is ours" for task in TASKS]].to_numpy(bool)
        weights = rows[WEIGHTS].to_numpy(np.float32) * list(_TASK_WEIGHT.values())
        weights *= np.where(
            is_ours, np.where(is_written, _OUR_SENTENCES, 1)[:, None], _THEIR_LABELS
        )
        self.chance = weights.max(axis=1)
        self._weights = _tensor(weights / np.maximum(self.chance, 1e-9)[:, None])
        self._evidence = {
            task: _tensor(rows[[f"{task} {c}" for c in FINE[task]]]) for task in TASKS
        }
        self._is_foreign = _tensor(rows.dialect == "foreign")

        self._is_public = _tensor(~is_written)
        self._is_taught = _tensor(~is_written & ~rows.dialect.isin(["western", "foreign"]))
        self._taught = {task: _tensor(teachers[task].probabilities(rows.text)) for task in TASKS}
        self._coarser = {task: _tensor(_coarse_shares(task)) for task in TASKS}
        # A corpus's share of each class is its habit, not the language's, so it gets an offset,
        # which the reader then does without. For dialects, the share is the very thing to learn.
        self._sources = torch.from_numpy(pd.factorize(rows.source)[0])
        self.offsets = nn.Parameter(torch.zeros(rows.source.nunique(), OUTPUTS))

    def loss(self, batch: np.ndarray, scores: Tensor) -> Tensor:
        """The mean loss of a batch's scores."""
        weights = dict(zip(TASKS, self._weights[batch].T, strict=True))
        offsets = self.offsets[self._sources[batch]] * self._is_public[batch, None]
        loss = weights["dialect"] * nn.functional.binary_cross_entropy_with_logits(
            scores[:, FOREIGN], self._is_foreign[batch], reduction="none"
        )
        for task, place in PLACES.items():
            own = scores[:, place]
            in_corpus = own if task == "dialect" else own + offsets[:, place]
            likelihood = (in_corpus.softmax(1) * self._evidence[task][batch]).sum(1)
            coarse = (own.softmax(1) @ self._coarser[task] + 1e-6).log()
            agreement = (self._taught[task][batch] * coarse).sum(1) * self._is_taught[batch]
            # The small constant keeps a wrong label from pulling without limit.
            loss = loss - weights[task] * (likelihood + 1e-3).log()
            loss = loss - _TEACHER_WEIGHT * _TASK_WEIGHT[task] * agreement
        return loss.mean() + _OFFSET_PENALTY * self.offsets.square().sum()


def _coarse_shares(task: str) -> np.ndarray:
    """(fine class, the pooled model's class): how the first is shared among the second."""
    shares = allowed(coarser(pd.Series(FINE[task])), CLASSES[task])
    return shares / np.maximum(shares.sum(axis=1, keepdims=True), 1)


def _batches(
    chance: np.ndarray, lengths: np.ndarray, steps: int, rng: np.random.Generator
) -> np.ndarray:
    """(step, row): each row as often as its chance asks, beside rows of about its length."""
    size, reach = steps * _BATCH, np.cumsum(chance, dtype=np.float64)
    drawn = np.searchsorted(reach, (np.arange(size) + rng.random()) * reach[-1] / size)
    drawn = rng.permutation(drawn).reshape(-1, _BATCH * _BATCHES_SORTED_TOGETHER)
    order = np.argsort(lengths[drawn] * rng.lognormal(0, 0.15, drawn.shape), axis=1)
    return rng.permutation(np.take_along_axis(drawn, order, axis=1).reshape(-1, _BATCH))


def _tensor(values: Any) -> Tensor:
    return torch.tensor(np.asarray(values, dtype=np.float32))
