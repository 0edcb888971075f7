"""The rule that keeps the shipped knowledge from flattering a score.

The ready models, and the knowledge that the default classifier starts from, were trained on
public corpora. A score on those same rows would measure memory, not skill.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

# Any file of reviews repeats a few stock phrases of the corpora. More than that is a corpus.
_CHANCE_OVERLAP = 0.05


@dataclass(frozen=True)
class Exposure:
    """Which rows of a test the shipped knowledge was trained on, and what follows from that.

    A few such rows are left out of the score. With more, the knowledge is switched off instead.
    """

    seen: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str], matters: bool = True) -> "Exposure":
        """Look the texts up among the knowledge's training rows, if that knowledge is in play."""
        if not matters:
            return cls(np.zeros(len(texts), dtype=bool))
        from arabsent.model.knowledge import seen_rows  # Loads the shipped files.

        return cls(np.asarray(seen_rows(texts), dtype=bool))

    @property
    def is_known_corpus(self) -> bool:
        """Whether too many rows were seen for it to be chance."""
        return bool(self.seen.sum() > _CHANCE_OVERLAP * len(self.seen))

    @property
    def scored(self) -> np.ndarray:
        """The mask of rows that may count towards the score of a model that `fair` returned."""
        return np.ones_like(self.seen) if self.is_known_corpus else ~self.seen

    @property
    def cause(self) -> str:
        """How many rows were seen, as the start of a sentence."""
        return (
            f"The shipped knowledge was trained on {self.seen.sum():,} of these "
            f"{len(self.seen):,} texts"
        )

    @property
    def note(self) -> str:
        """What was done and why, or an empty string."""
        if self.is_known_corpus:
            return f"{self.cause}, so its supervised part is switched off for this score."
        return f"{self.cause}, so those are left out of the score." if self.seen.any() else ""

    def fair(self, model: Any) -> Any:
        """An unfitted copy of a model, without supervised knowledge if that knows the corpus."""
        from sklearn.base import clone  # `evaluate` fits nothing, and need not wait for it.

        switches = _knowledge_switches(model) if self.is_known_corpus else []
        return clone(model).set_params(**dict.fromkeys(switches, "vectors"))


def uses_knowledge(model: Any) -> bool:
    """Whether a model, or any step of it, starts from the shipped supervised knowledge."""
    return bool(_knowledge_switches(model))


def _knowledge_switches(model: Any) -> list[str]:
    # A `PlainClassifier` has its parameters only as attributes.
    params = model.get_params() if hasattr(model, "get_params") else vars(model)
    return [
        name
        for name, value in params.items()
        if name.rpartition("__")[2] == "knowledge" and value is True
    ]
