"""Steps that rewrite a text one word at a time, and leave its negators alone."""

from collections.abc import Callable
from functools import cache
from typing import Any, Self

from arabsent.inputs import Texts, as_texts
from arabsent.text.base import TextToText
from arabsent.text.stop_words import negators


class WordByWord(TextToText):
    """Applies the function that `_rewriter` gives to each run of non-space characters."""

    def transform(self, X: Texts) -> list[str]:
        """Rewrite each text, working out each distinct word once."""
        rewrite = cache(self._rewriter(self._negators()))
        return [" ".join(filter(None, map(rewrite, text.split()))) for text in as_texts(X)]

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        return {"params": self.get_params(), "negators": sorted(self._negators())}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore a step that keeps to the negators that it was saved with."""
        step = cls(**state["params"])
        step._saved_negators = frozenset(as_texts(state["negators"]))
        step.transform([])  # Says now if a setting is wrong or something is not installed.
        return step

    def _negators(self) -> frozenset[str]:
        return getattr(self, "_saved_negators", None) or negators()

    def _rewriter(self, kept: frozenset[str]) -> Callable[[str], str]:
        raise NotImplementedError
