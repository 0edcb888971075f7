"""The shipped subword vectors for dialectal Arabic and Arabizi."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from arabsent import archive
from arabsent.archive.checks import checked_array
from arabsent.archive.shipped import VECTORS_FILE
from arabsent.features.key_index import KeyIndex
from arabsent.features.term_table import TermTable, keys_of_words
from arabsent.inputs import Texts
from arabsent.text.characters import CharacterTables, Steps, character_tables
from arabsent.text.normalizing import (
    FEATURISER_VERSION,
    Tokens,
    check_featuriser,
    map_tokens,
    tokens_of,
)


@dataclass
class SubwordVectors:
    """Vectors for common words, and for the character n-grams that make up any other.

    A vector's length is the word's weight in a text, so very common words count for little.
    """

    words: list[str]
    table: TermTable
    characters: CharacterTables
    state: dict[str, Any]

    def embed(self, texts: Texts) -> np.ndarray:
        """The weighted mean vector of each raw text. A text with no words gets zeros."""

        def mean(tokens: Tokens) -> np.ndarray:
            sums = self.table.sums(tokens)
            return sums.values / np.maximum(sums.lengths, 1).astype(np.float32)[:, None]

        return np.vstack(list(map_tokens(mean, texts, self.characters)))

    def embed_words(self, words: Sequence[str]) -> np.ndarray:
        """The vector of each word."""
        return self.embed(words)

    def export_state(self) -> dict[str, Any]:
        """The stored form, from which the table was unpacked."""
        return self.state

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Unpack what `pack_vectors` gave."""
        check_featuriser(state["featuriser"])
        words = state["words"].split("\n")
        pieces = checked_array(state["pieces"], np.uint32, (None,))
        keys = np.concatenate([keys_of_words(tokens_of(words)), pieces])
        packed = checked_array(state["levels"], np.int8, (len(keys), None))
        steps = checked_array(state["steps"], np.float16, (len(keys),)).astype(np.float32)
        levels = np.stack([packed >> 4, packed << 4 >> 4], axis=2).reshape(len(keys), -1)
        table = TermTable(KeyIndex(keys), levels * steps[:, None], KeyIndex())
        return cls(words, table, CharacterTables.from_state(state["characters"]), state)


def pack_vectors(words: list[str], piece_keys: np.ndarray, rows: np.ndarray) -> dict[str, Any]:
    """The stored form of the words' rows and then the pieces': four bits a number."""
    steps = (np.sqrt((rows**2).mean(axis=1)) / 2.8 + 1e-4).astype(np.float16)
    levels = np.clip(np.rint(rows / steps[:, None]), -7, 7).astype(np.int8)
    return {
        "featuriser": FEATURISER_VERSION,
        "characters": character_tables(Steps()).export_state(),
        "words": "\n".join(words),
        "pieces": piece_keys.astype(np.uint32),
        "steps": steps,
        "levels": (levels[:, 0::2] << 4) | (levels[:, 1::2] & 15),
    }


def read_vectors(folder: str | os.PathLike[str]) -> SubwordVectors:
    """The vectors in a folder that the recipe wrote."""
    path = Path(folder) / VECTORS_FILE
    return _read(path, path.stat().st_mtime_ns)


def shipped_vectors() -> SubwordVectors:
    """The vectors that come with arabsent."""
    return read_vectors(archive.data_folder("pretrained"))


@lru_cache(maxsize=1)
def _read(path: Path, _modified: int) -> SubwordVectors:
    return SubwordVectors.from_state(archive.read(path))
