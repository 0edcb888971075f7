"""The reader as a torch network. `arabsent/model/reader_kernel.py` does the same sums."""

import numpy as np
import torch
from torch import Tensor, nn

from arabsent.model.reader_kernel import AHEAD, FEATURES, HIDDEN, MEMORY, OUTPUTS, POOLED

_DROPOUT = 0.1


class Network(nn.Module):
    """From a row for each word to the scores of every fine class."""

    def __init__(self) -> None:
        super().__init__()
        # In each direction, some memories start short and some long.
        self.gate_bias = nn.Parameter(torch.linspace(-0.5, 2, AHEAD).repeat(2))
        self.local = nn.Linear(MEMORY, FEATURES)
        self.hidden = nn.Linear(POOLED, HIDDEN)
        self.output = nn.Linear(HIDDEN, OUTPUTS)

    def forward(self, rows: Tensor, present: Tensor) -> Tensor:
        """`rows` is (position, text, number), and `present` marks the positions that hold words."""
        meaning, gate = rows[..., :MEMORY], rows[..., MEMORY:] + self.gate_bias
        replaced = (0.5 - 0.5 * gate * (1 + gate * gate).rsqrt()) * present
        memory, memories = torch.zeros_like(meaning[0]), []
        for kept, said in zip(_turned(1 - replaced), _turned(meaning * replaced), strict=True):
            memories.append(memory)
            memory = torch.addcmul(said, kept, memory)
        features = (rows + self.local(_turned(torch.stack(memories)))).relu() * present
        pooled = torch.cat([features.amax(0), features.sum(0) / (present.sum(0) + 1).sqrt()], -1)
        pooled = nn.functional.dropout(pooled, _DROPOUT, self.training)
        return self.output(self.hidden(pooled).relu())

    @torch.no_grad()
    def weights(self) -> dict[str, np.ndarray]:
        """As the kernel takes them."""
        layers = {"local": self.local, "hidden": self.hidden, "output": self.output}
        matrices = {name: torch.vstack([it.weight.T, it.bias]) for name, it in layers.items()}
        return {
            name: it.detach().numpy().copy()
            for name, it in (matrices | {"gate_bias": self.gate_bias}).items()
        }


def _turned(values: Tensor) -> Tensor:
    """Reverse the positions of the half that runs backwards, so that one loop serves both."""
    return torch.cat([values[..., :AHEAD], values[..., AHEAD:].flip(0)], -1)
