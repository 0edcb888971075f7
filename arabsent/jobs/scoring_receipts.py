"""What an output folder remembers: which input each file came from, and how it was written."""

import hashlib
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from arabsent.jobs.scoring import Summary
from arabsent.running.resuming import SavedWork, file_stamp

# Inside the output folder: a receipt for each finished file, and the drafts of unfinished ones.
BOOKKEEPING = ".arabsent"

_SUFFIX = ".receipt"


class Receipt:
    """The record of the output `name` in `folder`, which may not have been written yet."""

    def __init__(self, folder: Path, name: Path) -> None:
        self.folder, self.name, self.target = folder, name, folder / name
        self._saved = SavedWork(folder / BOOKKEEPING / f"{name}{_SUFFIX}", "output")
        self._state: dict[str, Any] = self._saved.load() or {}

    @classmethod
    def all_in(cls, folder: Path) -> list["Receipt"]:
        """The receipts that earlier runs left."""
        books = folder / BOOKKEEPING
        paths = sorted(books.rglob(f"*{_SUFFIX}"))
        return [cls(folder, path.relative_to(books).with_suffix("")) for path in paths]

    @property
    def source(self) -> Path | None:
        """The input that the output came from."""
        source = self._state.get("source")
        return source and Path(os.path.normpath(self.folder / source))

    def is_edited(self) -> bool:
        """Whether the output is there, but not as it was written. A mere copy is not edited."""
        if not self.target.is_file() or list(file_stamp(self.target)) == self._state.get("stamp"):
            return False
        return _digest(self.target) not in self._state.get("digests", ())

    def summary(self, inputs: str) -> Summary | None:
        """The earlier run's summary, if it rested on the same `inputs` and left its output."""
        state = self._state
        if state.get("inputs") != inputs or not self.target.is_file():
            return None
        labels = {name: Counter(counts) for name, counts in state["labels"].items()}
        unread, judged = state["in_other_language"], Counter(state["judged"])
        return Summary(state["rows"], state["without_text"], labels, unread, judged)

    def announce(self, source: Path, draft: Path) -> None:
        """Say which draft is about to become the output, so that a kill leaves either one ours."""
        place = str(source)
        with suppress(ValueError):  # So that both may move together, if they share a drive.
            place = os.path.relpath(source, self.folder)
        digests = [*self._state.get("digests", ())[-2:], _digest(draft)]
        self._state = {"source": place, "digests": digests}
        self._saved.save(self._state)

    def finish(self, inputs: str, summary: Summary) -> None:
        """Say that the output is in place."""
        self._state |= vars(summary) | {"inputs": inputs, "stamp": list(file_stamp(self.target))}
        self._state["digests"] = self._state["digests"][-1:]
        self._saved.save(self._state)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
