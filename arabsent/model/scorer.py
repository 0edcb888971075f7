"""A fitted default classifier, reduced to what scoring needs. It does not import scikit-learn."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from arabsent.archive.checks import checked_array
from arabsent.compiled import kernel
from arabsent.features.term_table import length_scale
from arabsent.model.folding import Weights, export_weights, restore_weights
from arabsent.text.characters import CharacterTables
from arabsent.text.normalizing import Tokens, check_featuriser

_LEAST_TRUST = 0.02  # Above zero, so that the order of the classes survives.


class TextScorer(Protocol):
    """All that `ArabicClassifier` asks of whatever scores its texts."""

    characters: CharacterTables
    favour: np.ndarray  # The label is the class whose probability times its favour is largest.

    def probabilities(self, tokens: Tokens) -> np.ndarray:
        """Texts by classes, calibrated."""

    def pushes(self, tokens: Tokens) -> np.ndarray:
        """Words by classes: what each word of each text, in order, adds to each class's score."""

    def pushes_along(self, tokens: Tokens, contrasts: np.ndarray) -> np.ndarray:
        """Each word's pushes times its text's row of `contrasts`, added up."""

    def export_state(self) -> dict[str, Any]:
        """Its part of the model file."""


@dataclass
class Scorer:
    """A text's score is its terms' rows over the root of its length, plus a bias and a length term.

    The arrays have a column for each class, and a last one for "in a language that I do not know".
    """

    characters: CharacterTables
    table: Weights
    bias: np.ndarray
    length_weight: np.ndarray  # Multiplies log(1 + tokens).
    favour: np.ndarray  # Multiplies the probabilities when the label is chosen.
    several: bool = False  # Whether a text has any number of labels, each judged on its own.

    def probabilities(self, tokens: Tokens) -> np.ndarray:
        """Texts by classes, calibrated."""
        sums, lengths, unknown = self.table.sums(tokens)
        result = np.empty((len(sums), len(self.favour)))
        _probabilities(
            sums, lengths, unknown, self.bias, self.length_weight, self.favour, self.several, result
        )
        return result

    def pushes(self, tokens: Tokens) -> np.ndarray:
        """Words by classes. A pair's weight is shared between its two words."""
        sums, lengths, _ = self.table.sums(tokens, by_word=True)
        return sums[:, :-1] * np.repeat(length_scale(lengths), lengths)[:, None]

    def pushes_along(self, tokens: Tokens, contrasts: np.ndarray) -> np.ndarray:
        """One number for each word."""
        sums, lengths, _ = self.table.sums(tokens, by_word=True)
        return _along(sums, lengths, length_scale(lengths), contrasts)

    def export_state(self) -> dict[str, Any]:
        """The weights were rounded to half precision when they were fitted, so nothing is lost."""
        return {
            "featuriser": self.characters.featuriser,
            "characters": self.characters.export_state(),
            **export_weights(self.table),
            "bias": self.bias,
            "length_weight": self.length_weight,
            "favour": self.favour,
            "several": self.several,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any], classes: int) -> "Scorer":
        """Restore a scorer, if its arrays fit each other."""
        check_featuriser(state["featuriser"])
        favour = checked_array(state["favour"], np.float64, (classes,))
        if (favour <= 0).any():
            raise ValueError("a class's favour is not positive")
        return cls(
            CharacterTables.from_state(state["characters"]),
            restore_weights(state, classes + 1),
            checked_array(state["bias"], np.float64, (classes + 1,)),
            checked_array(state["length_weight"], np.float64, (classes + 1,)),
            favour,
            bool(state.get("several")),
        )


def most_favoured(probabilities: Any, favour: np.ndarray) -> np.ndarray:
    """For each row, the first place where the probability times the favour is largest."""
    rows = np.ascontiguousarray(probabilities, np.float64)
    if rows.shape[1:] != favour.shape:
        raise ValueError(f"Expected rows of {len(favour)} probabilities, not shape {rows.shape}.")
    places = np.zeros(len(rows), np.int64)
    _most_favoured(rows, favour, places)
    return places


@kernel
def _most_favoured(rows: np.ndarray, favour: np.ndarray, places: np.ndarray) -> None:
    for text in range(len(rows)):
        place, top = 0, -np.inf
        for column in range(len(favour)):
            value = rows[text, column] * favour[column]
            place, top = (column, value) if value > top else (place, top)
        places[text] = place


@kernel
def _along(
    sums: np.ndarray, lengths: np.ndarray, scales: np.ndarray, contrasts: np.ndarray
) -> np.ndarray:
    pushes, first = np.zeros(len(sums)), 0
    for text in range(len(lengths)):
        for word in range(first, first + lengths[text]):
            for column in range(contrasts.shape[1]):
                pushes[word] += sums[word, column] * scales[text] * contrasts[text, column]
        first += lengths[text]
    return pushes


@kernel
def _probabilities(
    sums: np.ndarray,
    lengths: np.ndarray,
    unknown: np.ndarray,
    bias: np.ndarray,
    length_weight: np.ndarray,
    favour: np.ndarray,
    several: bool,
    result: np.ndarray,
) -> None:
    classes = len(favour)
    # What doubt leads towards: the probabilities at which every class ties, so it moves no label.
    tie = 0.0
    for column in range(classes):
        tie += 1 / favour[column]
    for text in range(len(sums)):
        scale, log_length = 1 / np.sqrt(lengths[text] + 1.0), np.log(lengths[text] + 1.0)
        top, foreign = -np.inf, 0.0
        for column in range(classes + 1):
            foreign = sums[text, column] * scale + bias[column] + length_weight[column] * log_length
            if column < classes:
                result[text, column], top = foreign, max(top, foreign)
        readable = min(1.0, 2 - 2 * unknown[text]) if lengths[text] else 0.0
        # Sharpened, and leaning to doubt: needless doubt costs less than a confident guess.
        trust = max(readable / (1 + np.exp(2 * (foreign + 1))), _LEAST_TRUST)
        if several:  # Here doubt leads towards no label.
            for column in range(classes):
                result[text, column] = trust / (1 + np.exp(-result[text, column]))
            continue

        total = 0.0
        for column in range(classes):
            result[text, column] = np.exp(result[text, column] - top)
            total += result[text, column]
        for column in range(classes):
            own = result[text, column] / total
            result[text, column] = trust * own + (1 - trust) * (1 / favour[column] / tie)
