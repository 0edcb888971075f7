"""The fine-tuning loop: AdamW, early stopping on the best weights, and resuming."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from arabsent.atomic import atomic_write
from arabsent.errors import ArabsentError
from arabsent.neural.batching import shuffled
from arabsent.neural.runtime import enough_memory, seeded
from arabsent.neural.schedule import Schedule
from arabsent.running.progress import progress_bar
from arabsent.running.resuming import SavedWork

Measures = dict[str, float]

_MAX_GRADIENT_NORM = 1.0


@dataclass
class _Run:
    """How far a run has come."""

    history: list[Measures] = field(default_factory=list)
    best: Measures | None = None
    best_weights: list[torch.Tensor] = field(default_factory=list)


class SavedTraining(SavedWork):
    """An unfinished run, in torch's format. It may stand for days, so it is never written over."""

    def load(self) -> Any:
        state = super().load()
        if state is None and self.path.exists():
            raise ArabsentError(
                f"{self.path} holds an unfinished run with other data or settings, or is damaged. "
                "Repeat that run to finish it, or delete the file to start again."
            )
        return state

    def _read(self) -> Any:
        with suppress(RuntimeError, EOFError, pickle.UnpicklingError):
            return torch.load(self.path, map_location="cpu", weights_only=True)

    def _write(self, content: Any) -> None:
        with atomic_write(self.path) as file:
            torch.save(content, file)


@enough_memory(training=True)
def fine_tune(
    network: torch.nn.Module,
    schedule: Schedule,
    lengths: np.ndarray,
    loss: Callable[[np.ndarray], torch.Tensor],
    validate: Callable[[], Measures] | None,
    *,
    resume: SavedTraining | None = None,
    verbose: bool = False,
) -> tuple[list[Measures], int]:
    """Train `network` in place. Return every validation, and the step whose weights it keeps.

    `loss` is given the row numbers of a batch. `validate` measures "loss", and may measure
    "macro_f1", which then decides first.
    """
    weights = list(network.parameters())
    device = weights[0].device
    optimizer = _optimizer(weights, schedule, device)
    halved = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)

    run = _Run()
    if resume and (saved := resume.load()):
        run = _Run(**saved["run"])
        _restore(weights, saved["weights"])
        optimizer.load_state_dict(saved["optimizer"])
        del saved
    done = int(run.history[-1]["step"]) if run.history else 0

    title = "Resuming" if done else "Training"
    bar = progress_bar(title, "steps", schedule.steps, done=done, shown=verbose)
    with bar, seeded(schedule.seed, device):
        for step, rows in enumerate(_batches(lengths, schedule), 1):
            if step <= done:
                continue
            torch.manual_seed(schedule.seed + step)  # A resumed run draws the same dropout.
            network.train()
            with torch.autocast("cuda", torch.bfloat16, enabled=halved):
                value = loss(rows)
            _descend(value, weights, optimizer, schedule.rate(step))
            bar.update()
            if validate is None or not schedule.validates(step):
                continue
            measures = _measure(network, validate)
            bar.set_postfix(measures, refresh=False)
            run.history.append({"step": step, **measures})
            if run.best is None or _rank(measures) > _rank(run.best):
                run.best = run.history[-1]
                run.best_weights = [weight.detach().to("cpu", copy=True) for weight in weights]
            if _out_of_patience(run.history, run.best, schedule):
                break
            if resume:
                state = {"weights": weights, "optimizer": optimizer.state_dict()}
                resume.save_if_due(state | {"run": vars(run)})

    network.eval()
    if run.best is None:
        return [], schedule.steps
    _restore(weights, run.best_weights)
    return run.history, int(run.best["step"])


def _optimizer(
    weights: list[torch.nn.Parameter], schedule: Schedule, device: torch.device
) -> torch.optim.Optimizer:
    groups: list[dict[str, Any]] = [
        {"params": [weight for weight in weights if weight.ndim > 1]},
        # As in BERT's own recipe, biases and layer norms do not decay.
        {"params": [weight for weight in weights if weight.ndim <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, weight_decay=schedule.weight_decay, fused=device.type != "mps")


def _batches(lengths: np.ndarray, schedule: Schedule) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(schedule.seed)
    for _ in range(schedule.epochs):
        yield from shuffled(lengths, schedule.batch_size, rng)


def _descend(
    loss: torch.Tensor,
    weights: list[torch.nn.Parameter],
    optimizer: torch.optim.Optimizer,
    rate: float,
) -> None:
    loss.backward()
    if not torch.nn.utils.clip_grad_norm_(weights, _MAX_GRADIENT_NORM).isfinite():
        raise ArabsentError("Training diverged. Use a lower learning rate.")
    for group in optimizer.param_groups:
        group["lr"] = rate
    optimizer.step()
    optimizer.zero_grad()


@torch.no_grad()
def _measure(network: torch.nn.Module, validate: Callable[[], Measures]) -> Measures:
    network.eval()
    return validate()


def _rank(measures: Measures) -> tuple[float, float]:
    return measures.get("macro_f1", 0.0), -measures["loss"]


def _out_of_patience(history: list[Measures], best: Measures, schedule: Schedule) -> bool:
    # A model that still answers one class, or is still warming up, may be about to improve.
    lowest_loss = min(history, key=lambda measures: measures["loss"])
    since = max(best["step"], lowest_loss["step"], schedule.warmup_steps)
    return sum(measures["step"] > since for measures in history) >= schedule.patience


@torch.no_grad()
def _restore(weights: list[torch.nn.Parameter], values: list[torch.Tensor]) -> None:
    for weight, value in zip(weights, values, strict=True):
        weight.copy_(value)
