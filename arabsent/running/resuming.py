"""Finished work on disk, so that repeating an interrupted call does only what is left."""

import pickle
import secrets
import time
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import joblib

from arabsent import archive
from arabsent.errors import ArabsentError, ArabsentWarning


def fingerprint(*parts: Any) -> str:
    """A short name that changes with any of the data, models and settings that work rests on."""
    try:
        return joblib.hash(parts)[:24]
    except pickle.PicklingError:  # A model that holds a lambda still runs, but never resumes.
        return secrets.token_hex(12)


def file_stamp(path: Path) -> tuple[int, int]:
    """What stands for a file's content in a fingerprint: its size and its time."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@dataclass
class SavedWork:
    """A file that holds the state of some work, and the `fingerprint` of what it rests on.

    The state is made of dicts, lists, scalars and arrays. The file is replaced whole or not at all.
    """

    path: Path
    fingerprint: str
    _next_save: float = 0.0

    def load(self) -> Any:
        """The state that an earlier run of the same work left, or else None."""
        with suppress(ArabsentError, OSError, LookupError, TypeError):
            if (saved := self._read())["fingerprint"] == self.fingerprint:
                return saved["state"]
        return None

    def save(self, state: Any) -> None:
        """Keep the state. A folder that cannot be written to costs the resuming, not the run."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._write({"fingerprint": self.fingerprint, "state": state})
        except (ArabsentError, OSError):
            wording = "Cannot write to {folder}, so this run cannot be resumed."
            warnings.warn(
                ArabsentWarning(wording, "no_resuming", folder=self.path.parent), stacklevel=1
            )

    def save_if_due(self, state: Any) -> None:
        """Keep a large state as often as can be done in a tenth of the time."""
        if (start := time.monotonic()) >= self._next_save:
            self.save(state)
            self._next_save = start + 10 * (time.monotonic() - start)

    def remove(self) -> None:
        """Forget work that has ended."""
        with suppress(OSError):
            self.path.unlink()

    def _read(self) -> Any:
        return archive.read(self.path)

    def _write(self, content: Any) -> None:
        archive.write(self.path, content)
