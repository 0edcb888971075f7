"""A fitted default classifier, reduced to what scoring needs. It does not import scikit-learn."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from arabsent.archive.checks import checked_array
from arabsent.compiled import kernel
from arabsent.features.key_index import KeyIndex, key_gaps
from arabsent.features.term_table import TermTable
from arabsent.text.characters import CharacterTables
from arabsent.text.normalizing import FEATURISER_VERSION, Tokens, check_featuriser

_LEAST_TRUST = 0.02  # Above zero, so that the order of the classes survives.
_TIE_BREAK = 1e-3


@dataclass
class Scorer:
    """A text's score is its terms' rows over the root of its length, plus a bias and a length term.

    The arrays have a column for each class, and a last one for "in a language that I do not know".
    """

    characters: CharacterTables
    table: TermTable
    bias: np.ndarray
    length_weight: np.ndarray  # Multiplies log(1 + tokens).
    favour: np.ndarray  # Multiplies the probabilities when the label is chosen.

    def probabilities(self, tokens: Tokens) -> np.ndarray:
        """Texts by classes. The largest in a row is the text's label."""
        sums, lengths, unknown = self.table.sums(tokens)
        result = np.empty((len(sums), len(self.favour)))
        _probabilities(sums, lengths, unknown, self.bias, self.length_weight, self.favour, result)
        return result

    def export_state(self) -> dict[str, Any]:
        """The weights were rounded to half precision when they were fitted, so nothing is lost."""
        return {
            "featuriser": FEATURISER_VERSION,
            "characters": self.characters.export_state(),
            "negators": self.table.negators.keys.astype(np.uint32),
            "key_gaps": key_gaps(self.table.index.keys),
            "weights": self.table.values.astype(np.float16).T,
            "bias": self.bias,
            "length_weight": self.length_weight,
            "favour": self.favour,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any], classes: int) -> "Scorer":
        """Restore a scorer, if its arrays fit each other."""
        check_featuriser(state["featuriser"])
        table = TermTable(
            KeyIndex(np.cumsum(checked_array(state["key_gaps"], np.uint32, (None,)))),
            checked_array(state["weights"], np.float16, (classes + 1, None)).T,
            KeyIndex(checked_array(state["negators"], np.uint32, (None,))),
        )
        favour = checked_array(state["favour"], np.float64, (classes,))
        if (favour <= 0).any():
            raise ValueError("a class's favour is not positive")
        return cls(
            CharacterTables.from_state(state["characters"]),
            table,
            checked_array(state["bias"], np.float64, (classes + 1,)),
            checked_array(state["length_weight"], np.float64, (classes + 1,)),
            favour,
        )


@kernel
def _probabilities(
    sums: np.ndarray,
    lengths: np.ndarray,
    unknown: np.ndarray,
    bias: np.ndarray,
    length_weight: np.ndarray,
    favour: np.ndarray,
    result: np.ndarray,
) -> None:
    classes = len(favour)
    for text in range(len(sums)):
        scale, log_length = 1 / np.sqrt(lengths[text] + 1.0), np.log(lengths[text] + 1.0)
        top, foreign = -np.inf, 0.0
        for column in range(classes + 1):
            foreign = sums[text, column] * scale + bias[column] + length_weight[column] * log_length
            if column < classes:
                result[text, column], top = foreign, max(top, foreign)
        total, label = 0.0, 0
        for column in range(classes):
            result[text, column] = np.exp(result[text, column] - top)
            total += result[text, column]
            if result[text, column] * favour[column] > result[text, label] * favour[label]:
                label = column

        # A rare class is chosen below one half. There, and only there, the probabilities move:
        # it takes from the likelier classes just enough to lead them.
        own = result[text, label]
        level = own
        for _ in range(classes):
            pooled, members = own, 1
            for column in range(classes):
                if result[text, column] > level:
                    pooled, members = pooled + result[text, column], members + 1
            if pooled / members <= level:
                break
            level = pooled / members
        if level > own:
            for column in range(classes):
                result[text, column] = min(result[text, column], level)
            result[text, label] = level + _TIE_BREAK * own  # Which also keeps texts in order.
            total += _TIE_BREAK * own

        readable = min(1.0, 2 - 2 * unknown[text]) if lengths[text] else 0.0
        # Sharpened, and leaning to doubt: needless doubt costs less than a confident guess.
        trust = max(readable / (1 + np.exp(2 * (foreign + 1))), _LEAST_TRUST)
        for column in range(classes):
            result[text, column] = trust * result[text, column] / total + (1 - trust) / classes
