"""Batches of texts of like length, so that little of the work is spent on padding."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

TokenIds = Sequence[Sequence[int]]

_SORTED_TOGETHER = 25  # Batches. More would pad less, but put the same texts together every epoch.


def by_length(sequences: TokenIds, max_tokens: int) -> Iterator[np.ndarray]:
    """Row numbers in batches of at most `max_tokens`, padding included.

    The longest go first, so that a lack of memory shows at once.
    """
    lengths = np.fromiter(map(len, sequences), int, len(sequences))
    order = np.argsort(-lengths, kind="stable")
    start = 0
    while start < len(order):
        size = max(1, max_tokens // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size


def shuffled(lengths: np.ndarray, size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """One epoch's row numbers, in random batches of `size` rows of like length."""
    order = rng.permutation(len(lengths))
    pools = np.arange(len(order)) // (size * _SORTED_TOGETHER)
    order = order[np.lexsort((lengths[order], pools))]
    return [order[start : start + size] for start in rng.permutation(range(0, len(order), size))]


def padded(
    sequences: TokenIds, filler: int, device: torch.device
) -> tuple[torch.Tensor, torch.Tensor]:
    """The sequences as one matrix, and a mask of their real tokens."""
    lengths = np.fromiter(map(len, sequences), int, len(sequences))
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, filler, np.int64)
    ids[mask] = [token for sequence in sequences for token in sequence]
    return torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device, torch.int64)
