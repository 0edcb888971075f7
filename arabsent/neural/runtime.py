"""Where torch runs, and with which random numbers."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from arabsent.errors import ArabsentError


def pick_device(name: str | None) -> torch.device:
    """The named device, or else CUDA, MPS or the CPU, whichever is found first."""
    present = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if torch.cuda.is_available():
        present.insert(0, "cuda")
    if torch.backends.mps.is_available():
        present.insert(0, "mps")
    if name is None:
        return torch.device(next((kind for kind in ("cuda", "mps") if kind in present), "cpu"))
    if name not in ["cpu", *present]:
        raise ArabsentError(f"There is no device {name!r}. Use {' or '.join(['cpu', *present])}.")
    return torch.device(name)


@contextmanager
def enough_memory(cure: str) -> Iterator[None]:
    """Turn an accelerator's lack of memory into one line that gives the `cure`."""
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise ArabsentError(f"The GPU ran out of memory. {cure}") from error


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Seed torch for a block, and leave the caller's random state as it was."""
    accelerator = {} if device.type == "cpu" else {"device_type": device.type}
    with torch.random.fork_rng([device] if accelerator else [], **accelerator):
        torch.manual_seed(seed)
        yield
