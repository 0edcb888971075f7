"""Finished translations, kept on disk so that an interrupted job need not repeat them."""

import json
from contextlib import suppress
from pathlib import Path


def read_journal(path: Path) -> dict[str, str]:
    """Every translation that was written down whole."""
    known: dict[str, str] = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError, TypeError):  # A crash can tear a line.
            known.update(json.loads(line))
    return known


def append_to_journal(path: Path, translations: dict[str, str]) -> None:
    """Write a batch down, on a fresh line in case the last one is torn."""
    with path.open("a", encoding="ascii") as file:
        file.write("\n" + json.dumps(translations))
