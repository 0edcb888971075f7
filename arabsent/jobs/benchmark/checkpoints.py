"""Finished fits on disk, so that an interrupted benchmark carries on where it stopped."""

import json
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from arabsent.atomic import atomic_write
from arabsent.corpus.cache import cache_folder
from arabsent.errors import ArabsentError
from arabsent.jobs.benchmark.steps import Costs, Outcome
from arabsent.metrics.answers import Answers


class Checkpoints:
    """One small file for each fit, named by its key. It holds probabilities, and no text."""

    def __init__(self) -> None:
        self._folder = cache_folder("benchmark")
        self._is_writable = True

    def load(self, key: str) -> Outcome | None:
        """The outcome that an earlier run left, if there is a readable one."""
        try:
            with self._path(key).open("rb") as file, np.load(file) as saved:
                answers = Answers(saved["classes"].tolist(), saved["shares"], bool(saved["graded"]))
                costs = json.loads(str(saved["costs"]))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            return None
        return Outcome(answers, *(Costs(*each) for each in costs))

    def save(self, key: str, outcome: Outcome) -> None:
        """Keep an outcome. A cache that cannot be written costs the resuming, not the run."""
        if not self._is_writable:
            return
        answers, *costs = outcome
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(self._path(key)) as file:
                np.savez(file, **answers._asdict(), costs=json.dumps(costs))
        except (OSError, ArabsentError):
            self._is_writable = False
            warnings.warn(
                f"Cannot write to {self._folder}, so this run cannot be resumed. "
                "ARABSENT_CACHE names another folder.",
                stacklevel=2,
            )

    def remove(self, keys: Iterable[str]) -> None:
        """Forget the fits of a run that has ended."""
        for key in keys:
            with suppress(OSError):
                self._path(key).unlink()

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.npz"
