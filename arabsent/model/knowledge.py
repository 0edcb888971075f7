"""What the pooled labelled corpora teach, as features that any classifier can start from."""

import os
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress
from pathlib import Path

import numpy as np

from arabsent import archive
from arabsent.archive.shipped import KNOWLEDGE_FILE
from arabsent.compiled import side_by_side
from arabsent.features.key_index import MISSING, KeyIndex, key_gaps
from arabsent.features.term_table import TermTable
from arabsent.features.vectors import SubwordVectors, read_vectors
from arabsent.inputs import Texts
from arabsent.model.folding import IndexedWords
from arabsent.text.duplicates import checksums
from arabsent.text.normalizing import Tokens, normalize

SCORE_STEP = 1 / 32  # Stored scores are whole multiples of this.
CORRECTION_STEP = 1 / 4


@dataclass
class Knowledge:
    """Word vectors, and each term's scores under the pooled models.

    The last column of `scores` is for text in a language that the models do not know.
    """

    vectors: SubwordVectors
    scores: TermTable
    scored_words: list[str]
    foreign_bias: tuple[float, float]  # The last column's bias and length weight.
    seen: KeyIndex  # The checksums of the normalised rows that the scores were trained on.
    corrections: np.ndarray  # What turns each such row's scores into held-out ones.

    @cached_property
    def words(self) -> IndexedWords:
        """The words that have scores or a vector of their own."""
        vectors = self.vectors
        rows = self.scores.index.find(vectors.table.index.keys[: len(vectors.words)])
        return IndexedWords.of([*self.scored_words, *compress(vectors.words, rows == MISSING)])

    def held_out_scores(self, tokens: Tokens) -> np.ndarray:
        """The texts' scores, as they would be had the pooled models never seen these texts.

        Otherwise a classifier trained on a public corpus would trust the scores far too much.
        """
        scores = self.scores.sums(tokens).scaled()
        rows = self.seen.find(checksums(tokens.strings()))
        scores[rows != MISSING] += self.corrections[rows[rows != MISSING]] * CORRECTION_STEP
        return scores

    def write(self, path: str | os.PathLike[str]) -> None:
        """Store all but the vectors, which lie beside it as `vectors.tables`."""
        by_key, by_row = np.argsort(self.scores.index.keys), np.argsort(self.seen.keys)
        scores = np.clip(np.rint(self.scores.values[by_key] / SCORE_STEP), -32767, 32767)
        content = {
            "words": "\n".join(self.scored_words),
            "negators": self.scores.negators.keys.astype(np.uint32),
            "key_gaps": key_gaps(self.scores.index.keys[by_key]),
            "scores": scores.astype(np.int16).T,
            "foreign_bias": self.foreign_bias,
            "seen_gaps": key_gaps(self.seen.keys[by_row]),
            "corrections": self.corrections[by_row].T,
        }
        archive.write(path, content)


def read_knowledge(folder: str | os.PathLike[str] | None = None) -> Knowledge:
    """The shipped knowledge, or that in a folder which the recipe wrote."""
    path = Path(folder or archive.data_folder("pretrained")) / KNOWLEDGE_FILE
    return _read(path, path.stat().st_mtime_ns)


def seen_rows(texts: Texts) -> np.ndarray:
    """Whether the shipped supervised knowledge was trained on each text, or on a duplicate."""
    knowledge = read_knowledge()
    normalised = normalize(texts, knowledge.vectors.characters)
    return knowledge.seen.find(checksums(normalised)) != MISSING


@lru_cache(maxsize=2)
def _read(path: Path, _modified: int) -> Knowledge:
    content, vectors = side_by_side(lambda: archive.read(path), lambda: read_vectors(path.parent))
    scores = content["scores"].T * np.float32(SCORE_STEP)
    return Knowledge(
        vectors,
        TermTable(KeyIndex(np.cumsum(content["key_gaps"])), scores, KeyIndex(content["negators"])),
        content["words"].split("\n"),
        tuple(content["foreign_bias"]),
        KeyIndex(np.cumsum(content["seen_gaps"])),
        content["corrections"].T,
    )
