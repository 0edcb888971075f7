"""Weighing a word's readings against each other, and a text's habits."""

from typing import Any, NamedTuple

import numpy as np

from arabsent.archive.checks import checked_array
from arabsent.text.arabizi.alphabet import DIALECT_OF_HABIT, HABITS
from arabsent.text.arabizi.candidates import CLUE_KINDS, EVIDENCE, Candidates
from arabsent.text.arabizi.vocabulary import AFFINITY_UNIT, NOWHERE, Vocabulary

CLUE_UNIT = 1 / 64  # Their weights are stored as bytes.
# The clues' weights are learnt from Jordanian pairs, so they would mislead on other habits.
CLUED_HABIT = HABITS.index("jordanian")
_UNUSED = np.float32(-1e4)


class ReadingRanker(NamedTuple):
    """Weights of `EVIDENCE`, then of the spelling and of the word's affinity with the dialect."""

    weights: np.ndarray
    clued_weights: np.ndarray  # The same, for use beside the clues.
    clues: np.ndarray

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "ReadingRanker":
        """Check the stored arrays."""
        return cls(
            checked_array(state["weights"], np.float32, (len(EVIDENCE) + 2,)),
            checked_array(state["clued_weights"], np.float32, (len(EVIDENCE) + 2,)),
            checked_array(state["clues"], np.int8, (CLUE_KINDS,)),
        )

    def weigh(self, found: Candidates, vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray]:
        """Each reading's chance by word and habit, and how well each habit explains each word."""
        leanings, spelling = affinities(found, vocabulary), found.spelling.astype(np.float32)
        unused = np.where(found.letters[..., 0], np.float32(0), _UNUSED)

        def scores(weights: np.ndarray, habits: slice) -> np.ndarray:
            shared = np.einsum("wre,e->wr", found.evidence, weights[:-2]) + unused
            own = weights[-2] * spelling[..., habits] + weights[-1] * leanings[..., habits]
            return shared[..., None] + own

        by_habit = scores(self.weights, slice(None))
        fit = np.log(
            np.exp(by_habit - by_habit.max(axis=(1, 2), keepdims=True)).sum(axis=1) + 1e-30
        )
        clues = self.clues.take(found.clues).sum(axis=2, dtype=np.int16, keepdims=True)
        clued = slice(CLUED_HABIT, CLUED_HABIT + 1)
        by_habit[..., clued] = scores(self.clued_weights, clued) + clues * CLUE_UNIT
        return softmax(by_habit), fit - fit.max(axis=1, keepdims=True)


def softmax(scores: np.ndarray) -> np.ndarray:
    """Along the second axis. SciPy's takes longer to import than a small file takes to read."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def affinities(found: Candidates, vocabulary: Vocabulary) -> np.ndarray:
    """By word, reading and habit: the logarithm of how much more common it is in that dialect."""
    stored = vocabulary.affinities.T[found.numbers][..., DIALECT_OF_HABIT]
    return stored * (np.float32(AFFINITY_UNIT) * (found.numbers != NOWHERE)[..., None])
