"""Where torch runs, and with which random numbers."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from arabsent.errors import ArabsentError, Setting, check_choice

_MPS_IS_FULL = "MPS backend out of memory"


def pick_device(name: str | None) -> torch.device:
    """The named device, or else CUDA, MPS or the CPU, whichever is found first."""
    present = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if torch.cuda.is_available():
        present.insert(0, "cuda")
    if torch.backends.mps.is_available():
        present.insert(0, "mps")
    if name is None:
        return torch.device(next((kind for kind in ("cuda", "mps") if kind in present), "cpu"))
    check_choice("device", name, ["cpu", *present])
    return torch.device(name)


@contextmanager
def enough_memory(*, training: bool = False) -> Iterator[None]:
    """Turn an accelerator's lack of memory into one line that gives the cure."""
    try:
        yield
    except RuntimeError as error:
        # MPS has no type of its own for this.
        if not (isinstance(error, torch.OutOfMemoryError) or _MPS_IS_FULL in str(error)):
            raise
        cure = "a smaller {batch_size}, or {device}" if training else "{device}"
        raise ArabsentError(
            f"The GPU ran out of memory. Use {cure}.",
            "gpu_memory",
            device=Setting("device", "cpu"),
            batch_size=Setting("batch_size"),
        ) from error


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Seed torch for a block, and leave the caller's random state as it was."""
    accelerator = {} if device.type == "cpu" else {"device_type": device.type}
    with torch.random.fork_rng([device] if accelerator else [], **accelerator):
        torch.manual_seed(seed)
        yield
