"""The ready models: each is one task's share of what the reader makes of a text."""

import os
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from arabsent import archive
from arabsent.archive.checks import checked_array
from arabsent.archive.shipped import READY_FILE
from arabsent.compiled import kernel
from arabsent.model.reader import Reader, Readout
from arabsent.model.reader_kernel import OUTPUTS, members
from arabsent.text.characters import CharacterTables
from arabsent.text.normalizing import Tokens


@dataclass
class ReadyScorer:
    """The reader tells finer classes apart, such as a threat from an insult. This merges them."""

    reader: Reader
    merging: np.ndarray  # (output, class): each class's share of a fine class. Others have none.
    favour: np.ndarray
    resting: int  # The class of a text that is empty or in an unknown language.
    names_languages: bool  # Whether that class is itself an answer for such a language.
    characters: CharacterTables = field(init=False)

    def __post_init__(self) -> None:
        self.characters = self.reader.characters

    def judge(self, readout: Readout) -> tuple[np.ndarray, np.ndarray]:
        """The texts' probabilities, and which texts they say something about."""
        result = np.zeros((len(readout.scores), len(self.favour)))
        _merge(readout.scores, self.merging, readout.is_understood, self.resting, result)
        return result, readout.has_text if self.names_languages else readout.is_understood

    def probabilities(self, tokens: Tokens) -> np.ndarray:
        """Texts by classes."""
        return self.judge(self.reader.read(tokens))[0]

    def pushes(self, tokens: Tokens) -> np.ndarray:
        """Words by classes. A word also answers for what it did to the words around it."""
        texts, classes = len(tokens.ends), np.eye(len(self.favour))
        return np.column_stack([self.pushes_along(tokens, np.tile(c, (texts, 1))) for c in classes])

    def pushes_along(self, tokens: Tokens, contrasts: np.ndarray) -> np.ndarray:
        """One number for each word, which takes one pass back through the reader."""
        return self.reader.pushes(tokens, self.merging, contrasts)

    def export_state(self) -> dict[str, Any]:
        """A saved copy holds the whole reader."""
        names = ("merging", "favour", "resting", "names_languages")
        return {"reader": self.reader.state} | {name: getattr(self, name) for name in names}

    @classmethod
    def from_state(cls, state: dict[str, Any], classes: int) -> Self:
        """Restore a scorer, if its arrays fit each other."""
        reader = state["reader"]
        merging = checked_array(state["merging"], np.float64, (OUTPUTS, classes))
        favour = checked_array(state["favour"], np.float64, (classes,))
        is_sound = (favour > 0).all() and (merging >= 0).all() and merging.any(axis=0).all()
        if not is_sound or state["resting"] not in range(classes):
            raise ValueError("its classes are inconsistent")
        reader = reader if isinstance(reader, Reader) else Reader(reader)
        return cls(reader, merging, favour, int(state["resting"]), bool(state["names_languages"]))


def ready_state(name: str, folder: str | os.PathLike[str] | None) -> dict[str, Any]:
    """A ready model's stored form. Those of one folder get the same reader, and so one pass."""
    path = Path(folder or archive.data_folder("pretrained")) / READY_FILE
    reader, models = _read(path, path.stat().st_mtime_ns)
    return models[name] | {"reader": reader}


@lru_cache(maxsize=2)
def _read(path: Path, _modified: int) -> tuple[Reader, dict[str, Any]]:
    content = archive.read(path)
    return Reader(content["reader"]), content["models"]


@kernel
def _merge(
    scores: np.ndarray,
    merging: np.ndarray,
    understood: np.ndarray,
    resting: int,
    result: np.ndarray,
) -> None:
    own = members(merging, 0, merging.shape[1])
    for text in range(len(scores)):
        if not understood[text]:
            result[text, resting] = 1
            continue
        top, total = -np.inf, 0.0
        for output in own:
            top = max(top, scores[text, output])
        for output in own:
            odds = np.exp(scores[text, output] - top)
            total += odds
            for column in range(result.shape[1]):
                result[text, column] += odds * merging[output, column]
        for column in range(result.shape[1]):
            result[text, column] /= total
