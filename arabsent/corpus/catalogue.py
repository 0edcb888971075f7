"""The public corpora that arabsent knows by name. The facts are in `catalogue.toml`."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Literal

from arabsent.errors import ArabsentError
from arabsent.tables import Reading


@dataclass(frozen=True)
class RawFile:
    """One file of a corpus, as it was published."""

    path: str
    holds: Literal["train", "test", "rows", "test row numbers"]
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


@dataclass(frozen=True)
class Corpus:
    """Whose a corpus is, where it lies, and how to read it."""

    name: str
    title: str
    task: str
    dialect: str
    rows: int
    licence: str
    citation: str
    labelled_by: str
    repository: str
    commit: str
    reading: Reading
    labels: dict[str, str]
    files: tuple[RawFile, ...]
    respell: dict[str, str] = field(default_factory=dict)

    @property
    def has_authors_split(self) -> bool:
        """Whether its authors chose its test rows. Otherwise a hash of each text does."""
        return any(file.holds != "rows" for file in self.files)

    @property
    def address(self) -> str:
        """The page of its repository, at the pinned commit."""
        return f"https://github.com/{self.repository}/tree/{self.commit}"


@cache
def catalogue() -> dict[str, Corpus]:
    """Every corpus, by name."""
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for entry in entries.values():
        entry["reading"] = Reading(**entry["reading"])
        entry["files"] = tuple(RawFile(**file) for file in entry["files"])
    return {name: Corpus(name, **entry) for name, entry in entries.items()}


def find_corpus(name: str) -> Corpus:
    """The catalogue's entry for a name."""
    if name.lower() not in catalogue():
        raise ArabsentError(
            "No dataset is called {name!r}. There are {choices}.",
            "no_such_dataset",
            catalogue(),
            name=name,
        )
    return catalogue()[name.lower()]
