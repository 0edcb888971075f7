"""Fine-tuning an encoder to tell classes apart."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from sklearn.metrics import f1_score
from torch import nn
from torch.nn.functional import cross_entropy

from arabsent.neural.network import TextNetwork
from arabsent.neural.schedule import Schedule
from arabsent.neural.training import Measures, fine_tune


def learn_labels(
    network: TextNetwork,
    texts: Sequence[str],
    labels: np.ndarray,
    held: np.ndarray,
    row_weights: np.ndarray,
    schedule: Schedule,
    verbose: bool,
) -> tuple[list[Measures], int]:
    """Train on class numbers, validating on the rows marked `held`. Returns as `fine_tune` does."""
    device = network.body.device
    tokens = network.tokenize(texts)
    training, validation = np.flatnonzero(~held), np.flatnonzero(held)

    def weighted_loss(scores: torch.Tensor, rows: np.ndarray) -> torch.Tensor:
        due = torch.as_tensor(labels[rows], dtype=torch.int64, device=scores.device)
        weights = torch.as_tensor(row_weights[rows], dtype=torch.float32)
        return (cross_entropy(scores, due, reduction="none") * weights.to(scores.device)).mean()

    def loss(batch: np.ndarray) -> torch.Tensor:
        rows = training[batch]
        return weighted_loss(network([tokens[row] for row in rows]), rows)

    def validate() -> Measures:
        scores = network.run([texts[row] for row in validation.tolist()])
        return {
            "macro_f1": float(f1_score(labels[validation], scores.argmax(1), average="macro")),
            "loss": weighted_loss(torch.from_numpy(scores), validation).item(),
        }

    lengths = np.array([len(tokens[row]) for row in training])
    used = sorted({network.tokenizer.pad_token_id or 0}.union(*tokens))
    with _only_embeddings_of(network.body, torch.tensor(used, device=device)):
        checked = validate if held.any() else None
        return fine_tune(network, schedule, lengths, loss, checked, verbose=verbose)


class _SomeEmbeddings(nn.Module):
    """Stands in for an embedding table, holding only the rows `used`."""

    def __init__(self, table: nn.Embedding, used: torch.Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(table.weight.detach()[used])
        self.used = used

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return nn.functional.embedding(torch.searchsorted(self.used, ids), self.weight)


@contextmanager
def _only_embeddings_of(body: Any, used: torch.Tensor) -> Iterator[None]:
    """Keep the optimizer off the words that never occur: most of a multilingual model's weights."""
    table = body.get_input_embeddings()
    if type(table) is not nn.Embedding:  # A subclass may do more than look rows up.
        yield
        return
    some = _SomeEmbeddings(table, used)
    body.set_input_embeddings(some)
    try:
        yield
    finally:
        table.weight.detach()[used] = some.weight.detach()
        body.set_input_embeddings(table)
