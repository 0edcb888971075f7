"""Steps that rewrite a text one word at a time and leave its negators alone, as stemming does."""

import re
from functools import cache, lru_cache
from typing import Any, Self

from arabsent.errors import check_choice
from arabsent.inputs import Texts, as_texts
from arabsent.text.base import TextToText
from arabsent.text.rewriting import Rewrite, rewrite_words
from arabsent.text.stop_words import negators

_ARABIC_WORD = re.compile(r"[\u0621-\u065f\u0671-\u06d3]+")


class WordByWord(TextToText):
    """Applies the function that `_rewriter` gives to the runs of non-space characters."""

    def transform(self, X: Texts) -> list[str]:
        """Rewrite each text, working out each distinct word once."""
        return rewrite_words(X, self._rewriter(self._negators()))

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

    def _rewriter(self, kept: frozenset[str]) -> Rewrite:
        raise NotImplementedError


class ArabicStemmer(WordByWord):
    """Cut each Arabic word to its stem or its root. Put it after `ArabicNormalizer`.

    Negators, Latin words, numbers and emoji stay as they are. It needs no fitting and no data.

    Parameters
    ----------
    kind : {"light", "root"}, default="light"
        `light` strips prefixes and suffixes (ARLSTem). `root` goes on to the root (ISRI), which
        merges more words, some of them unrelated.

    Examples
    --------
    >>> ArabicStemmer("root").transform(["الموظفين مش محترمين 😡"])
    ['وظف مش حرم 😡']
    """

    def __init__(self, kind: str = "light") -> None:
        self.kind = kind

    def _rewriter(self, kept: frozenset[str]) -> Rewrite:
        return _stemmer(self.kind, kept)


@cache
def _stemmer(kind: str, kept: frozenset[str]) -> Rewrite:
    check_choice("kind", kind, ("light", "root"))
    # NLTK's third Arabic stemmer, Snowball, carries state over from one word to the next.
    from nltk.stem import ARLSTem, ISRIStemmer

    stemmer = ARLSTem() if kind == "light" else ISRIStemmer()
    for name, pattern in vars(stemmer).items():
        if name.startswith("re_"):  # NLTK times each use of these, which takes half of a stem.
            setattr(stemmer, name, re.compile(pattern.pattern))

    @lru_cache(maxsize=2**17)  # Batch after batch brings the same words.
    def stem(word: str) -> str:
        if word in kept or not _ARABIC_WORD.fullmatch(word):
            return word
        return stemmer.stem(word) or word

    return lambda words: list(map(stem, words))
